#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x_id = 1, local_size_y_id = 3) in;
layout(constant_id = 2) const float scale = 1;
layout(constant_id = 4) const int offset = 0;
layout(binding = 0) buffer Numbers { float number; };

void main() { number = subgroupMax(number) * scale + offset; }
