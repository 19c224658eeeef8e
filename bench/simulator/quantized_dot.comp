#version 460
// Rows of 4,096 weights of 4 bits, in blocks of 32 with one scale, times a vector of floats.
#extension GL_GOOGLE_include_directive : require
#include "../../tests/simulator/prelude.glsl"

layout(local_size_x = 128) in;
struct Block { float16_t scale; uint8_t nibbles[16]; };
layout(binding = 0) readonly buffer In { float vector[4096]; Block blocks[]; };
layout(binding = 1) writeonly buffer Out { float outputs[]; };
#include "workgroup_sum.glsl"

void main() {
    float sum = 0;
    for (uint i = INDEX; i < 2048; i += 128) {
        const uint block = gl_WorkGroupID.x * 128 + i / 16, first = i / 16 * 32 + i % 16;
        const uint pair = uint(blocks[block].nibbles[i % 16]);
        const vec2 weights = (vec2(pair & 15, pair >> 4) - 8) * float(blocks[block].scale);
        sum += dot(weights, vec2(vector[first], vector[first + 16]));
    }
    sum = workgroupSum(sum);
    if (INDEX == 0) outputs[gl_WorkGroupID.x] = sum;
}
