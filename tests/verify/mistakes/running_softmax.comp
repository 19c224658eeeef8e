#version 460
#extension GL_GOOGLE_include_directive : require
// A running maximum and sum, merged by five shuffles.
// verify --full
// right at 1..32
#include "../../simulator/prelude.glsl"

KERNEL(128, float, float)
shared vec2 partials[128];

vec2 merged(vec2 a, vec2 b) {
    const float most = max(a.x, b.x);
    return vec2(most, a.y * exp(a.x - most) + b.y * exp(b.x - most));
}

void main() {
    vec2 state = vec2(inputs[ID], 1);
    for (uint apart = (MENDED ? gl_SubgroupSize : min(gl_SubgroupSize, 32)) / 2; apart > 0; apart /= 2)
        state = merged(state, subgroupShuffleXor(state, apart));
    if (subgroupElect()) partials[gl_SubgroupID] = state;
    barrier();
    state = partials[0];
    for (uint i = 1; i < gl_NumSubgroups; ++i) state = merged(state, partials[i]);
    outputs[ID] = exp(inputs[ID] - state.x) / state.y;
}
