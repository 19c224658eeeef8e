#version 450
#extension GL_NV_shader_sm_builtins : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };

void main() { numbers[gl_WarpIDNV] = gl_SMIDNV; }
