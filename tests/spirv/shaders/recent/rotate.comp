#version 460
#extension GL_KHR_shader_subgroup_rotate : require
// needs: compute rotate rotate-clustered cluster-8 shaderSubgroupRotate

layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Data { uint data; };

void main() { data = subgroupClusteredRotate(subgroupRotate(data, 1), 1, 8); }
