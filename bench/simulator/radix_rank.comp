#version 460
// A pass of a radix sort: each key's rank among the 2,048 of its workgroup that have the same digit, by ballots.
#extension GL_GOOGLE_include_directive : require
#include "../../tests/simulator/prelude.glsl"

KERNEL(128, uint, float)
shared uint counts[16][256];

void main() {
    for (uint i = INDEX; i < 256 * gl_NumSubgroups; i += 128) counts[i / 256][i % 256] = 0;
    barrier();
    const uint first = gl_WorkGroupID.x * 2048 + gl_SubgroupID * gl_SubgroupSize * 16 + LANE;
    uint digits[16], ranks[16];
    for (uint i = 0; i < 16; ++i) {
        const uint digit = inputs[first + i * gl_SubgroupSize] & 255;
        uvec4 peers = subgroupBallot(true);
        for (uint bit = 0; bit < 8; ++bit) {
            const bool isSet = (digit >> bit & 1) != 0;
            const uvec4 ballot = subgroupBallot(isSet);
            peers &= isSet ? ballot : ~ballot;
        }
        const uint before = subgroupBallotExclusiveBitCount(peers), seen = counts[gl_SubgroupID][digit];
        subgroupBarrier();
        if (before == 0) counts[gl_SubgroupID][digit] = seen + subgroupBallotBitCount(peers);
        subgroupBarrier();
        digits[i] = digit;
        ranks[i] = seen + before;
    }
    barrier();
    for (uint digit = INDEX; digit < 256; digit += 128) {
        uint sum = 0;
        for (uint i = 0; i < gl_NumSubgroups; ++i) {
            const uint count = counts[i][digit];
            counts[i][digit] = sum;
            sum += count;
        }
    }
    barrier();
    for (uint i = 0; i < 16; ++i) outputs[first + i * gl_SubgroupSize] = counts[gl_SubgroupID][digits[i]] + ranks[i];
}
