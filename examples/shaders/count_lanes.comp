#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

// A workgroup of two subgroups, whatever their size. Each invocation writes how many lanes its subgroup has.

layout(local_size_x_id = 0, local_size_y = 2) in;
layout(binding = 0) writeonly buffer Output { uint lanes[]; };

void main() { lanes[gl_LocalInvocationIndex] = subgroupAdd(1); }
