#version 460
#extension GL_GOOGLE_include_directive : require
#include "lanes.glsl"

// A subgroup normalizes four short rows, each by its mean and variance.
void main() {
    for (uint row = 0u; row < 16u; row += 4u) {
        vec4 x = vec4(floats[AT(row)], floats[AT(row + 1u)], floats[AT(row + 2u)], floats[AT(row + 3u)]);
        x -= sumOf(x.x + x.y + x.z + x.w) / float(4u * SIZE);
        x *= inversesqrt(sumOf(dot(x, x)) / float(4u * SIZE) + 1e-5);
        [[unroll]] for (uint i = 0u; i < 4u; ++i) results[AT(row + i)] = abs(x[i]);
    }
}
