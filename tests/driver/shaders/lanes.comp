#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 128, local_size_x_id = 0) in;
layout(set = 0, binding = 1) buffer Outputs { uint reported, counted; };

void main() {
    uint lanes = subgroupAdd(1u);
    if (gl_LocalInvocationIndex == 0u) {
        reported = gl_SubgroupSize;
        counted = lanes;
    }
}
