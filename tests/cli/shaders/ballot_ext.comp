#version 450
#extension GL_ARB_shader_ballot : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { uint number; };

void main() { number = readFirstInvocationARB(number); }
