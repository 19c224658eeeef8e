#pragma once

#include "../operations.hpp"
#include "lane_mask.hpp"

#include <cstring>

/// A Chunk is a SIMD vector with a word for each of eight lanes. Registers are computed one chunk at a time.
namespace vksg::sim {

inline constexpr std::uint32_t chunkLanes = 8;
using Chunk = std::uint32_t __attribute__((vector_size(4 * chunkLanes)));
using SignedChunk = std::int32_t __attribute__((vector_size(4 * chunkLanes)));

inline constexpr Chunk laneBits{1, 2, 4, 8, 16, 32, 64, 128};

struct alignas(32) LaneWords : std::array<std::uint32_t, maxLanes> {};

// A function that takes or returns a Chunk (a SIMD vector) must be inlined, since its calling convention depends on the
// instruction set.
#define VKSG_INLINE [[gnu::always_inline]] inline
#define VKSG_INLINED __attribute__((always_inline)) // Lambdas need this spelling of the attribute.

/// Reads a value from memory that need not be aligned.
template <class Value>
VKSG_INLINE Value valueAt(const void* place) {
    Value value;
    std::memcpy(&value, place, sizeof value);
    return value;
}

VKSG_INLINE Chunk loadChunk(const void* from) { return valueAt<Chunk>(from); }

VKSG_INLINE void storeChunk(void* to, Chunk chunk) { std::memcpy(to, &chunk, sizeof chunk); }

/// Repeats a word in all lanes. This is a loop, since GCC would build `Chunk{} + word` one word at a time.
VKSG_INLINE Chunk splat(std::uint32_t word) {
    alignas(Chunk) std::array<std::uint32_t, chunkLanes> words;
#pragma omp simd
    for (std::size_t i = 0; i < chunkLanes; ++i) words[i] = word;
    return loadChunk(words.data());
}

VKSG_INLINE Chunk laneNumbers(std::uint32_t first) { return Chunk{0, 1, 2, 3, 4, 5, 6, 7} + splat(first); }

/// Returns a SIMD vector that says, for each of the lanes `first` to `first + 7`, whether it is in `lanes`.
VKSG_INLINE SignedChunk isIn(LaneMask lanes, std::uint32_t first) {
    return (splat(static_cast<std::uint32_t>(lanes.from(first))) & laneBits) != 0;
}

/// Loads a scalar from each of eight byte offsets past `base`, into one SIMD vector.
template <class Scalar>
VKSG_INLINE Chunk gather(const void* base, const std::uint32_t* offsets) {
    const auto at = [&](std::size_t i) -> std::uint32_t {
        return valueAt<Scalar>(static_cast<const std::byte*>(base) + offsets[i]);
    };
    return Chunk{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
}

/// Reduces the eight words of a SIMD vector to one with `combine`, in no particular order.
VKSG_INLINE std::uint32_t across(Chunk a, auto combine) {
    const Chunk b = combine(a, Chunk{a[4], a[5], a[6], a[7], a[0], a[1], a[2], a[3]});
    const Chunk c = combine(b, Chunk{b[2], b[3], b[0], b[1], b[6], b[7], b[4], b[5]});
    return combine(c, Chunk{c[1], c[0], c[3], c[2], c[5], c[4], c[7], c[6]})[0];
}

VKSG_INLINE std::uint32_t unionOf(Chunk chunk) { return across(chunk, std::bit_or{}); }
VKSG_INLINE bool isAny(SignedChunk holds) {
    using Pairs = std::uint64_t __attribute__((vector_size(sizeof(Chunk))));
    const auto all = __builtin_bit_cast(Pairs, holds);
    const Pairs half = all | Pairs{all[2], all[3], all[0], all[1]};
    return (half[0] | half[1]) != 0;
}
VKSG_INLINE std::uint32_t leastOf(Chunk chunk) {
    return across(chunk, [](Chunk a, Chunk b) { return a < b ? a : b; });
}
VKSG_INLINE std::uint32_t greatestOf(Chunk chunk) {
    return across(chunk, [](Chunk a, Chunk b) { return a > b ? a : b; });
}

/// Returns the lanes in which a test holds. `test(i)` must return a vector of results for lanes `i` to `i + 7`.
VKSG_INLINE LaneMask lanesWhere(std::uint32_t lanes, auto test) {
    LaneMask found;
    for (std::uint32_t word = 0; word < lanes; word += 32) {
        Chunk bits{};
        Chunk weights = laneBits;
        for (std::uint32_t i = word; i < std::min(lanes, word + 32); i += chunkLanes, weights <<= chunkLanes)
            bits |= test(i) ? weights : Chunk{};
        found |= LaneMask::at(word, unionOf(bits));
    }
    return found;
}

#ifdef __x86_64__
#define VKSG_AVX2 gnu::target("avx2,fma,f16c,bmi,bmi2,popcnt")

inline bool hasAvx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

template <auto function, class... Arguments>
[[VKSG_AVX2, gnu::flatten]] void withAvx2(Arguments... arguments) {
    function(arguments...);
}
#endif

/// Gives the version of a function for the best instruction set that this CPU has. Everything that the function calls
/// is inlined into it, so its rare cases belong in functions that are marked noinline.
template <auto function>
decltype(function) fastest() {
#ifdef __x86_64__
    if (hasAvx2()) return withAvx2<function>;
#endif
    return function;
}

} // namespace vksg::sim
