#version 460
#extension GL_GOOGLE_include_directive : require
// Words hold pairs of half floats.
// right at 16..128
#include "../../simulator/prelude.glsl"

KERNEL(256, uint, uint)
shared vec2 partials[256];

void main() {
    const vec2 sum = subgroupAdd(unpackHalf2x16(inputs[ID]));
    if (subgroupElect()) partials[gl_SubgroupID] = sum;
    barrier();
    vec2 total = vec2(0);
    for (uint i = 0; i < (MENDED ? gl_NumSubgroups : min(gl_NumSubgroups, 16)); ++i) total += partials[i];
    if (INDEX == 0) outputs[gl_WorkGroupID.x] = packHalf2x16(total / 256);
}
