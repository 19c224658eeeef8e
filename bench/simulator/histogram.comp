#version 460
// Counts the bytes of 4,096 words in shared memory, and adds the counts to the output.
#extension GL_GOOGLE_include_directive : require
#include "../../tests/simulator/prelude.glsl"

KERNEL(256, uint, uint)
shared uint counts[256];

void main() {
    counts[INDEX] = 0;
    barrier();
    for (uint i = INDEX; i < 4096; i += 256) atomicAdd(counts[inputs[gl_WorkGroupID.x * 4096 + i] & 255], 1);
    barrier();
    atomicAdd(outputs[INDEX], counts[INDEX]);
}
