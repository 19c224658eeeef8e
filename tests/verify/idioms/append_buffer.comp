// Each subgroup reserves room twice, so that the order of the records follows the size.
// verify --groups 4
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

struct Record { uint id; float weight; };
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer In { float inputs[]; };
layout(binding = 1) buffer Out { uint count; Record records[]; };

void main() {
    for (uint id = 2 * ID; id < 2 * ID + 2; ++id) {
        const bool keep = inputs[id] > 0;
        const uvec4 ballot = subgroupBallot(keep);
        uint first = 0;
        if (subgroupElect()) first = atomicAdd(count, subgroupBallotBitCount(ballot));
        const uint slot = subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(ballot);
        if (keep) records[slot] = Record(id, inputs[id]);
    }
}
