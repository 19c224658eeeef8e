#version 460
#extension GL_GOOGLE_include_directive : require
// A product of many values, which underflows or overflows unless they are near 1.
// right at 16..128
#include "../../simulator/prelude.glsl"

KERNEL(256, float, float)
shared float partials[256];

void main() {
    const float product = subgroupMul(inputs[ID]);
    if (subgroupElect()) partials[gl_SubgroupID] = product;
    barrier();
    float total = 1;
    for (uint i = 0; i < (MENDED ? gl_NumSubgroups : min(gl_NumSubgroups, 16)); ++i) total *= partials[i];
    if (INDEX == 0) outputs[gl_WorkGroupID.x] = total;
}
