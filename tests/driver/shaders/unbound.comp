#version 450

layout(local_size_x = 1) in;
layout(set = 0, binding = 1) buffer Outputs { uint outputs[]; };
layout(set = 0, binding = 2) readonly buffer Optional { uint extra; };

void main() {
    outputs[gl_WorkGroupID.x] = extra;
}
