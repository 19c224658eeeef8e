#version 460
// One multiplication and one addition for each element, in place.
#extension GL_GOOGLE_include_directive : require
#include "../../tests/simulator/prelude.glsl"

KERNEL(256, float, float)

void main() { outputs[ID] = 0.5 * outputs[ID] + inputs[ID]; }
