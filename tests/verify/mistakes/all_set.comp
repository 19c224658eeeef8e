#version 460
#extension GL_GOOGLE_include_directive : require
// An AND of masks, which random bits make zero whatever is dropped.
// right at 16..128
#include "../../simulator/prelude.glsl"

KERNEL(256, uint, uint)
shared uint partials[256];

void main() {
    const uint all = subgroupAnd(inputs[ID]);
    if (subgroupElect()) partials[gl_SubgroupID] = all;
    barrier();
    uint total = ~0u;
    for (uint i = 0; i < (MENDED ? gl_NumSubgroups : min(gl_NumSubgroups, 16)); ++i) total &= partials[i];
    if (INDEX == 0) outputs[gl_WorkGroupID.x] = total;
}
