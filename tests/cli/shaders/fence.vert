#version 450
#extension GL_KHR_shader_subgroup_basic : require

void main() { subgroupMemoryBarrierBuffer(); }
