#version 460
#extension GL_GOOGLE_include_directive : require
#include "lanes.glsl"

// A subgroup takes rows of a sparse matrix. Their lengths differ, and empty ones are skipped.
void main() {
    for (uint row = GROUP * 4u; row < GROUP * 4u + 4u; ++row) {
        const uint length = words[row] % 8u == 0u ? 0u : (words[row] >> 8) % (4u * SIZE) + 1u;
#ifndef FALLBACK
        if (length == 0u) continue;
#endif
        float sum = 0.0;
        for (uint i = LANE; i < length; i += SIZE) {
            const uint entry = words[AT(row % 4u * 4u + i / SIZE)];
            sum += uintBitsToFloat(entry) * floats[entry % 65536u];
        }
        sum = sumOf(sum);
        if (LANE == 0u && length != 0u) results[row] = sum;
    }
}
