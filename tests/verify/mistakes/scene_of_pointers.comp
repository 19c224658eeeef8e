#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
// The data and the counter are behind addresses in a struct that is behind an address.
// right at 1..32
#include "../../simulator/prelude.glsl"

layout(local_size_x = 128) in;
layout(buffer_reference) buffer Floats { float at[]; };
layout(buffer_reference) buffer List { uint count, ids[]; };
layout(buffer_reference) buffer Scene { Floats depths; List visible; uint objects; };
layout(push_constant) uniform Push { Scene scene; };

void main() {
    const bool keep = ID < scene.objects && scene.depths.at[ID] > 0;
    const uvec4 ballot = subgroupBallot(keep);
    uint first = 0;
    if (subgroupElect()) first = atomicAdd(scene.visible.count, MENDED ? subgroupBallotBitCount(ballot) : bitCount(ballot.x));
    first = subgroupBroadcastFirst(first);
    if (keep) scene.visible.ids[first + subgroupBallotExclusiveBitCount(ballot)] = ID;
}
