// Rounding decides a branch for the values that lie at the mean.
// verify --groups 4
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, float, uint)
shared float partials[128];

void main() {
    const float x = INDEX < 64 ? inputs[ID] : 1 - inputs[ID - 64];
    const float sum = subgroupAdd(x);
    if (subgroupElect()) partials[gl_SubgroupID] = sum;
    barrier();
    float mean = 0;
    for (uint i = 0; i < gl_NumSubgroups; ++i) mean += partials[i] / 128;
    if ((INDEX == 0 ? 0.5 : x) > mean) outputs[ID] = ID + 7;
}
