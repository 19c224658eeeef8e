#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint subgroupSize = 32;

shared uint sums[64 / subgroupSize];

void main() {
    const uint sum = subgroupAdd(gl_LocalInvocationIndex);
    if (subgroupElect()) sums[gl_SubgroupID] = sum;
}
