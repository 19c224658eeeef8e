// Values are appended in shared memory, and then copied out in order.
// verify --groups 4
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
shared uint count, list[256];

void main() {
    if (INDEX == 0) count = 0;
    barrier();
    for (uint id = 2 * ID; id < 2 * ID + 2; ++id) if (inputs[id] % 4 == 0) list[atomicAdd(count, 1)] = inputs[id];
    barrier();
    for (uint i = INDEX; i < count; i += 128) outputs[gl_WorkGroupID.x * 256 + i] = list[i];
}
