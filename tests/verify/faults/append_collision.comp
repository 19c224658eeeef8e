// An append buffer ranks lanes by the first word of a ballot, so that wide subgroups share slots. The count is right.
// right at 1..32
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(256, uint, uint)
layout(binding = 2) buffer Counter { uint count; };

void main() {
    const bool keep = inputs[ID] % 3 == 0;
    const uvec4 ballot = subgroupBallot(keep);
    uint first = 0;
    if (subgroupElect()) first = atomicAdd(count, subgroupBallotBitCount(ballot));
    first = subgroupBroadcastFirst(first);
    if (keep) outputs[first + bitCount(ballot.x & gl_SubgroupLtMask.x)] = inputs[ID]; // race at 64..128: writes outputs[
}
