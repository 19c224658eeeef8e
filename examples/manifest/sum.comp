#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

// Adds up each 256 numbers in two steps. The second has one lane for each subgroup, so it needs 16 lanes or more.

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint subgroupSize = 32;
layout(push_constant) uniform Job { uint count; };
layout(binding = 0) readonly buffer Numbers { uint numbers[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

shared uint partial[256 / subgroupSize];

void main() {
    const uint index = gl_GlobalInvocationID.x;
    const uint ours = subgroupAdd(index < count ? numbers[index] : 0);
    if (subgroupElect()) partial[gl_SubgroupID] = ours;
    barrier();
    const uint lane = gl_SubgroupInvocationID;
    const uint all = subgroupAdd(lane < gl_NumSubgroups ? partial[lane] : 0);
    if (gl_LocalInvocationIndex == 0) sums[gl_WorkGroupID.x] = all;
}
