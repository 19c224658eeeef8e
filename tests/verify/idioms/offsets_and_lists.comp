// Each invocation reserves a list of its own length, and records where it is.
// verify --groups 2
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
layout(binding = 2) buffer Lists { uint used; uvec2 lists[]; };

void main() {
    for (uint id = 2 * ID; id < 2 * ID + 2; ++id) {
        const uint count = inputs[id] % 4, total = subgroupAdd(count);
        uint first = 0;
        if (subgroupElect()) first = atomicAdd(used, total);
        first = subgroupBroadcastFirst(first) + subgroupExclusiveAdd(count);
        lists[id] = uvec2(first, count);
        for (uint i = 0; i < count; ++i) outputs[first + i] = id;
    }
}
