#pragma once

#include "../bits.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace vksg::sim {

inline constexpr std::uint32_t maxLanes = 128;

struct LaneMask {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    static constexpr LaneMask below(std::uint32_t count) {
        const auto half = [](std::uint32_t n) { return n >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << n) - 1; };
        return {half(count), half(std::max(count, 64U) - 64)};
    }
    /// The mask in which bit 0 of `bits` stands for lane `first`. The bits must not straddle lane 64.
    static constexpr LaneMask at(std::uint32_t first, std::uint64_t bits) {
        return first < 64 ? LaneMask{bits << first, 0} : LaneMask{0, bits << first % 64};
    }
    static constexpr LaneMask only(std::uint32_t lane) { return at(lane, 1); }

    /// The mask's bits from lane `first` up to the next multiple of 64 lanes, with `first` in bit 0.
    [[nodiscard]] constexpr std::uint64_t from(std::uint32_t first) const {
        return (first < 64 ? low : high) >> first % 64;
    }
    [[nodiscard]] constexpr bool has(std::uint32_t lane) const { return lane < maxLanes && (from(lane) & 1) != 0; }
    [[nodiscard]] constexpr bool any() const { return (low | high) != 0; }
    [[nodiscard]] constexpr std::uint32_t count() const {
        return static_cast<std::uint32_t>(countBits(low) + (high != 0 ? countBits(high) : 0));
    }
    // first() and last() require a mask that is not empty.
    [[nodiscard]] constexpr std::uint32_t first() const {
        return static_cast<std::uint32_t>(low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high));
    }
    [[nodiscard]] constexpr std::uint32_t last() const {
        return static_cast<std::uint32_t>(high != 0 ? 127 - std::countl_zero(high) : 63 - std::countl_zero(low));
    }

    [[gnu::always_inline]] void forEach(auto visit) const {
        std::uint64_t bits = low;
        const std::uint64_t rest = high;
        for (std::uint32_t start = 0; start < (rest != 0 ? maxLanes : 64); start += 64, bits = rest)
            for (; bits != 0; bits &= bits - 1) visit(start + static_cast<std::uint32_t>(std::countr_zero(bits)));
    }

    /// Returns the lanes of this mask for which `test` holds. It tests them in ascending order.
    [[nodiscard]] LaneMask where(auto test) const {
        LaneMask found;
        forEach([&](std::uint32_t lane) { found |= test(lane) ? only(lane) : LaneMask{}; });
        return found;
    }

    constexpr LaneMask operator~() const { return {~low, ~high}; }
    constexpr LaneMask operator&(LaneMask other) const { return {low & other.low, high & other.high}; }
    constexpr LaneMask operator|(LaneMask other) const { return {low | other.low, high | other.high}; }
    constexpr LaneMask& operator&=(LaneMask other) { return *this = *this & other; }
    constexpr LaneMask& operator|=(LaneMask other) { return *this = *this | other; }
    constexpr bool operator==(const LaneMask&) const = default;
};

} // namespace vksg::sim
