#version 450
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
layout(local_size_x_id = 1, local_size_y_id = 2) in;
layout(binding = 0) readonly buffer In { uint inputs[]; };
layout(binding = 1) buffer Out { uint outputs[]; };

void main() {
    const uint id = gl_WorkGroupID.x * gl_WorkGroupSize.x * gl_WorkGroupSize.y + gl_LocalInvocationIndex;
    const uint x = inputs[id];
    outputs[id] = readInvocationARB(x, 0u) + gl_SubGroupSizeARB + gl_SubGroupInvocationARB;
    if (x % 3u == 0u) return;
    const uvec2 before = unpackUint2x32(ballotARB(x % 2u == 0u) & gl_SubGroupLtMaskARB);
    outputs[id] ^= before.x + 3u * before.y + readFirstInvocationARB(x) + 2u * uint(anyInvocationARB(x % 31u == 0u)) +
                   4u * uint(allInvocationsARB(x % 31u != 1u)) + 8u * uint(allInvocationsEqualARB(x % 31u == 2u));
}
