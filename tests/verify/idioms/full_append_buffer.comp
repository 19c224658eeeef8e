// The buffer fills up, so that the order of atomics decides which values are kept.
// verify --buffer 1=zero:400
#version 460
#extension GL_GOOGLE_include_directive : require
// cannot tell: order of atomics
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
layout(binding = 2) buffer Counter { uint count; };

void main() {
    for (uint i = 0; i < 2; ++i) {
        const uint slot = atomicAdd(count, 1);
        if (slot < outputs.length()) outputs[slot] = inputs[2 * ID + i];
    }
}
