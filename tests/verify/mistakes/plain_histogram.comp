#version 460
#extension GL_GOOGLE_include_directive : require
// Bins are counted with no atomic. Keys that never repeat would hide it.
// undecided, since only the real keys show whether any repeat
// right at none
#include "../../simulator/prelude.glsl"

KERNEL(64, uint, uint)

void main() {
    const uint bin = inputs[ID] & 255;
    if (MENDED) atomicAdd(outputs[bin], 1);
    else outputs[bin] += 1;
}
