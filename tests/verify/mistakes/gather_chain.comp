#version 460
#extension GL_GOOGLE_include_directive : require
// Two levels of indices lead to the data.
// right at 16..128
#include "../../simulator/prelude.glsl"

KERNEL(256, uint, float)
layout(binding = 2) readonly buffer Second { uint second[]; };
layout(binding = 3) readonly buffer Values { float values[]; };
shared float partials[256];

void main() {
    const float sum = subgroupAdd(values[second[inputs[ID]]]);
    if (subgroupElect()) partials[gl_SubgroupID] = sum;
    barrier();
    float total = 0;
    for (uint i = 0; i < (MENDED ? gl_NumSubgroups : min(gl_NumSubgroups, gl_SubgroupSize)); ++i) total += partials[i];
    if (INDEX == 0) outputs[gl_WorkGroupID.x] = total;
}
