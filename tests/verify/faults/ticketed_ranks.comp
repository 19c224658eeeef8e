// A workgroup takes its tile from a counter, and lanes past 32 swap places in it.
// verify --groups 3
// right at 1..32
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
layout(binding = 2) buffer Counter { uint tickets; };
shared uint tile;

void main() {
    if (INDEX == 0) tile = atomicAdd(tickets, 1);
    barrier();
    outputs[tile * 128 + (INDEX ^ LANE / 32 % 2)] = inputs[ID]; // differs at 64..128: outputs[32] is
}
