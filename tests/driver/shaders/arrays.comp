#version 450
#extension GL_EXT_nonuniform_qualifier : require

layout(local_size_x = 3) in;
layout(set = 0, binding = 0) uniform Scale { uint factor; };
layout(set = 0, binding = 1) buffer Outputs { uint outputs[]; };
layout(set = 0, binding = 4) readonly buffer Input { uint value; } inputs[];

void main() {
    uint i = gl_LocalInvocationIndex;
    outputs[i] = factor * inputs[nonuniformEXT(i)].value;
}
