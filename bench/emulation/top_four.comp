#version 460
#extension GL_GOOGLE_include_directive : require
#include "lanes.glsl"

// A subgroup picks the four largest of its lanes' scores, as the router of a mixture of experts does.
void main() {
    for (uint row = GROUP * 4u; row < GROUP * 4u + 4u; ++row) {
        float score = 0.0;
        [[unroll]] for (uint i = 0u; i < 4u; ++i) score += floats[AT(row % 4u * 4u + i)];
        for (uint place = 0u; place < 4u; ++place) {
            if (firstOf(ballotOf(score == maxOf(score))) != LANE) continue;
            results[row * 4u + place] = score;
            score = -1.0;
        }
    }
}
