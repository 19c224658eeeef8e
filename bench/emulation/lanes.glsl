// The kernels' subgroup operations. With FALLBACK, each is instead what a careful author writes for a GPU that lacks the
// size: a tree, a doubling scan or an exchange in shared memory, with as few barriers as that allows.
#ifndef FALLBACK
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#endif
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint SIZE = 32;
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 0) readonly buffer Floats { float floats[]; };
layout(binding = 1) buffer Results { float results[]; };

// The words are floats from 0 to 1. Each invocation has 16, at the same addresses for every size. The addresses wrap
// around at WORDS, which decides whether a kernel waits for memory or runs from the cache.
layout(constant_id = 1) const uint WORDS = 1u << 24;
#define AT(item) (((gl_WorkGroupID.x * 16u + (item)) * 256u + INDEX) % WORDS)
#define ID gl_GlobalInvocationID.x
#define INDEX gl_LocalInvocationIndex
#define GROUP (ID / SIZE)

#ifndef FALLBACK
#define LANE gl_SubgroupInvocationID
#define sumOf subgroupAdd
#define maxOf subgroupMax
#define sumBefore subgroupExclusiveAdd
#define ballotOf(predicate) subgroupBallot(predicate)
#define countOf subgroupBallotBitCount
#define countBefore subgroupBallotExclusiveBitCount
#define firstOf subgroupBallotFindLSB
#define takeFrom subgroupShuffle
#define swapWith subgroupShuffleXor
#else
#define LANE (INDEX % SIZE)
shared uint slots[2][256];
shared uint votes[3][8];
uint side = 0u, ballots = 0u;

uint takeFrom(uint value, uint lane) {
    side ^= 1u;
    slots[side][INDEX] = value;
    barrier();
    return slots[side][INDEX - LANE + lane];
}
float takeFrom(float value, uint lane) { return uintBitsToFloat(takeFrom(floatBitsToUint(value), lane)); }
#define swapWith(value, mask) takeFrom(value, LANE ^ (mask))

#define TREE(name, combined) \
    float name(float a) { \
        side ^= 1u; \
        slots[side][INDEX] = floatBitsToUint(a); \
        barrier(); \
        [[unroll]] for (uint step = SIZE / 2u; step > 0u; step /= 2u) { \
            if (LANE < step) { \
                const float b = uintBitsToFloat(slots[side][INDEX + step]); \
                slots[side][INDEX] = floatBitsToUint(a = combined); \
            } \
            barrier(); \
        } \
        return uintBitsToFloat(slots[side][INDEX - LANE]); \
    }
TREE(sumOf, a + b)
TREE(maxOf, max(a, b))

uint sumBefore(uint value) {
    uint sum = value;
    [[unroll]] for (uint step = 1u; step < SIZE; step *= 2u) {
        const uint earlier = takeFrom(sum, (LANE - step) % SIZE);
        if (LANE >= step) sum += earlier;
    }
    return sum - value;
}

// Three sets of words take turns, so that each ballot also clears the next one's.
uvec4 ballotOf(bool predicate) {
    if (ballots == 0u) {
        if (INDEX < 8u) votes[0][INDEX] = 0u;
        barrier();
    }
    const uint turn = ballots++ % 3u;
    if (INDEX < 8u) votes[ballots % 3u][INDEX] = 0u;
    if (predicate) atomicOr(votes[turn][INDEX / 32u], 1u << INDEX % 32u);
    barrier();
    uvec4 ballot = uvec4(0u);
    [[unroll]] for (uint word = 0u; word < SIZE / 32u; ++word) ballot[word] = votes[turn][(INDEX - LANE) / 32u + word];
    return ballot;
}
uint countOf(uvec4 ballot) { return bitCount(ballot.x) + bitCount(ballot.y) + bitCount(ballot.z) + bitCount(ballot.w); }
uint countBefore(uvec4 ballot) {
    uint count = 0u;
    [[unroll]] for (uint word = 0u; word < SIZE / 32u; ++word)
        count += bitCount(LANE / 32u > word ? ballot[word] : LANE / 32u == word ? ballot[word] & (1u << LANE % 32u) - 1u : 0u);
    return count;
}
uint firstOf(uvec4 ballot) {
    uint first = ~0u;
    [[unroll]] for (uint word = 0u; word < SIZE / 32u; ++word) first = min(first, findLSB(ballot[word]) | 32u * word);
    return first;
}
#endif
