#version 460
#extension GL_GOOGLE_include_directive : require
// Each invocation loops as often as its data says, and the sum keeps lanes 0 to 31.
// right at 1..32
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)

void main() {
    uint hash = ID;
    for (uint i = 0; i < inputs[ID]; ++i) hash = hash * 31 + i;
    const uint sum = subgroupAdd(MENDED || LANE < 32 ? hash : 0);
    if (subgroupElect()) atomicAdd(outputs[0], sum);
}
