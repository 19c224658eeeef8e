#version 460
#extension GL_GOOGLE_include_directive : require
// An atomic minimum of lanes 0 to 31 only. A target that starts at zero would hide it.
// right at 1..32
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)

void main() {
    const uint least = subgroupMin(MENDED || LANE < 32 ? inputs[ID] : ~0u);
    if (subgroupElect()) atomicMin(outputs[0], least);
}
