#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

// Right where a subgroup has a lane for each subgroup: from 8 lanes on.

layout(local_size_x = 64) in;
layout(push_constant) uniform Job { uint factor; };
layout(set = 1, binding = 0) readonly buffer Numbers { uint numbers[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };

shared uint parts[64];

void main() {
    parts[gl_LocalInvocationIndex] = 0;
    barrier();
    const uint part = subgroupXor(numbers[gl_GlobalInvocationID.x] * factor);
    if (subgroupElect()) parts[gl_SubgroupID] = part;
    barrier();
    const uint whole = subgroupXor(parts[gl_SubgroupInvocationID]);
    if (gl_LocalInvocationIndex == 0) results[gl_WorkGroupID.x] = whole;
}
