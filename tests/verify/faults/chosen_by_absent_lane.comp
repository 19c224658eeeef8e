// A value from beyond the subgroup decides what a variable holds, and that is stored.
// right at 8..128
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    uint result = 1;
    if (subgroupShuffleXor(inputs[0], 4) > 7) result = 2;
    outputs[ID] = result; // undefined at 1..4: which is absent
}
