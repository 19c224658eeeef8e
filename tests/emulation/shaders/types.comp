#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#include "common.glsl"

void put(i64vec2 numbers) { put(uvec4(unpack32(uint64_t(numbers.x)), unpack32(uint64_t(numbers.y)))); }

#define NUMBERS(value) \
    put(i64vec2(subgroupExclusiveAdd(value))), put(i64vec2(subgroupMin(value))); \
    put(i64vec2(subgroupInclusiveMax(value))), put(i64vec2(subgroupBroadcastFirst(value))), put(subgroupAllEqual(value));

#ifdef FEW
#define ALL(x) put(i64vec2(subgroupMin(int8_t(x)), subgroupAdd(float16_t(x % 8u)))), put(subgroupExclusiveAdd(i64vec2(x)));
#else
#define ALL(x) \
    NUMBERS(i8vec2(x, x >> 8)) NUMBERS(uint8_t(x)) NUMBERS(int16_t(x)) NUMBERS(u16vec3(x, x >> 16, x >> 8)) \
    NUMBERS(i64vec3(int64_t(int(x)) << 20, x, 1)) NUMBERS(f16vec2(x % 8u, -1)) NUMBERS(dvec4(x, -1, x % 5u, 0)) \
    put(i64vec2(subgroupMul(float16_t(x % 2u == 0u ? 1 : -1)), subgroupMul(x % 2u == 0u ? 1.0lf : -1.0lf))); \
    put(uvec4(subgroupInclusiveXor(bvec4(x % 2u, x % 3u, x % 5u, true))));
#endif

void main() {
    const uint x = inputs[ID];
    ALL(x)
    if (x % 3u == 0u) { ALL(x) }
    outputs[ID] = digest;
}
