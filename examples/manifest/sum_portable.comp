#version 450

// Gives the sums of sum.comp without subgroups.

layout(local_size_x = 128) in;
layout(push_constant) uniform Job { uint count; };
layout(binding = 0) readonly buffer Numbers { uint numbers[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

shared uint total;

void main() {
    if (gl_LocalInvocationIndex == 0) total = 0;
    barrier();
    const uint first = 256 * gl_WorkGroupID.x;
    for (uint index = first + gl_LocalInvocationIndex; index < min(first + 256, count); index += 128)
        atomicAdd(total, numbers[index]);
    barrier();
    if (gl_LocalInvocationIndex == 0) sums[gl_WorkGroupID.x] = total;
}
