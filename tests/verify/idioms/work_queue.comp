// Subgroups take rows from a queue until it is empty, so that the counter ends at a value that follows the size.
// verify --groups 2 --full --scratch 2
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, float, float)
layout(binding = 2) buffer Queue { uint next; };

void main() {
    while (true) {
        uint row = 0;
        if (subgroupElect()) row = atomicAdd(next, 1);
        row = subgroupBroadcastFirst(row);
        if (row >= 20) break;
        float sum = 0;
        for (uint i = LANE; i < 100; i += gl_SubgroupSize) sum += inputs[row * 100 + i];
        sum = subgroupAdd(sum);
        if (subgroupElect()) outputs[row] = sum;
    }
}
