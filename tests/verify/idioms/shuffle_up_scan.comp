// Each way to discard what a shuffle brings from below lane 0.
// verify --full --allow unreached
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uvec4)
shared uvec4 totals[128];

void main() {
    const uint slot = gl_SubgroupID * gl_SubgroupSize + LANE;
    uvec4 sums = uvec4(inputs[slot]);
    for (uint delta = 1; delta < gl_SubgroupSize; delta *= 2) {
        const uvec4 below = subgroupShuffleUp(sums, delta);
        if (LANE >= delta) sums.x += below.x;
        sums.y += LANE >= delta ? below.y : 0;
        sums.z += below.z & (LANE >= delta ? ~0u : 0u);
        if (below.w > sums.w && LANE >= delta) sums.w = below.w;
        if (!(below.w <= sums.w || LANE < delta)) outputs[slot].x = 0;
    }
    if (LANE == gl_SubgroupSize - 1) totals[gl_SubgroupID] = sums;
    barrier();
    for (uint i = 0; i < gl_SubgroupID; ++i) sums = uvec4(sums.xyz + totals[i].xyz, max(sums.w, totals[i].w));
    outputs[slot] = sums;
}
