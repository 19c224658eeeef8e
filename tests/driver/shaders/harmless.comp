#version 450

layout(local_size_x = 8) in;
layout(set = 0, binding = 1) buffer Outputs { uint outputs[]; };

// The invocations race, but all store the same value.
void main() {
    outputs[gl_WorkGroupID.x] = 1u;
}
