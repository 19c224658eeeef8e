#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require

layout(local_size_x = 64, local_size_x_id = 0) in;
layout(constant_id = 1) const bool negate = false;
layout(constant_id = 2) const float scale = 1;
layout(constant_id = 3) const int16_t offset = 0s;
layout(binding = 0) buffer Numbers { float number; };

void main() { number = subgroupAdd(negate ? -number : number) * scale + float(offset); }
