// Short distances go through shuffles, and long ones through shared memory.
// verify --full
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
shared uint keys[128];

void main() {
    const uint slot = gl_SubgroupID * gl_SubgroupSize + LANE;
    uint key = inputs[slot];
    for (uint run = 2; run <= 128; run *= 2) {
        for (uint apart = run / 2; apart > 0; apart /= 2) {
            uint other = subgroupShuffleXor(key, apart);
            if (apart >= gl_SubgroupSize) {
                keys[slot] = key;
                barrier();
                other = keys[slot ^ apart];
                barrier();
            }
            key = ((slot & run) == 0) == ((slot & apart) == 0) ? min(key, other) : max(key, other);
        }
    }
    outputs[slot] = key;
}
