// A float total by compare-and-swap, and a maximum by the order of a float's bits.
// verify --groups 4
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, float, uint)

void main() {
    const float sum = subgroupAdd(inputs[ID]);
    const float most = subgroupMax(abs(inputs[ID]));
    if (!subgroupElect()) return;
    atomicMax(outputs[1], floatBitsToUint(most));
    uint seen = outputs[0], expected;
    do {
        expected = seen;
        seen = atomicCompSwap(outputs[0], expected, floatBitsToUint(uintBitsToFloat(expected) + sum));
    } while (seen != expected);
}
