// Lane 15 need not exist.
// right at 16..128
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    const uint scale = subgroupBroadcast(inputs[0], 15);
    outputs[ID] = inputs[ID] * scale; // undefined at 1..8: lane 15 (line 10), which is absent
}
