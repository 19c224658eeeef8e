// Subgroups share out four rows, and meet at a barrier for each that they take.
// right at 32..128
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    for (uint row = gl_SubgroupID; row < 4; row += gl_NumSubgroups) {
        barrier(); // barrier at 1..16: reach this barrier
        if (subgroupElect()) outputs[row] = inputs[row];
    }
}
