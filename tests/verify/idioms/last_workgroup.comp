// The workgroup that finishes last adds up the sums of all.
// verify --groups 5
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
layout(binding = 2) coherent buffer State { uint finished; uint sums[]; };
shared uint sum;
shared bool isLast;

void main() {
    if (INDEX == 0) sum = 0;
    barrier();
    const uint part = subgroupAdd(inputs[ID]);
    if (subgroupElect()) atomicAdd(sum, part);
    barrier();
    if (INDEX == 0) {
        sums[gl_WorkGroupID.x] = sum;
        memoryBarrierBuffer();
        isLast = atomicAdd(finished, 1) == gl_NumWorkGroups.x - 1;
        memoryBarrierBuffer();
    }
    barrier();
    if (isLast && INDEX < gl_NumWorkGroups.x) atomicAdd(outputs[0], sums[INDEX]);
}
