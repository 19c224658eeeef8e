// Subgroups take rows of 32 from a queue, and lanes past 32 add the next row too.
// right at 1..32
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
shared uint next;

void main() {
    if (INDEX == 0) next = 0;
    barrier();
    while (true) {
        uint row = 0;
        if (subgroupElect()) row = atomicAdd(next, 1);
        row = subgroupBroadcastFirst(row);
        if (row >= 16) break;
        uint sum = 0;
        for (uint i = 0; i < 32; i += gl_SubgroupSize) sum += subgroupAdd(inputs[row * 32 + i + LANE]);
        if (subgroupElect()) outputs[row] = sum; // differs at 64..128: outputs[0] is
    }
}
