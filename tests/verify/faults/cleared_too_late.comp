// No barrier lies between clearing a counter and counting.
// right at 64..128
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)
shared uint count;

void main() {
    if (INDEX == 0) count = 0;
    subgroupBarrier();
    atomicAdd(count, inputs[ID] & 1); // race at 1..32: count, which invocation 0
    barrier();
    outputs[ID] = count;
}
