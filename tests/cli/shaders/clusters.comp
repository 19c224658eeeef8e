#version 450
#extension GL_KHR_shader_subgroup_clustered : require

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint lanes = 8;
layout(binding = 0) buffer Numbers { uint number; };

void main() {
    if (lanes == 64) number = subgroupClusteredMax(number, 64);
    else number = subgroupClusteredMax(number, 8);
}
