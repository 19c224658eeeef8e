// A cluster of 16 needs as many lanes.
// right at 16..128
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    outputs[ID] = subgroupClusteredAdd(inputs[0], 16); // cluster at 1..8: a cluster of 16 lanes
}
