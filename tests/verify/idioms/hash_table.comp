// Keys that collide are placed in the order in which they come.
#version 460
#extension GL_GOOGLE_include_directive : require
// verify --groups 1
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
layout(binding = 2) buffer Values { uint values[]; };

void main() {
    for (uint id = 2 * ID; id < 2 * ID + 2; ++id) {
        const uint key = inputs[id] | 1;
        uint slot = key % 331;
        while (atomicCompSwap(outputs[slot], 0, key) != 0) slot = (slot + 1) % 331;
        values[slot] = id;
    }
}
