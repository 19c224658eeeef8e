#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(location = 0) flat in uint meshLanes;
layout(location = 0) out uvec4 pixel;

void main() { pixel = uvec4(gl_SubgroupSize, subgroupAdd(1), meshLanes, 0); }
