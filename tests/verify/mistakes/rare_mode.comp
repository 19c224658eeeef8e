#version 460
#extension GL_GOOGLE_include_directive : require
// Only one mode of several has the mistake.
// right at 1..32
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
layout(push_constant) uniform Push { uint count, mode; };

void main() {
    const uint value = ID < count ? inputs[ID] : 0;
    uint total;
    switch (mode) {
    case 2: total = subgroupAdd(value & 255); break;
    case 5: total = subgroupAdd(MENDED || LANE < 32 ? value >> 8 : 0); break;
    default: total = subgroupAdd(value);
    }
    if (subgroupElect()) atomicAdd(outputs[0], total);
}
