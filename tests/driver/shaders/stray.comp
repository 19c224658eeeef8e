#version 450

layout(local_size_x = 1) in;
layout(set = 0, binding = 1) buffer Outputs { uint outputs[]; };

void main() {
    outputs[4096u + gl_WorkGroupID.x] = 1u;
}
