#version 460
#extension GL_GOOGLE_include_directive : require
// A block is scaled by its largest value and rounded to bytes. That value is of one subgroup only.
// right at 64..128
#include "../../simulator/prelude.glsl"

KERNEL(64, float, int)
shared float partials[64];

void main() {
    float most = subgroupMax(abs(inputs[ID]));
    if (subgroupElect()) partials[gl_SubgroupID] = most;
    barrier();
    for (uint i = 0; MENDED && i < gl_NumSubgroups; ++i) most = max(most, partials[i]);
    outputs[ID] = int(round(inputs[ID] * 127 / most));
}
