#pragma once

#include <bit>
#include <cstdint>

namespace vksg::sim {

/// Why a value is undefined.
enum class Cause : std::uint32_t {
    eNone,
    eUnwritten,
    eAbsentLane,
    eLongShift,
    eDivisionByZero,
    eNoSuchElement,
    eStrayRead,
    eStrayIndex, ///< Of a pointer that an index took outside its array.
};

/// Operations are numbered in this many bits.
inline constexpr unsigned opIndexBits = 20;

/// What the checkers know of a value. It follows the value through registers and memory, and is mostly zero.
struct Shade {
    static constexpr std::uint32_t originMask = (1U << opIndexBits) - 1;
    static constexpr std::uint32_t causeMask = 7U << opIndexBits;
    static constexpr std::uint32_t partial = 1U << 23; ///< Only the bits in `detail` are undefined.
    static constexpr std::uint32_t isFloat = 1U << 24;
    static constexpr std::uint32_t fromAtomic = 1U << 25; ///< A branch on it may complete a handover.
    static constexpr std::uint32_t ordered = 1U << 26;    ///< It depends on the order of atomics.
    static constexpr std::uint32_t placed = 1U << 27; ///< In memory: its address did, or that it was written at all.
    static constexpr std::uint32_t coarse = 1U << 28; ///< It packs half floats, whose errors were rounded to fit.
    static constexpr std::uint32_t inherited = fromAtomic | ordered;

    std::uint32_t tag = 0;
    /// When undefined, the index or lane that was asked for. Otherwise a float: what exact arithmetic would have
    /// given, less the value. That is how two runs tell rounding from a difference, however the terms cancel.
    std::uint32_t detail = 0;

    static constexpr Shade undefinedBy(Cause cause, std::uint32_t op, std::uint64_t detail = 0) {
        return {op | static_cast<std::uint32_t>(cause) << opIndexBits, static_cast<std::uint32_t>(detail)};
    }
    [[nodiscard]] constexpr bool has(std::uint32_t flags) const { return (tag & flags) != 0; }
    [[nodiscard]] constexpr bool clear() const { return (tag | detail) == 0; }
    [[nodiscard]] constexpr bool undefined() const { return has(causeMask); }
    [[nodiscard]] constexpr Cause cause() const { return static_cast<Cause>((tag & causeMask) >> opIndexBits); }
    [[nodiscard]] constexpr std::uint32_t origin() const { return tag & originMask; }
    [[nodiscard]] constexpr float error() const { return undefined() ? 0 : std::bit_cast<float>(detail); }
    /// For a result that no longer tells which of its bits are undefined.
    [[nodiscard]] constexpr Shade spread() const { return has(partial) ? Shade{tag, ~0U} : *this; }
};

/// One scalar of one invocation. Bits above its width are zero, and a Boolean is one bit wide.
struct Cell {
    std::uint64_t bits = 0;
    Shade shade;
};

constexpr std::uint64_t ones(unsigned width) { return ~std::uint64_t{0} >> (64 - width); }

constexpr std::int64_t signExtend(std::uint64_t bits, unsigned width) {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

} // namespace vksg::sim
