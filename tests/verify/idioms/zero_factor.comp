// A factor of zero discards what a shuffle brings from below lane 0.
// verify --full
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, float, uint)

void main() {
    const float own = floor(inputs[ID] * 100);
    float sum = own;
    for (uint delta = 1; delta < gl_SubgroupSize; delta *= 2) sum += float(LANE >= delta) * subgroupShuffleUp(sum, delta);
    outputs[ID] = 1 + uint(sum == subgroupInclusiveAdd(own));
}
