#version 460
// The softmax of rows of 2,048 floats, which keeps its exponentials in the output.
#extension GL_GOOGLE_include_directive : require
#include "../../tests/simulator/prelude.glsl"

KERNEL(128, float, float)
#include "workgroup_sum.glsl"
shared float greatest[128];

void main() {
    const uint row = gl_WorkGroupID.x * 2048;
    float most = -1e30;
    for (uint i = INDEX; i < 2048; i += 128) most = max(most, inputs[row + i]);
    most = subgroupMax(most);
    if (subgroupElect()) greatest[gl_SubgroupID] = most;
    barrier();
    for (uint i = 0; i < gl_NumSubgroups; ++i) most = max(most, greatest[i]);
    float sum = 0;
    for (uint i = INDEX; i < 2048; i += 128) {
        const float power = exp(inputs[row + i] - most);
        outputs[row + i] = power;
        sum += power;
    }
    const float scale = 1 / workgroupSum(sum);
    for (uint i = INDEX; i < 2048; i += 128) outputs[row + i] *= scale;
}
