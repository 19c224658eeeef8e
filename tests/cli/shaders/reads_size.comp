#version 450
#extension GL_KHR_shader_subgroup_basic : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Result { uint lanes; };

void main() { lanes = gl_SubgroupSize; }
