// Many subgroups raise one flag, and all write one result.
// verify --groups 3
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
shared bool found;

void main() {
    if (INDEX == 0) found = false;
    barrier();
    if (subgroupAny(inputs[ID] % 16 == 0)) found = true;
    barrier();
    outputs[1 + gl_WorkGroupID.x] = uint(found);
    if (found) outputs[0] = 1;
}
