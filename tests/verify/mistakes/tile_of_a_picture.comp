#version 460
#extension GL_GOOGLE_include_directive : require
// A 2D dispatch with a width and a height, whose second step has room for 4 partial sums.
// right at 16..128
#include "../../simulator/prelude.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer In { float inputs[]; };
layout(binding = 1) writeonly buffer Out { float outputs[]; };
layout(binding = 2) uniform Picture { uvec2 extent; };
shared float partials[64];

void main() {
    const uvec2 at = gl_GlobalInvocationID.xy;
    const float sum = subgroupAdd(all(lessThan(at, extent)) ? inputs[at.y * extent.x + at.x] : 0);
    if (subgroupElect()) partials[gl_SubgroupID] = sum;
    barrier();
    float total = 0;
    for (uint i = 0; i < (MENDED ? gl_NumSubgroups : min(gl_NumSubgroups, 4)); ++i) total += partials[i];
    if (INDEX == 0) outputs[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = total;
}
