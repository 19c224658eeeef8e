// A cluster is used only where it fits, and a mask's long shift only where it is dropped.
// verify --full
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uvec2)

void main() {
    const uint slot = gl_SubgroupID * gl_SubgroupSize + LANE;
    uint sum = 0;
    if (gl_SubgroupSize >= 16) sum = subgroupClusteredAdd(inputs[slot], 16);
    else for (uint i = 0; i < 16; ++i) sum += inputs[slot / 16 * 16 + i];
    const uint lower = mix(~0u, (1u << LANE) - 1, LANE < 32);
    outputs[slot] = uvec2(sum, lower == gl_SubgroupLtMask.x);
}
