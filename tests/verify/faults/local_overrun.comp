// A local array has an element for each of 32 lanes.
// right at 1..32
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    uint seen[32];
    seen[LANE % 32] = inputs[ID];
    seen[LANE] = inputs[ID]; // out-of-bounds at 64..128: seen[32], though seen has 32 elements
    outputs[ID] = seen[LANE % 32];
}
