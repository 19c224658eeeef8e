// Subgroups add to a plain total under a lock.
// verify --groups 3
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
layout(binding = 2) coherent buffer State { uint lock; uint total; };

void main() {
    const uint sum = subgroupAdd(inputs[ID]);
    if (!subgroupElect()) return;
    while (atomicCompSwap(lock, 0, 1) != 0) {}
    memoryBarrierBuffer();
    total += sum;
    memoryBarrierBuffer();
    atomicExchange(lock, 0);
}
