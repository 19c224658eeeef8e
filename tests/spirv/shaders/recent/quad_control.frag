#version 460
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_quad_control : require
#extension GL_EXT_maximal_reconvergence : require
// needs: fragment quad shaderMaximalReconvergence shaderQuadControl maximal-reconvergence

layout(full_quads) in;
layout(location = 0) out float color;

void main() [[maximally_reconverges]] { color = float(subgroupQuadAny(gl_FragCoord.x > 1)); }
