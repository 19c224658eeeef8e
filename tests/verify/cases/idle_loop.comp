#version 460
#extension GL_GOOGLE_include_directive : require
// With the default of `count`, the search has one round and always finds place 0.
#include "../../simulator/prelude.glsl"

KERNEL(32, float, uint)
layout(constant_id = 0) const uint count = 1;

void main() {
    float best = inputs[INDEX];
    uint round = 0;
    for (uint i = 1; i < count / 32; ++i) {
        if (inputs[32 * i + INDEX] > best) round = i;
        best = max(best, inputs[32 * i + INDEX]);
    }
    const uint winner = subgroupBallotFindLSB(subgroupBallot(best == subgroupMax(best)));
    if (INDEX == winner) outputs[0] = round;
}
