#version 460
#extension GL_GOOGLE_include_directive : require
// Runs of equal keys are added up by a scan of five steps.
// verify --full
// right at 1..32
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    const uint slot = gl_WorkGroupID.x * 128 + gl_SubgroupID * gl_SubgroupSize + LANE;
    const uint key = inputs[slot];
    const bool startsRun = LANE == 0 || inputs[slot - 1] != key;
    const uint start = subgroupInclusiveMax(startsRun ? LANE : 0);
    uint length = 1;
    for (uint delta = 1; delta < (MENDED ? gl_SubgroupSize : min(gl_SubgroupSize, 32)); delta *= 2) {
        const uint below = subgroupShuffleUp(length, delta);
        if (LANE >= start + delta) length += below;
    }
    if (LANE == gl_SubgroupSize - 1 || inputs[slot + 1] != key) atomicAdd(outputs[key], length);
}
