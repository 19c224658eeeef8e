#version 460
#extension GL_GOOGLE_include_directive : require
#include "lanes.glsl"

// A Walsh-Hadamard transform across the lanes, as a butterfly of shuffles.
void main() {
    for (uint i = 0u; i < 16u; ++i) {
        const uint at = AT(i);
        float value = floats[at];
        [[unroll]] for (uint mask = 1u; mask < SIZE; mask *= 2u)
            value = swapWith(value, mask) + ((LANE & mask) == 0u ? value : -value);
        results[at] = abs(value);
    }
}
