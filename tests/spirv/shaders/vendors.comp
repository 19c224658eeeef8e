#version 460
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_EXT_subgroup_uniform_control_flow : require
#extension GL_ARB_shader_clock : require
#extension GL_ARB_shader_group_vote : require
// needs: compute partitioned shaderSubgroupUniformControlFlow shaderSubgroupClock VK_NV_shader_subgroup_partitioned VK_EXT_shader_subgroup_vote uniform-control-flow

layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() [[subgroup_uniform_control_flow]] {
    const uint value = data[gl_LocalInvocationIndex];
    if (anyInvocationARB(value > 0)) data[0] = subgroupPartitionedAddNV(clock2x32ARB().x, subgroupPartitionNV(value));
}
