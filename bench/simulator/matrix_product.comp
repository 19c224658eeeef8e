#version 460
// The product of two matrices of 256 by 256 floats, in tiles of 16 by 16.
#extension GL_GOOGLE_include_directive : require
#include "../../tests/simulator/prelude.glsl"

KERNEL(16, float, float)
layout(local_size_y = 16) in;
const uint side = 256;
shared float left[16][16], right[16][16];

void main() {
    const uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    const uint column = gl_WorkGroupID.x % 16 * 16 + x, row = gl_WorkGroupID.x / 16 * 16 + y;
    float sum = 0;
    for (uint tile = 0; tile < side; tile += 16) {
        left[y][x] = inputs[row * side + tile + x];
        right[y][x] = inputs[side * side + (tile + y) * side + column];
        barrier();
        for (uint k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
        barrier();
    }
    outputs[row * side + column] = sum;
}
