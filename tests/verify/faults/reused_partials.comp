// The second sum overwrites partial sums that a slower subgroup is still reading.
// verify --reference 64
// right at 64..128
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)
shared uint partials[64];

uint sumOf(uint x) {
    x = subgroupAdd(x);
    if (subgroupElect()) partials[gl_SubgroupID] = x; // race at 1..32: partials[
    barrier();
    uint total = 0;
    for (uint i = 0; i < gl_NumSubgroups; ++i) total += partials[i];
    subgroupBarrier();
    return total;
}

void main() { outputs[ID] = sumOf(inputs[ID] ^ sumOf(inputs[ID])); }
