#version 460
#extension GL_GOOGLE_include_directive : require
#include "lanes.glsl"

// The ranking step of a radix sort: eight ballots find the lanes that have the same digit.
void main() {
    for (uint i = 0u; i < 16u; ++i) {
        const uint at = AT(i), digit = words[at] >> 8 & 255u;
        uvec4 same = uvec4(~0u);
        [[unroll]] for (uint bit = 1u; bit < 256u; bit *= 2u)
            same &= ballotOf((digit & bit) != 0u) ^ uvec4((digit & bit) != 0u ? 0u : ~0u);
        results[at] = float(countBefore(same));
    }
}
