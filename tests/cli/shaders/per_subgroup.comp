#version 450
#extension GL_KHR_shader_subgroup_ballot : require

// Above 64 lanes, the array has no elements.

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint lanes = 16;

shared uvec4 votes[64 / lanes];

void main() { votes[gl_SubgroupID] = subgroupBallot(true); }
