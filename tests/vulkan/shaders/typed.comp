#version 450
#extension GL_KHR_shader_subgroup_basic : require

layout(local_size_x = 64) in;
layout(constant_id = 1) const uint lanes = 32;
layout(constant_id = 2) const float scale = 1.0;
layout(constant_id = 3) const uint otherLanes = 1;
layout(constant_id = 4) const int offset = 0;
layout(constant_id = 5) const bool enabled = true;
layout(binding = 0) buffer Numbers { float numbers[]; };

void main() {
    if (enabled && subgroupElect()) numbers[offset] = scale * float(lanes + otherLanes);
}
