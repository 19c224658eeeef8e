#version 450

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint words = 64;
layout(binding = 0) buffer Numbers { uint numbers[]; };

shared uint tile[words];

void main() {
    tile[gl_LocalInvocationIndex] = numbers[gl_GlobalInvocationID.x];
    barrier();
    numbers[gl_GlobalInvocationID.x] = tile[63 - gl_LocalInvocationIndex];
}
