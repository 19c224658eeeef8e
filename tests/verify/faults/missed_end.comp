// The counter steps over the value that would end the loop.
// verify --max-steps 1000000
// right at 1..32
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)

void main() {
    for (uint i = 0; i != 96; i += gl_SubgroupSize) outputs[ID] = inputs[ID]; // endless at 64..128: 1000000 steps
}
