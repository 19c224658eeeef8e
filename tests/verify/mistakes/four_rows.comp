#version 460
#extension GL_GOOGLE_include_directive : require
// A workgroup is taken to have four subgroups, one for each row.
// verify --full
// right at 32..32
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    for (uint own = gl_SubgroupID; own < (MENDED ? 4 : gl_SubgroupID + 1); own += gl_NumSubgroups) {
        const uint row = gl_WorkGroupID.x * 4 + own;
        uint sum = 0;
        for (uint i = LANE; i < 96; i += gl_SubgroupSize) sum += inputs[row * 96 + i];
        sum = subgroupAdd(sum);
        if (subgroupElect()) outputs[row] = sum;
    }
}
