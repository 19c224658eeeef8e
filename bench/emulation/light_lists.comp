#version 460
#extension GL_GOOGLE_include_directive : require
#include "lanes.glsl"

// Lanes that share a cell shade its lights together, one cell after another. The loop diverges by its nature.
void main() {
    const uint cell = (ID + words[ID] % 8u) / 32u;
    float light = 0.0;
#ifdef FALLBACK
    for (bool isDone = false;;) {
        const uint first = firstOf(ballotOf(!isDone));
        bool isAnyLeft = false;
        [[unroll]] for (uint word = 0u; word < 8u; ++word) isAnyLeft = isAnyLeft || votes[(ballots - 1u) % 3u][word] != 0u;
        if (!isAnyLeft) break;
        const uint current = takeFrom(cell, first % SIZE);
        if (isDone || current != cell) continue;
        isDone = true;
#else
    for (bool isDone = false; !isDone;) {
        const uint current = subgroupBroadcastFirst(cell);
        if (current != cell) continue;
        isDone = true;
#endif
        for (uint i = 0u; i < 16u; ++i) {
            const float distance = floats[current * 16u + i] - floats[ID];
            light += exp(-distance * distance);
        }
    }
    results[ID] = light;
}
