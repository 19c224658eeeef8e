// Values are normalized by sums, and rounded to bytes: the last bit of a sum can move one to the next step.
// verify --groups 4 --full
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, float, int8_t)
shared vec2 partials[128];

void main() {
    const float x = inputs[ID] + 30;
    const vec2 sums = subgroupAdd(vec2(x, x * x));
    if (subgroupElect()) partials[gl_SubgroupID] = sums;
    barrier();
    vec2 means = vec2(0);
    for (uint i = 0; i < gl_NumSubgroups; ++i) means += partials[i] / 128;
    outputs[ID] = int8_t(round(clamp((x - means.x) * inversesqrt(means.y - means.x * means.x) * 60, -127, 127)));
}
