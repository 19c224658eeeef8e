#version 450
#extension GL_KHR_shader_subgroup_basic : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };

uint slot() { return gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID; }

void main() { numbers[slot()] = 1; }
