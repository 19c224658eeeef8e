// The same with a check of the capacity, and with the slot stored beside the value.
// right at 1..32
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(256, uint, uvec2)
layout(binding = 2) buffer Counter { uint count; };

void main() {
    const bool keep = inputs[ID] % 3 == 0;
    const uvec4 ballot = subgroupBallot(keep);
    uint first = 0;
    if (subgroupElect()) first = atomicAdd(count, subgroupBallotBitCount(ballot));
    const uint slot = subgroupBroadcastFirst(first) + bitCount(ballot.x & gl_SubgroupLtMask.x);
    if (keep && slot < outputs.length()) outputs[slot] = uvec2(slot, inputs[ID]); // race at 64..128: writes outputs[
}
