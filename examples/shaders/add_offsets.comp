#version 450

// Adds to each block of 1024 numbers the scanned total of the blocks before it.

layout(local_size_x = 256) in;
layout(binding = 0) buffer Quads { uvec4 quads[]; };
layout(binding = 0) buffer Numbers { uint numbers[]; };
layout(push_constant) uniform Level { uint first; uint totals; };

void main() {
    if (gl_WorkGroupID.x > 0) quads[first / 4 + gl_GlobalInvocationID.x] += numbers[totals + gl_WorkGroupID.x - 1];
}
