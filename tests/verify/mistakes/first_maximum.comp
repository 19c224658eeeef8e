#version 460
#extension GL_GOOGLE_include_directive : require
// Of equal maxima the first must win, but each subgroup reports its last.
// right at 1..1
#include "../../simulator/prelude.glsl"

KERNEL(64, float, uint)
shared float bests[64];
shared uint places[64];

void main() {
    const float best = subgroupMax(inputs[ID]);
    const bool wins = inputs[ID] == best;
    const uint place = MENDED ? subgroupMin(wins ? INDEX : ~0u) : subgroupMax(wins ? INDEX : 0);
    if (subgroupElect()) {
        bests[gl_SubgroupID] = best;
        places[gl_SubgroupID] = place;
    }
    barrier();
    uint winner = 0;
    for (uint i = 1; i < gl_NumSubgroups; ++i) {
        if (bests[i] > bests[winner] || (bests[i] == bests[winner] && places[i] < places[winner])) winner = i;
    }
    if (INDEX == 0) outputs[gl_WorkGroupID.x] = places[winner];
}
