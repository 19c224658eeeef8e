#version 460
#extension GL_GOOGLE_include_directive : require
// Segments are scanned in place, between offsets that must not overlap.
// verify --full
// right at 32..32
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    if (gl_SubgroupID != 0) return;
    uint carried = 0;
    const uint end = inputs[gl_WorkGroupID.x + 1];
    for (uint first = inputs[gl_WorkGroupID.x]; first < end; first += MENDED ? gl_SubgroupSize : 32) {
        const uint own = first + LANE < end ? outputs[first + LANE] : 0;
        const uint sum = carried + subgroupInclusiveAdd(own);
        if (first + LANE < end) outputs[first + LANE] = sum;
        carried += subgroupAdd(own);
    }
}
