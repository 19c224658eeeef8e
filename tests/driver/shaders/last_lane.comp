#version 450
#extension GL_KHR_shader_subgroup_shuffle : require

layout(local_size_x = 128) in;
layout(set = 0, binding = 1) buffer Outputs { uint outputs[]; };

// Right at every size, if as many lanes run as gl_SubgroupSize says.
void main() {
    outputs[gl_GlobalInvocationID.x] = subgroupShuffle(gl_WorkGroupID.x + 1u, gl_SubgroupSize - 1u);
}
