#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
shared uvec2 votes[64]; // Two words hold the ballot of up to 64 lanes.
void main() {
    const uvec4 ballot = subgroupBallot(gl_LocalInvocationIndex % 3 == 0);
    if (subgroupElect()) votes[gl_SubgroupID] = ballot.xy;
}
