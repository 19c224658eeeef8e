// The first subgroup waits at a barrier of its own.
// right at 64..128
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)

void main() {
    if (gl_SubgroupID == 0) {
        barrier(); // barrier at 1..32: some wait at another (line 15)
        outputs[ID] = inputs[ID];
    } else {
        outputs[ID] = inputs[ID];
        barrier();
    }
}
