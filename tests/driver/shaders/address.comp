#version 450
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 2) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Numbers { uint at[]; };
layout(push_constant) uniform Constants { Numbers numbers; };

void main() {
    numbers.at[gl_LocalInvocationIndex] *= 2u;
}
