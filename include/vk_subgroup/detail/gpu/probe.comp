#version 450
#extension GL_KHR_shader_subgroup_basic : require

// Each invocation writes its subgroup built-ins to the buffer. probe.hpp embeds this shader as SPIR-V.

layout(local_size_x_id = 0) in;
layout(binding = 0) writeonly buffer Reports { uvec4 reports[]; };

void main() {
    reports[gl_LocalInvocationIndex] = uvec4(gl_SubgroupSize, gl_SubgroupID, gl_NumSubgroups, subgroupElect());
}
