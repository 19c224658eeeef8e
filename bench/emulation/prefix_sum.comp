#version 460
#extension GL_GOOGLE_include_directive : require
#include "lanes.glsl"

// A subgroup scans its items, a lane's width at a time, and carries the total on.
void main() {
    uint carried = 0u;
    for (uint i = 0u; i < 16u; ++i) {
        const uint at = AT(i), item = words[at] & 15u;
        const uint before = carried + sumBefore(item);
        results[at] = float(before);
        carried = takeFrom(before + item, SIZE - 1u);
    }
}
