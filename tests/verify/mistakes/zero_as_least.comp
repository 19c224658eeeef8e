#version 460
#extension GL_GOOGLE_include_directive : require
// A maximum takes 0 for the lanes that have no partial, which is wrong if all values are negative.
// verify --full
// right at 1..8
#include "../../simulator/prelude.glsl"

KERNEL(64, float, float)
shared float partials[64];

void main() {
    const float most = subgroupMax(inputs[ID]);
    if (subgroupElect()) partials[gl_SubgroupID] = most;
    barrier();
    float best = MENDED || LANE < gl_NumSubgroups ? partials[0] : 0;
    for (uint i = LANE; i < gl_NumSubgroups; i += gl_SubgroupSize) best = max(best, partials[i]);
    best = subgroupMax(best);
    if (INDEX == 0) outputs[gl_WorkGroupID.x] = best;
}
