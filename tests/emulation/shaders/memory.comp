#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef MEMORY_MODEL
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
#define COHERENT subgroupcoherent
#else
#define COHERENT coherent
#endif
#extension GL_EXT_shared_memory_block : require
#include "common.glsl"

struct Pair { uint key; uint values[2]; };
layout(binding = 0) readonly buffer Pairs { Pair pairs[]; };

layout(binding = 1) COHERENT buffer Handed { uint handed[]; };

#ifdef EXPLICIT_LAYOUT
shared Block { uint total; uint exchanged[256]; };
#else
shared uint exchanged[gl_WorkGroupSize.x * gl_WorkGroupSize.y];
shared uint total;
#endif

uint sumOfWorkgroup(uint x) {
    const uint sum = subgroupAdd(x);
    if (subgroupElect()) atomicAdd(total, sum);
    barrier();
    return total;
}

Pair add(Pair pair, uint more) { return Pair(pair.key + more, pair.values); }

void main() {
    const uint x = inputs[ID];
    if (INDEX == 0u) total = 0u;
    barrier();
    // The first lane of each subgroup hands a value to the others.
    for (uint round = 0u; round <= gl_SubgroupID % 3u; ++round) {
        exchanged[INDEX] = x + round;
        handed[512u + ID] = x - round;
        subgroupBarrier();
        put(exchanged[INDEX - LANE]), put(handed[512u + ID - LANE]);
        subgroupBarrier();
    }
    // The loop's bound is in shared memory, where no analysis can see that it is uniform.
    for (uint round = sumOfWorkgroup(x) % 3u; round > 0u; --round) {
        barrier();
        exchanged[INDEX] = subgroupInclusiveAdd(x + round);
        barrier();
        put(exchanged[INVOCATIONS - 1u - INDEX]);
    }
    outputs[ID] = digest;
    // A pointer and a struct are each in use across a subgroup operation.
    if (x % 2u == 0u) outputs[ID] += add(pairs[ID / 3u], subgroupMax(x)).values[x % 4u / 2u];
    if (x % 3u == 0u) atomicAdd(outputs[ID], subgroupXor(x));
}
