// Partial sums pass through shared memory as pairs of half floats.
// verify --groups 32
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, vec2, vec2)
shared uint partials[128];

void main() {
    const vec2 sum = subgroupAdd(inputs[ID]);
    if (subgroupElect()) partials[gl_SubgroupID] = packHalf2x16(sum);
    barrier();
    if (INDEX != 0) return;
    vec2 total = vec2(0);
    for (uint i = 0; i < gl_NumSubgroups; ++i) total += unpackHalf2x16(partials[i]);
    outputs[gl_WorkGroupID.x] = total;
}
