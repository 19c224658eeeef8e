#version 460
#extension GL_GOOGLE_include_directive : require
#include "lanes.glsl"

// A subgroup packs those of its items that pass a test.
void main() {
    uint kept = 0u;
    for (uint i = 0u; i < 16u; ++i) {
        const float item = floats[AT(i)];
        const uvec4 passing = ballotOf(item < 0.5);
        if (item < 0.5) results[AT(i) - LANE + countBefore(passing)] = item;
        kept += countOf(passing);
    }
    if (LANE == SIZE - 1u) results[AT(0u)] = float(kept);
}
