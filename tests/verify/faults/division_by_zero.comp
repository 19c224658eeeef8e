// Subgroups in a row of 32 are counted by a division.
// right at 1..32
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    const uint perRow = 32 / gl_SubgroupSize;
    const uint row = gl_NumSubgroups / perRow % 4;
    outputs[ID] = inputs[row]; // undefined at 64..128: addresses inputs[...] with the result of a division by zero
}
