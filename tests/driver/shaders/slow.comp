#version 450

layout(local_size_x = 1) in;
layout(set = 0, binding = 1) buffer Outputs { uint outputs[]; };

// It writes out of bounds, and then counts for years.
void main() {
    outputs[1u << 20] = 1u;
    for (uint high = 0u; high != ~0u; ++high)
        for (uint low = 0u; low != ~0u; ++low) outputs[0] += 1u;
}
