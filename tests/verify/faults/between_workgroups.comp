// A workgroup takes the total of the one before it, with no flag to say that it is there.
// verify --groups 3
// right at none
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)

void main() {
    if (INDEX != 0) return;
    const uint before = outputs[gl_WorkGroupID.x]; // race at 1..128: which another workgroup wrote
    outputs[gl_WorkGroupID.x + 1] = before + inputs[ID];
}
