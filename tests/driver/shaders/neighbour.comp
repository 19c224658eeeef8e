#version 450

layout(local_size_x = 8) in;
layout(set = 0, binding = 1) buffer Outputs { uint outputs[]; };

shared uint line[8];

// Works wherever the eight are one subgroup, but nothing promises that it does.
void main() {
    line[gl_LocalInvocationIndex] = gl_LocalInvocationIndex;
    outputs[gl_GlobalInvocationID.x] = line[gl_LocalInvocationIndex ^ 1u];
}
