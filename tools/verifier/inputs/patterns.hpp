#pragma once

#include "support/scalar.hpp"

#include <span>

namespace tools::verifier {

/// The place of one scalar of made-up data.
struct Slot {
    std::uint64_t index = 0;     ///< The index in its array.
    std::uint64_t noise = 0;     ///< Random bits.
    std::uint64_t workgroup = 1; ///< The number of invocations in a workgroup.
    bool forHalves = false;      ///< The shader uses half floats, which large values would overflow at some sizes only.
    bool withInfinities = false; ///< The shader has an infinity among its constants, so it may be given some.
};

/// A way to make up data. Each value is a function of its slot alone, so a buffer keeps its values as it grows.
struct Pattern {
    std::string_view name;
    std::uint64_t (*integer)(Slot) = nullptr;
    double (*real)(Slot) = nullptr;
    bool (*holdsValue)(Slot) = nullptr; ///< The slots that hold `value` in place of what the functions give.
    double value = 0;

    /// Whether the targets of atomics start high and not at zero, as a minimum needs.
    [[nodiscard]] bool startsHigh() const { return name.starts_with("high-"); }
    [[nodiscard]] std::uint64_t bitsAt(Slot slot, ScalarType type) const;
    /// Whether values of that type never fall from one slot to the next.
    [[nodiscard]] bool isSorted(ScalarType type) const;
};

/// The patterns that need no value, in the order in which they are tried.
std::span<const Pattern> standardPatterns();

/// A fill with this ending asks for a buffer or an image that ends within the last workgroup.
inline constexpr std::string_view shortSuffix = ":short";

/// A fill is the name of a standard pattern, a number, or a number after all:, first:, last: or rare:. These put the
/// number in every slot, in the first or the second half of each workgroup's slots, or in its last slot alone.
std::optional<Pattern> patternOf(std::string_view fill);

/// Mixes bits, so that consecutive numbers give unrelated ones.
std::uint64_t scramble(std::uint64_t bits);

} // namespace tools::verifier
