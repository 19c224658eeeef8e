#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_control_flow_attributes : require

// Adds up 32-bit numbers, modulo 2^32. Correct for every subgroup size, full or not.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint quadsPerThread = 1;
layout(binding = 0) readonly buffer Input { uvec4 quads[]; };
layout(binding = 1) buffer Output { uint total; };
layout(push_constant) uniform Length { uint quadCount; };

shared uint workgroupSum;

void main() {
    if (gl_LocalInvocationIndex == 0) workgroupSum = 0;
    barrier();

    const uint tile = gl_WorkGroupSize.x * quadsPerThread;
    uvec4 sums = uvec4(0);
    for (uint start = gl_WorkGroupID.x * tile; start < quadCount; start += gl_NumWorkGroups.x * tile) {
        const uint first = start + gl_LocalInvocationIndex;
        if (start + tile <= quadCount) {
            [[unroll]] for (uint item = 0; item < quadsPerThread; ++item) sums += quads[first + item * gl_WorkGroupSize.x];
        } else {
            for (uint index = first; index < quadCount; index += gl_WorkGroupSize.x) sums += quads[index];
        }
    }

    const uint sum = subgroupAdd(sums.x + sums.y + sums.z + sums.w);
    if (subgroupElect()) atomicAdd(workgroupSum, sum);
    barrier();
    if (gl_LocalInvocationIndex == 0) atomicAdd(total, workgroupSum);
}
