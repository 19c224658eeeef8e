#version 450
#extension GL_AMD_shader_ballot : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };

void main() { numbers[0] = maxInvocationsNonUniformAMD(numbers[gl_LocalInvocationIndex]); }
