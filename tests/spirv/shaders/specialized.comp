#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
// needs: compute arithmetic

layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2, local_size_x = 16) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint scratch[gl_WorkGroupSize.x * gl_WorkGroupSize.y + 1];

void main() {
    scratch[gl_LocalInvocationID.x] = subgroupAdd(data[0]);
    data[1] = scratch[data[2]];
}
