#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 64) in;
layout(constant_id = 0) const bool flag = false;
layout(constant_id = 1) const int8_t small = int8_t(0);
layout(constant_id = 2) const uint64_t large = 0;
layout(constant_id = 3) const float16_t coarse = 0.0hf;
layout(constant_id = 4) const float single = 0;
layout(constant_id = 5) const double fine = 0;
layout(binding = 0) buffer Numbers { double number; };

void main() { number = flag ? double(small) + double(large) : double(coarse) + single + fine; }
