// A mask of all lanes is made by a shift that is too long at the reference size already.
// right at 1..16
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    const uint all = (1u << gl_SubgroupSize) - 1;
    if (all + 1 == 3) return; // undefined at 32..128: too long for 32 bits
    outputs[ID] = inputs[ID];
}
