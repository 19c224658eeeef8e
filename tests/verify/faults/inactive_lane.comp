// The lane that is read has left, once a subgroup is wide enough to reach the tail.
// right at 1..32
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    if (INDEX >= 96) return;
    const uint scale = subgroupShuffle(inputs[0], gl_SubgroupSize - 1);
    outputs[ID] = scale; // undefined at 64..128: which is absent or inactive
}
