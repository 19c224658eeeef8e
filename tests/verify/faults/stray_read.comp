// The lanes past 32 read on into the next member, and the value is used.
// right at 1..32
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../../simulator/prelude.glsl"

KERNEL(128, uint, uint)
shared struct { uint weights[32]; uint rest[96]; } table;

void main() {
    if (INDEX < 32) table.weights[INDEX] = 3;
    else table.rest[INDEX - 32] = 3;
    barrier();
    const uint weight = table.weights[LANE]; // out-of-bounds at 64..128: table.weights[32]
    outputs[ID] = inputs[ID] * weight;
}
