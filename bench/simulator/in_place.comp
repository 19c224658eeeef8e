#version 460
// Adds to each number of a buffer. The build defines their type.
#extension GL_GOOGLE_include_directive : require
#include "../../tests/simulator/prelude.glsl"

layout(local_size_x = 256) in;
layout(binding = 0) buffer Numbers { NUMBER numbers[]; };

void main() { numbers[ID] += NUMBER(1); }
