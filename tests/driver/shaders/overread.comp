#version 450

layout(local_size_x = 1) in;
layout(set = 0, binding = 0) uniform Uniforms { uvec4 uniforms[64]; };
layout(set = 0, binding = 1) buffer Outputs { uint outputs[]; };

// Both buffers are bound with 16 bytes.
void main() {
    outputs[0] = uniforms[8].x;
    outputs[1] = outputs[32];
}
