#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// The floats are small integers and powers of two, so that no order of a reduction rounds.
#define EACH_SCAN(Name, value) \
    put(uint(int(subgroup##Name(value)))), put(uint(int(subgroupInclusive##Name(value)))); \
    if (SIZE >= 4u) put(uint(int(subgroupClustered##Name(value, 4u))));
#define WITH_EXCLUSIVE(Name, value) EACH_SCAN(Name, value) put(uint(int(subgroupExclusive##Name(value))));

#ifdef FEW
#define ALL(x) WITH_EXCLUSIVE(Add, x) EACH_SCAN(Min, float(x % 999u))
#else
#define ALL(x) \
    WITH_EXCLUSIVE(Add, x) WITH_EXCLUSIVE(Mul, x | 1u) WITH_EXCLUSIVE(Min, x) WITH_EXCLUSIVE(Max, int(x)) \
    WITH_EXCLUSIVE(Min, int(x)) WITH_EXCLUSIVE(Max, x) WITH_EXCLUSIVE(And, x | x << 7 | x << 3) \
    WITH_EXCLUSIVE(Or, x & x << 7 & x << 3) WITH_EXCLUSIVE(Xor, x) WITH_EXCLUSIVE(Add, float(x % 64u)) \
    WITH_EXCLUSIVE(Mul, x % 2u == 0u ? 1.0 : -1.0) EACH_SCAN(Min, float(x % 999u)) EACH_SCAN(Max, -float(x % 999u)) \
    WITH_EXCLUSIVE(And, x % 19u != 0u) WITH_EXCLUSIVE(Or, x % 19u == 0u) WITH_EXCLUSIVE(Xor, x % 2u == 0u) \
    put(floatBitsToUint(subgroupExclusiveMin(float(x % 999u)))), put(floatBitsToUint(subgroupExclusiveMax(float(x % 999u)))); \
    if (SIZE >= 16u) put(subgroupClusteredAdd(x, 16u));
#endif

void main() {
    const uint x = inputs[ID];
    ALL(x)
    if (x % 3u == 0u) { ALL(x) }
    outputs[ID] = digest;
}
