// A counter is cleared with no barrier after it, and happens to hold zero already.
// right at 64..128
#version 460
#extension GL_GOOGLE_include_directive : require
// verify --groups 1
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)

void main() {
    if (INDEX == 0) outputs[0] = 0;
    subgroupBarrier();
    atomicAdd(outputs[0], inputs[ID]); // race at 1..32: outputs[0], which invocation 0
}
