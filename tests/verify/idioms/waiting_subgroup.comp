// The first subgroup spins until the last has handed it a value.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
shared uint ready, message;

void main() {
    if (INDEX == 0) ready = 0;
    barrier();
    if (gl_SubgroupID == gl_NumSubgroups - 1 && subgroupElect()) {
        message = inputs[0];
        memoryBarrierShared();
        atomicExchange(ready, 1);
    }
    if (gl_SubgroupID == 0) while (atomicOr(ready, 0) == 0) {}
    if (gl_SubgroupID == 0 && subgroupElect()) outputs[0] = message;
}
