#version 460
#extension GL_GOOGLE_include_directive : require
// The length, the total and the data share one buffer.
// right at 1..32
#include "../../simulator/prelude.glsl"

layout(local_size_x = 128) in;
layout(binding = 0) buffer All { uint count, total, data[]; };

void main() {
    if (ID >= count) return;
    const uvec4 odd = subgroupBallot((data[ID] & 1) != 0);
    if (subgroupElect()) atomicAdd(total, MENDED ? subgroupBallotBitCount(odd) : bitCount(odd.x));
}
