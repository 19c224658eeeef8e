#version 450

// By the std430 rules: 4 and 4, then 8 of padding, 3 x 16, and 2 x 48.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { float numbers[]; };

struct Pair { float weight; mat2x3 axes; };
shared bool ready;
shared uint count;
shared vec3 points[3];
shared Pair pairs[2];
shared float neverUsed[100000];

void main() {
    if (ready) numbers[atomicAdd(count, 1)] = points[1].x + pairs[1].weight;
}
