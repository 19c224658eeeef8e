#version 450

layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Input { uint numbers[]; };
layout(binding = 1) writeonly buffer Output { uint totals[]; };

shared uint sums[256];

void main() {
    const uint index = gl_LocalInvocationID.x;
    sums[index] = numbers[gl_GlobalInvocationID.x];
    barrier();
    for (uint stride = 128; stride > 0; stride >>= 1) {
        if (index < stride) sums[index] += sums[index + stride];
        barrier();
    }
    if (index == 0) totals[gl_WorkGroupID.x] = sums[0];
}
