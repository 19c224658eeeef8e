#version 450

layout(local_size_x = 1) in;
layout(set = 0, binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(set = 0, binding = 1) buffer Outputs { uint outputs[]; };
layout(push_constant) uniform Constants { uint addend; };

void main() {
    outputs[gl_WorkGroupID.x] = inputs[gl_WorkGroupID.x] + addend;
}
