#version 460
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
// needs: compute basic vote ballot shuffle shuffle-relative clustered quad cluster-16

layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };

uint inner(uint value) { return subgroupClusteredAdd(value, 16) + subgroupClusteredMax(value, 4); }
uint outer(uint value) { return inner(subgroupQuadBroadcast(value, 1)); }

void main() {
    uint value = data[gl_LocalInvocationIndex];
    if (subgroupElect() && subgroupAny(value > 1)) value = subgroupBroadcast(value, 3);
    data[gl_LocalInvocationIndex] = outer(subgroupShuffleUp(subgroupShuffle(value, value), 1));
}
