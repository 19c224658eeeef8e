#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

// Scans blocks of 1024 numbers in place and writes each block's total.
// Correct for full subgroups of every size from 4 to 128.

layout(local_size_x = 256) in;
layout(binding = 0) buffer Quads { uvec4 quads[]; };
layout(binding = 0) buffer Numbers { uint numbers[]; };
layout(push_constant) uniform Level { uint first; uint totals; };

shared uint offsets[256 / 4];

void main() {
    // Vulkan does not say which lane gets which gl_LocalInvocationIndex, so the lanes set the order.
    const uint slot = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    const uint index = first / 4 + gl_WorkGroupID.x * 256 + slot;
    uvec4 sums = quads[index];
    sums.y += sums.x;
    sums.z += sums.y;
    sums.w += sums.z;
    sums += subgroupExclusiveAdd(sums.w);
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) offsets[gl_SubgroupID] = sums.w;
    barrier();

    // Each subgroup adds up the totals before its own. All invocations take the same path: after a branch that only
    // part of the workgroup takes, Vulkan would not promise that a subgroup's lanes come together again.
    uint before = 0;
    for (uint step = 0; step < gl_NumSubgroups; step += gl_SubgroupSize) {
        const uint subgroup = step + gl_SubgroupInvocationID;
        before += offsets[min(subgroup, gl_NumSubgroups - 1)] * uint(subgroup < gl_SubgroupID);
    }
    sums += subgroupAdd(before);
    quads[index] = sums;
    if (slot == 255) numbers[totals + gl_WorkGroupID.x] = sums.w;
}
