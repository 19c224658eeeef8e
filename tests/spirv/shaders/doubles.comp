#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// needs: compute arithmetic

layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { double sum; int64_t count; };

void main() {
    sum = subgroupAdd(sum);
    ++count;
}
