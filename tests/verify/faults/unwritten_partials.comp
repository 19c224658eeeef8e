// Eight partial sums are added up, however many were written.
// right at 1..32
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(256, uint, uint)
shared uint partials[8];

void main() {
    if (subgroupElect() && gl_SubgroupID < 8) partials[gl_SubgroupID] = inputs[0];
    barrier();
    uint total = 0;
    for (uint i = 0; i < 8; ++i) total += partials[i];
    outputs[ID] = total; // undefined at 64..128: which nothing has written
}
