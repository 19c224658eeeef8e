#pragma once

#include <cstdint>

namespace vksg::sim {

constexpr std::uint64_t ones(unsigned width) { return ~std::uint64_t{0} >> (64 - width); }

constexpr std::int64_t signExtend(std::uint64_t bits, unsigned width) {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

/// Counts the set bits. Unlike std::popcount, this can be vectorized, and needs no library call on an old CPU.
template <class Word>
constexpr Word countBits(Word bits) {
    constexpr Word all = ~Word{0};
    bits -= bits >> 1 & all / 3;
    bits = (bits & all / 5) + (bits >> 2 & all / 5);
    return ((bits + (bits >> 4)) & all / 17) * (all / 255) >> (8 * sizeof(Word) - 8);
}

} // namespace vksg::sim
