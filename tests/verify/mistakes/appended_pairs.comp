#version 460
#extension GL_GOOGLE_include_directive : require
// Records are appended twice, and wide subgroups pair an id with the value of another lane.
// verify --full
// right at 1..32
#include "../../simulator/prelude.glsl"

struct Hit { uint id; float distance; };
KERNEL(128, float, Hit)
layout(binding = 2) buffer Counter { uint count; };

void main() {
    for (uint id = 2 * ID; id < 2 * ID + 2; ++id) {
        const float distance = subgroupShuffle(inputs[id], MENDED || LANE < 32 ? LANE : LANE ^ 1);
        outputs[atomicAdd(count, 1)] = Hit(id, distance);
    }
}
