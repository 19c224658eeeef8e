// Each subgroup fills the whole of one table with the same values, and then uses it for a long time.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)
shared uint squares[16];

void main() {
    if (subgroupElect()) for (uint i = 0; i < 16; ++i) squares[i] = i * i;
    subgroupBarrier();
    uint sum = inputs[ID];
    for (uint i = 0; i < 2000; ++i) sum += squares[(sum + i) % 16];
    outputs[ID] = sum;
}
