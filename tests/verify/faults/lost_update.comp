// Each subgroup adds to one total without an atomic, which gives the right sum when they take turns.
// right at 64..128
#version 460
#extension GL_GOOGLE_include_directive : require
// verify --groups 1
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)

void main() {
    const uint sum = subgroupAdd(inputs[ID]);
    if (subgroupElect()) outputs[0] += sum; // race at 1..32: outputs[0]
}
