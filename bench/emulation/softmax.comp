#version 460
#extension GL_GOOGLE_include_directive : require
#include "lanes.glsl"

// A subgroup takes a row of 16 values a lane.
void main() {
    float values[16], most = 0.0, sum = 0.0;
    [[unroll]] for (uint i = 0u; i < 16u; ++i) most = max(most, values[i] = floats[AT(i)]);
    most = maxOf(most);
    [[unroll]] for (uint i = 0u; i < 16u; ++i) sum += values[i] = exp(values[i] - most);
    sum = sumOf(sum);
    [[unroll]] for (uint i = 0u; i < 16u; ++i) results[AT(i)] = values[i] / sum;
}
