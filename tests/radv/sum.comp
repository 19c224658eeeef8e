#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint compiledSize = 0;
layout(binding = 0) buffer Numbers { uint numbers[]; };

void main() { numbers[gl_LocalInvocationIndex] = subgroupAdd(numbers[gl_SubgroupID]) + gl_SubgroupSize * compiledSize; }
