// Large terms cancel, so that the order of a sum decides most of its digits. It is stored in many forms.
// verify --groups 2
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(256, float, float)
layout(binding = 2) buffer Bits { uvec4 bits[]; };
shared float partials[256];

void main() {
    const float large = 1e4 * inputs[ID % 128];
    const float sum = subgroupAdd((INDEX < 128 ? large : -large) + inputs[ID]);
    if (subgroupElect()) partials[gl_SubgroupID] = sum;
    barrier();
    float total = 0;
    for (uint i = 0; i < gl_NumSubgroups; ++i) total += partials[i];
    if (INDEX != 0) return;
    outputs[gl_WorkGroupID.x] = total;
    bits[gl_WorkGroupID.x] = uvec4(floatBitsToUint(total), packHalf2x16(vec2(total, -total)), int(total * 1000),
                                   packSnorm4x8(vec4(total) / vec4(16, 20, 24, 28)));
}
