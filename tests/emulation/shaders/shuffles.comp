#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// Older compilers lack GL_KHR_shader_subgroup_rotate.
#define ROTATE spirv_instruction(extensions = ["SPV_KHR_subgroup_rotate"], capabilities = [6026], id = 4431)
ROTATE uint rotate(uint scope, uint value, uint delta);
ROTATE uint rotateInCluster(uint scope, uint value, uint delta, uint cluster);

// Whole quads or whole subgroups are active, so that every lane that is read is.
#define QUADS(x) \
    put(subgroupQuadBroadcast(x, 2)), put(subgroupQuadSwapHorizontal(x)), put(subgroupQuadSwapVertical(x)); \
    put(subgroupQuadSwapDiagonal(x)), put(subgroupShuffleXor(x, 3u)), put(rotateInCluster(3u, x, 1u, 4u));

#define SHUFFLES(x) \
    put(subgroupShuffle(x, (x >> 8) % SIZE)), put(subgroupBroadcast(x, 0)), put(subgroupShuffleXor(x, SIZE - 1u)); \
    put(subgroupShuffle(uvec4(x, x + 1u, x * 3u, ~x), SIZE - 1u - LANE)), put(rotate(3u, x, gl_SubgroupID + 5u)); \
    for (uint step = 1u; step < SIZE; step *= 2u) { \
        const uint up = subgroupShuffleUp(x, step), down = subgroupShuffleDown(x, step); \
        put(subgroupShuffleXor(x, step)), put(LANE >= step ? up : 0u), put(LANE + step < SIZE ? down : 0u); \
    }

void main() {
    const uint x = inputs[ID];
    if (INDEX < INVOCATIONS / SIZE * SIZE && gl_SubgroupID % 3u != 1u) { SHUFFLES(x) }
    if (INVOCATIONS % SIZE == 0u) { SHUFFLES(x) }
    if (SIZE >= 4u && INVOCATIONS % 4u == 0u) {
        QUADS(x)
        if (inputs[ID / 4u] % 2u == 0u) { QUADS(x) }
    }
    outputs[ID] = digest;
}
