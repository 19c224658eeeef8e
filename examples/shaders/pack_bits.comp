#version 450
#extension GL_KHR_shader_subgroup_ballot : require

// Packs one bit for each number into words. A ballot is exactly one word only if a subgroup has 32 lanes.
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Numbers { uint numbers[]; };
layout(binding = 1) writeonly buffer Bits { uint isOdd[]; };

void main() {
    const uint word = gl_WorkGroupID.x * 4 + gl_SubgroupID;
    const uvec4 ballot = subgroupBallot(numbers[word * 32 + gl_SubgroupInvocationID] % 2 == 1);
    if (subgroupElect()) isOdd[word] = ballot.x;
}
