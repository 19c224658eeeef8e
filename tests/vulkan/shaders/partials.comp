#version 450
#extension GL_KHR_shader_subgroup_basic : require

// Constant 0 is the subgroup size. Each subgroup has `row` words of shared memory.

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint lanes = 32;
layout(constant_id = 1) const uint row = 1;
layout(binding = 0) buffer Numbers { uint numbers[]; };

shared uint partials[64 / lanes][row];

void main() {
    partials[gl_SubgroupID][0] = 1;
    barrier();
    numbers[0] = partials[0][0];
}
