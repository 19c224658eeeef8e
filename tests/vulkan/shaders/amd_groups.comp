#version 450
#extension GL_AMD_shader_ballot : require

// For this function, glslang declares the capability Groups and no extension.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Result { float number; };

void main() { number = maxInvocationsAMD(number); }
