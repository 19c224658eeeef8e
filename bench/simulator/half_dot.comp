#version 460
// Rows of 4,096 half floats times a vector of them, with the products added up as half floats.
#extension GL_GOOGLE_include_directive : require
#include "../../tests/simulator/prelude.glsl"

KERNEL(128, f16vec4, float)
#include "workgroup_sum.glsl"

void main() {
    f16vec4 sums = f16vec4(0);
    for (uint i = INDEX; i < 1024; i += 128) sums += inputs[(gl_WorkGroupID.x + 1) * 1024 + i] * inputs[i];
    const float sum = workgroupSum(float(sums.x + sums.y + sums.z + sums.w));
    if (INDEX == 0) outputs[gl_WorkGroupID.x] = sum;
}
