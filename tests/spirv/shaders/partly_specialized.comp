#version 460
// needs: compute

layout(local_size_x = 32, local_size_y_id = 1) in;
layout(constant_id = 0) const uint unrelated = 7;
layout(binding = 0) buffer Data { uint data; };

void main() { data = unrelated; }
