#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

#define VOTES(x) \
    put(subgroupElect()), put(subgroupAll(x % 61u != 0u)), put(subgroupAny(x % 61u == 0u)); \
    put(subgroupAllEqual(x % 61u == 0u)), put(subgroupAllEqual(vec2(gl_SubgroupID, x % 97u == 0u))); \
    put(subgroupBroadcastFirst(x)); \
    { \
        const uvec4 ballot = subgroupBallot((x & 4u) == 0u || subgroupElect()); \
        put(ballot), put(subgroupInverseBallot(ballot)), put(subgroupBallotBitExtract(ballot, x % gl_SubgroupSize)); \
        put(subgroupBallotBitCount(ballot)), put(subgroupBallotBitCount(~ballot)); \
        put(subgroupBallotInclusiveBitCount(ballot)), put(subgroupBallotExclusiveBitCount(ballot)); \
        put(subgroupBallotFindLSB(ballot)), put(subgroupBallotFindMSB(ballot)); \
        put(subgroupBroadcast(x, subgroupBallotFindMSB(ballot))); \
    }

void main() {
    put(uvec4(gl_SubgroupSize, gl_NumSubgroups, gl_SubgroupID, LANE));
    put(gl_SubgroupEqMask), put(gl_SubgroupGeMask), put(gl_SubgroupGtMask), put(gl_SubgroupLeMask);
    put(gl_SubgroupLtMask), put(gl_SubgroupLtMask[INDEX % 4u]);
    put(uvec4(gl_LocalInvocationID, INDEX)), put(uvec4(gl_GlobalInvocationID, gl_NumWorkGroups.x));
    const uint x = inputs[ID];
    VOTES(x)
    if (x % 3u == 0u) { VOTES(x) }
    outputs[ID] = digest;
}
