// A scan with decoupled look-back, whose totals are plain data behind atomic flags.
// verify --groups 6 --full
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
KERNEL(128, uint, uint)
struct Tile { uint flag, own, inclusive; };
layout(binding = 2) devicecoherent buffer State { uint tickets; Tile tiles[]; };
shared uint tile, before, totals[128];

void publish(uint flag) {
    atomicStore(tiles[tile].flag, flag, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}

void main() {
    const uint slot = gl_SubgroupID * gl_SubgroupSize + LANE;
    if (slot == 0) tile = atomicAdd(tickets, 1);
    barrier();
    uint sum = subgroupInclusiveAdd(inputs[tile * 128 + slot]);
    if (LANE == gl_SubgroupSize - 1) totals[gl_SubgroupID] = sum;
    barrier();
    for (uint i = 0; i < gl_SubgroupID; ++i) sum += totals[i];
    if (slot == 127) {
        tiles[tile].own = sum;
        publish(1);
        before = 0;
        for (uint other = tile; other > 0;) {
            const uint flag = atomicLoad(tiles[other - 1].flag, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
            if (flag == 1) before += tiles[--other].own;
            if (flag != 2) continue;
            before += tiles[other - 1].inclusive;
            break;
        }
        tiles[tile].inclusive = before + sum;
        publish(2);
    }
    barrier();
    outputs[tile * 128 + slot] = before + sum;
}
