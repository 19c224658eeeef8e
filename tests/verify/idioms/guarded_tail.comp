// Reads run past the end of the buffer and are thrown away, and the last subgroup is partial.
// verify --groups 3 --buffer 0=random:1000 --push count=250
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(100, uint, uint)
layout(push_constant) uniform Length { uint count; };

void main() {
    const uint value = inputs[ID];
    const uint sum = subgroupAdd(mix(0, value, ID < count));
    if (subgroupElect()) atomicAdd(outputs[0], sum);
    if (ID >= count) return;
    outputs[1 + ID] = value;
}
