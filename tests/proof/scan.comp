#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 128) in;
shared uint offsets[128];

void main() {
    const uint before = subgroupExclusiveAdd(gl_LocalInvocationIndex);
    offsets[gl_LocalInvocationIndex] = before + subgroupShuffle(before, gl_SubgroupSize - 1);
}
