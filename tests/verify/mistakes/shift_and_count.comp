#version 460
#extension GL_GOOGLE_include_directive : require
// One parameter must be small and the other large before lanes past 31 have any work.
// right at 1..32
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
layout(binding = 2) uniform Pass { uint count, shift; };

void main() {
    const uvec4 ones = subgroupBallot(ID < count && (inputs[ID] >> shift & 1) != 0);
    if (subgroupElect()) atomicAdd(outputs[0], MENDED ? subgroupBallotBitCount(ones) : bitCount(ones.x));
}
