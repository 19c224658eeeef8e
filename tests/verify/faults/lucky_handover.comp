// A counter is no flag: it orders the subgroups only if the first happens to come first.
// right at 64..128
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)
shared uint count, first;

void main() {
    if (INDEX == 0) count = 0;
    barrier();
    if (INDEX == 0) first = inputs[0];
    if (atomicAdd(count, 1) > 1000) return;
    subgroupBarrier();
    outputs[ID] = first; // race at 1..32: first
}
