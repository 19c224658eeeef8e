#version 460
#extension GL_GOOGLE_include_directive : require
// Each subgroup reserves ranges twice, so every size hands them out in its own order.
// right at 1..32
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
layout(binding = 2) buffer Counter { uint used; };

void main() {
    for (uint id = 2 * ID; id < 2 * ID + 2; ++id) {
        const uint length = inputs[id] % 5, total = subgroupAdd(length);
        uint first = 0;
        if (subgroupElect()) first = atomicAdd(used, total);
        outputs[id] = subgroupBroadcastFirst(first) + subgroupExclusiveAdd(MENDED || LANE < 32 ? length : 1);
    }
}
