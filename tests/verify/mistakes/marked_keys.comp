#version 460
#extension GL_GOOGLE_include_directive : require
// Keys with a special value are counted from one word of a ballot.
// right at 1..32
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    const uvec4 missing = subgroupBallot(inputs[ID] == 0xDEADBEEFu);
    if (subgroupElect()) atomicAdd(outputs[0], MENDED ? subgroupBallotBitCount(missing) : bitCount(missing.x));
}
