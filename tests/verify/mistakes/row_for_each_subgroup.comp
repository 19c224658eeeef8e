#version 460
#extension GL_GOOGLE_include_directive : require
// Nothing bounds the rows, so a dispatch covers as many as it has subgroups.
// verify --full
// right at 1..32
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    const uint row = gl_WorkGroupID.x * gl_NumSubgroups + gl_SubgroupID;
    uint sum = 0;
    for (uint i = LANE; i < 96; i += MENDED ? gl_SubgroupSize : min(gl_SubgroupSize, 32)) sum += inputs[row * 96 + i];
    sum = subgroupAdd(sum);
    if (subgroupElect()) outputs[row] = sum;
}
