#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

// Adds up 256 numbers. It has a fault on purpose, for `vk-subgroup verify` to find.

layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Input { uint numbers[]; };
layout(binding = 1) buffer Output { uint total; };

shared uint sums[256 / 32];

void main() {
    const uint sum = subgroupAdd(numbers[gl_LocalInvocationIndex]);
    if (subgroupElect()) sums[gl_SubgroupID] = sum;
    barrier();
    if (gl_LocalInvocationIndex != 0) return;
    for (uint i = 0; i < gl_NumSubgroups; ++i) total += sums[i];
}
