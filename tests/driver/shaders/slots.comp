#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

// The sum of a workgroup, with one slot for each subgroup that the host expects.
layout(local_size_x = 128) in;
layout(constant_id = 0) const uint slots = 4;
layout(set = 0, binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(set = 0, binding = 1) buffer Outputs { uint outputs[]; };

shared uint sums[slots];

void main() {
    uint sum = subgroupAdd(inputs[gl_GlobalInvocationID.x]);
    if (subgroupElect()) sums[gl_SubgroupID] = sum;
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    for (uint slot = 0u; slot < gl_NumSubgroups; ++slot) outputs[gl_WorkGroupID.x] += sums[slot];
}
