// Half floats, a row for each subgroup, and functions that magnify rounding.
// verify --groups 2 --full
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, float16_t, float16_t)

void main() {
    for (uint row = gl_SubgroupID; row < 8; row += gl_NumSubgroups) {
        const uint first = (gl_WorkGroupID.x * 8 + row) * 200;
        float16_t most = -1000.0hf, sum = 0.0hf;
        for (uint i = LANE; i < 200; i += gl_SubgroupSize) most = max(most, 4.0hf * inputs[first + i]);
        most = subgroupMax(most);
        for (uint i = LANE; i < 200; i += gl_SubgroupSize) sum += exp(4.0hf * inputs[first + i] - most);
        sum = subgroupAdd(sum);
        for (uint i = LANE; i < 200; i += gl_SubgroupSize) outputs[first + i] = exp(4.0hf * inputs[first + i] - most) / sum;
    }
}
