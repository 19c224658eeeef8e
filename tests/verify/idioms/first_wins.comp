// Whichever invocation first finds a match reports it.
#version 460
#extension GL_GOOGLE_include_directive : require
// verify --groups 1
// cannot tell: order of atomics
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
layout(binding = 2) buffer Flag { uint taken; };

void main() {
    for (uint i = 0; i < 2; ++i) {
        const uint id = 2 * ID + i;
        if ((id == 3 || id == 40) && atomicExchange(taken, 1) == 0) outputs[0] = inputs[id];
    }
}
