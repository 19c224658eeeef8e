#version 460
// Prefix sums of 256 numbers, by shuffles within each subgroup.
#extension GL_GOOGLE_include_directive : require
#include "../../tests/simulator/prelude.glsl"

KERNEL(256, uint, float)
shared uint totals[256];

void main() {
    const uint id = gl_WorkGroupID.x * 256 + gl_SubgroupID * gl_SubgroupSize + LANE;
    uint sum = inputs[id] & 15;
    for (uint delta = 1; delta < gl_SubgroupSize; delta *= 2) {
        const uint other = subgroupShuffleUp(sum, delta);
        if (LANE >= delta) sum += other;
    }
    if (LANE == gl_SubgroupSize - 1) totals[gl_SubgroupID] = sum;
    barrier();
    for (uint i = 0; i < gl_SubgroupID; ++i) sum += totals[i];
    outputs[id] = sum;
}
