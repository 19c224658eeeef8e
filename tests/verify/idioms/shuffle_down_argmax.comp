// The high lanes compare with values from beyond the subgroup, and only lane 0 is used.
// verify --groups 1 --full
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
shared uvec2 partials[128];

void main() {
    uint best = inputs[ID], where = ID;
    for (uint delta = gl_SubgroupSize / 2; delta > 0; delta /= 2) {
        const uint other = subgroupShuffleDown(best, delta), there = subgroupShuffleDown(where, delta);
        if (other > best || (other == best && there < where)) {
            best = other;
            where = there;
        }
    }
    if (LANE == 0) partials[gl_SubgroupID] = uvec2(best, where);
    barrier();
    uvec2 winner = partials[0];
    for (uint i = 1; i < gl_NumSubgroups; ++i) winner = partials[i].x > winner.x ? partials[i] : winner;
    if (INDEX == 0) outputs[0] = winner.y;
}
