#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
// needs: fragment ballot quad dynamic-broadcast dynamic-quad-broadcast
// from Vulkan 1.2

layout(push_constant) uniform Lane { uint lane; };
layout(location = 0) out float color;

void main() { color = subgroupBroadcast(gl_FragCoord.x, lane) + subgroupQuadBroadcast(gl_FragCoord.y, lane); }
