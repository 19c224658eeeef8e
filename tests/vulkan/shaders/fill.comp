#version 450

// Sets numbers[i] to i + 1, the slow way. With no rounds it is fast and wrong.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint rounds = 1;
layout(constant_id = 2) const bool unused = false;
layout(binding = 0) buffer Numbers { uint numbers[]; };

void main() {
    for (uint round = 0; round < rounds; ++round) atomicMax(numbers[gl_GlobalInvocationID.x], gl_GlobalInvocationID.x + 1);
}
