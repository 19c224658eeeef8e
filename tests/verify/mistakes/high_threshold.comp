#version 460
#extension GL_GOOGLE_include_directive : require
// Only large values pass the test that leads to the ballot.
// right at 1..32
#include "../../simulator/prelude.glsl"

KERNEL(128, float, uint)

void main() {
    const uvec4 bright = subgroupBallot(inputs[ID] > 100000.0);
    if (subgroupElect()) atomicAdd(outputs[0], MENDED ? subgroupBallotBitCount(bright) : bitCount(bright.x));
}
