#version 460
// A bitonic sort of 512 floats in shared memory.
#extension GL_GOOGLE_include_directive : require
#include "../../tests/simulator/prelude.glsl"

KERNEL(256, float, float)
shared float keys[512];

void main() {
    const uint first = gl_WorkGroupID.x * 512;
    keys[INDEX] = inputs[first + INDEX];
    keys[INDEX + 256] = inputs[first + INDEX + 256];
    for (uint run = 2; run <= 512; run *= 2) {
        for (uint stride = run / 2; stride > 0; stride /= 2) {
            barrier();
            const uint low = 2 * INDEX - (INDEX & (stride - 1));
            const float a = keys[low], b = keys[low + stride];
            if ((a > b) == ((low & run) == 0)) {
                keys[low] = b;
                keys[low + stride] = a;
            }
        }
    }
    barrier();
    outputs[first + INDEX] = keys[INDEX];
    outputs[first + INDEX + 256] = keys[INDEX + 256];
}
