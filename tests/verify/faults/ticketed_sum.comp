// A workgroup takes its tile from a counter, and then sums it in a single step.
// verify --groups 3
// right at 16..128
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(256, uint, uint)
layout(binding = 2) buffer Counter { uint tickets; };
shared uint tile, partials[256];

void main() {
    if (INDEX == 0) tile = atomicAdd(tickets, 1);
    barrier();
    const uint sum = subgroupAdd(inputs[tile * 256 + INDEX]);
    if (subgroupElect()) partials[gl_SubgroupID] = sum;
    barrier();
    const uint total = subgroupAdd(LANE < gl_NumSubgroups ? partials[LANE] : 0);
    if (INDEX == 0) outputs[tile] = total; // differs at 1..8: outputs[0] is
}
