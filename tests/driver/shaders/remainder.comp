#version 450

layout(local_size_x = 1) in;
layout(set = 0, binding = 1) buffer Outputs { int outputs[]; };

void main() {
    outputs[gl_WorkGroupID.x] = (int(gl_WorkGroupID.x) - 2) % 3;
}
