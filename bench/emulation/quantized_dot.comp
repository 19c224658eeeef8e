#version 460
#extension GL_GOOGLE_include_directive : require
#include "lanes.glsl"

// A subgroup multiplies four rows of 4-bit weights with a vector.
void main() {
    for (uint row = GROUP * 4u; row < GROUP * 4u + 4u; ++row) {
        float sum = 0.0;
        [[unroll]] for (uint i = 0u; i < 4u; ++i) {
            const uint packed = words[AT(row % 4u * 4u + i)];
            [[unroll]] for (uint n = 0u; n < 8u; ++n) sum += float(packed >> 4u * n & 15u) * floats[(i * 8u + n) * 256u + INDEX];
        }
        sum = sumOf(sum);
        if (LANE == 0u) results[row] = sum;
    }
}
