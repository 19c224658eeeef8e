#version 460
#extension GL_GOOGLE_include_directive : require
// A mean and a variance whose second step has one lane for each subgroup.
// verify --full
// right at 16..128
#include "../../simulator/prelude.glsl"

KERNEL(256, float, float)
layout(push_constant) uniform Push { uint columns; float epsilon; };
shared vec2 partials[256];

void main() {
    const uint first = gl_WorkGroupID.x * columns;
    vec2 sums = vec2(0);
    for (uint i = INDEX; i < columns; i += 256) sums += vec2(inputs[first + i], inputs[first + i] * inputs[first + i]);
    sums = subgroupAdd(sums);
    if (subgroupElect()) partials[gl_SubgroupID] = sums;
    barrier();
    sums = vec2(0);
    for (uint i = LANE; i < gl_NumSubgroups; i += MENDED ? gl_SubgroupSize : 256) sums += partials[i];
    sums = subgroupAdd(sums) / columns;
    const float scale = inversesqrt(sums.y - sums.x * sums.x + epsilon);
    for (uint i = INDEX; i < columns; i += 256) outputs[first + i] = (inputs[first + i] - sums.x) * scale;
}
