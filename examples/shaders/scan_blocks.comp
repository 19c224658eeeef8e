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
    const uint index = first / 4 + gl_WorkGroupID.x * 256 + gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uvec4 sums = quads[index];
    sums.y += sums.x;
    sums.z += sums.y;
    sums.w += sums.z;
    sums += subgroupExclusiveAdd(sums.w);
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) offsets[gl_SubgroupID] = sums.w;
    barrier();

    // Narrow subgroups outnumber their own lanes, so the first one scans their totals in several steps.
    if (gl_SubgroupID == 0) {
        uint carry = 0;
        for (uint step = 0; step < gl_NumSubgroups; step += gl_SubgroupSize) {
            const uint subgroup = step + gl_SubgroupInvocationID;
            const uint total = subgroup < gl_NumSubgroups ? offsets[subgroup] : 0;
            const uint before = carry + subgroupExclusiveAdd(total);
            if (subgroup < gl_NumSubgroups) offsets[subgroup] = before;
            carry += subgroupAdd(total);
        }
        if (subgroupElect()) numbers[totals + gl_WorkGroupID.x] = carry;
    }
    barrier();
    quads[index] = sums + offsets[gl_SubgroupID];
}
