// A function returns early on what the high lanes take from beyond the subgroup, and only lane 0 is used.
// verify --groups 4 --full
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, float, float)
shared vec3 partials[128];

// The count, the mean and the sum of squared distances from it.
vec3 merged(vec3 a, vec3 b) {
    const float count = a.x + b.x, step = b.y - a.y;
    if (count == 0) return a;
    return vec3(count, a.y + step * b.x / count, a.z + b.z + step * step * a.x * b.x / count);
}

void main() {
    vec3 moments = vec3(1, 1000 + inputs[ID], 0);
    for (uint delta = gl_SubgroupSize / 2; delta > 0; delta /= 2) moments = merged(moments, subgroupShuffleDown(moments, delta));
    if (LANE == 0) partials[gl_SubgroupID] = moments;
    barrier();
    if (INDEX != 0) return;
    moments = vec3(0);
    for (uint i = 0; i < gl_NumSubgroups; ++i) moments = merged(moments, partials[i]);
    outputs[gl_WorkGroupID.x] = moments.z / moments.x;
}
