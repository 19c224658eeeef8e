// The high lanes add values from beyond the subgroup, and only lane 0 is used.
// verify --full
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    uint sum = inputs[ID];
    for (uint delta = gl_SubgroupSize / 2; delta > 0; delta /= 2) sum += subgroupShuffleDown(sum, delta);
    if (LANE == 0) atomicAdd(outputs[0], sum);
}
