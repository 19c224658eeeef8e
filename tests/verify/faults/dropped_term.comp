// Wide subgroups lose one small term of a float sum, which is far more than rounding can explain.
// right at 1..32
#version 460
#extension GL_GOOGLE_include_directive : require
// verify --groups 1
#include "../../simulator/prelude.glsl"

KERNEL(256, float, float)
shared float partials[256];

void main() {
    const float sum = subgroupAdd(INDEX != 40 ? inputs[ID] : LANE < 32 ? 0.002 : 0.0);
    if (subgroupElect()) partials[gl_SubgroupID] = sum;
    barrier();
    float total = 0;
    for (uint i = 0; i < gl_NumSubgroups; ++i) total += partials[i];
    if (INDEX == 0) outputs[0] = total; // differs at 64..128: outputs[0] is
}
