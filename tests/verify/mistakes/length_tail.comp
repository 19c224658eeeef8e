#version 460
#extension GL_GOOGLE_include_directive : require
// Lanes past the end of the buffer leave before the shuffles.
// verify --full
// right at 1..1
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)

void main() {
    if (!MENDED && ID >= inputs.length()) return;
    uint sum = ID < inputs.length() ? inputs[ID] : 0;
    for (uint apart = gl_SubgroupSize / 2; apart > 0; apart /= 2) sum += subgroupShuffleXor(sum, apart);
    if (subgroupElect()) atomicAdd(outputs[0], sum);
}
