#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#include "common.glsl"

// Each workgroup adds up its inputs, and its first subgroup then waits for the sums of all earlier workgroups.
shared uint ticket, own, before;
#define STATE(tile) outputs[1000u + (tile)]

void main() {
    if (INDEX == 0u) ticket = atomicAdd(outputs[999], 1u), own = 0u;
    barrier();
    const uint tile = ticket, sum = subgroupAdd(inputs[tile * INVOCATIONS + INDEX] % 256u);
    if (subgroupElect()) atomicAdd(own, sum);
    barrier();
    if (gl_SubgroupID == 0u) {
        if (LANE == 0u) atomicStore(STATE(tile), own + 1u, gl_ScopeDevice, 0, 0);
        uint earlier = 0u;
        for (uint first = 0u; first < tile; first += SIZE) {
            uint state = 1u;
            do {
                if (first + LANE < tile) state = atomicLoad(STATE(first + LANE), gl_ScopeDevice, 0, 0);
            } while (subgroupAny(state == 0u));
            earlier += subgroupAdd(state - 1u);
        }
        if (LANE == 0u) before = earlier;
    }
    barrier();
    outputs[tile * INVOCATIONS + INDEX] = before + sum;
}
