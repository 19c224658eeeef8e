// The host made room for the sums of subgroups of 16 or more.
// verify --buffer 1=zero:32
// right at 16..128
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    if (subgroupElect()) outputs[gl_SubgroupID] = 0; // out-of-bounds at 1..8: outputs[8], past the end
}
