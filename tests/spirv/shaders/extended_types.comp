#version 460
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
// needs: compute vote shaderSubgroupExtendedTypes

layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { i64vec2 data[]; };

void main() {
    if (subgroupAllEqual(data[gl_LocalInvocationIndex])) data[0].x = 1;
}
