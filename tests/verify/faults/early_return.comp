// Subgroups past the eighth leave before a barrier.
// right at 16..128
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    outputs[ID] = inputs[ID];
    if (gl_SubgroupID >= 8) return;
    barrier(); // barrier at 1..8: of the 128 invocations
}
