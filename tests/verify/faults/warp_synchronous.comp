// The last rounds of a tree sum have no barriers, as in old CUDA kernels.
// right at 32..128
#version 460
#extension GL_GOOGLE_include_directive : require
// verify --groups 1
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)
shared uint sums[64];

void main() {
    sums[INDEX] = inputs[ID];
    barrier();
    for (uint stride = 32; stride > 0; stride /= 2) {
        const uint other = INDEX < stride ? sums[INDEX + stride] : 0;
        if (INDEX < stride) sums[INDEX] += other; // race at 1..16: with no barrier between
        subgroupBarrier();
    }
    if (INDEX == 0) outputs[0] = sums[0];
}
