// Atomics in shared memory and in a buffer, one for each set of lanes with the same key.
// verify --groups 4
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
shared uint bins[16];

void main() {
    if (INDEX < 16) bins[INDEX] = 0;
    barrier();
    const uint key = inputs[ID] % 16;
    for (bool done = false; !done;) {
        done = key == subgroupBroadcastFirst(key);
        if (done) {
            const uint peers = subgroupBallotBitCount(subgroupBallot(true));
            if (subgroupElect()) atomicAdd(bins[key], peers);
        }
    }
    barrier();
    if (INDEX < 16) atomicAdd(outputs[INDEX], bins[INDEX]);
}
