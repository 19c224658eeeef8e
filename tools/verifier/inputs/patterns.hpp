#pragma once

#include "support/scalar.hpp"

#include <span>

namespace tools::verifier {

/// The position and context of one scalar, from which a Pattern computes its value.
struct Position {
    std::uint64_t index = 0; ///< The scalar's index in its array.
    std::uint64_t noise = 0;
    std::uint64_t workgroup = 1; ///< The number of invocations in a workgroup.
    bool forHalves = false;      ///< The shader uses half floats, which large values would overflow at some sizes only.
    bool withInfinities = false; ///< The shader has an infinite constant or calls isinf(), so data may be infinite.
};

/// A way to generate buffer data. Each value depends only on its Position, so a buffer keeps its values as it grows.
struct Pattern {
    std::string_view name;
    std::uint64_t (*integer)(Position) = nullptr;
    double (*real)(Position) = nullptr;
    bool (*holdsValue)(Position) = nullptr; ///< Selects the elements that get `value` instead of a computed value.
    double value = 0;

    /// Whether memory updated by atomics starts at a large value instead of zero, as an atomic minimum needs.
    [[nodiscard]] bool startsHigh() const { return name.starts_with("high-"); }
    [[nodiscard]] std::uint64_t bitsAt(Position at, ScalarType type) const;
    /// Whether the pattern gives non-decreasing values for this type.
    [[nodiscard]] bool isSorted(ScalarType type) const;
};

/// Returns the built-in data patterns that take no number, in the order in which the search tries them.
std::span<const Pattern> standardPatterns();

/// A pattern name with this suffix asks for a buffer or an image that ends within the last workgroup.
inline constexpr std::string_view shortSuffix = ":short";

/// Parses a pattern's name, a number, or a number after all:, first:, last: or rare:. These prefixes put the number in
/// every element, in the first or second half of each workgroup's elements, or only in each workgroup's last element.
std::optional<Pattern> patternOf(std::string_view fill);

/// Converts a number to a scalar type. An integer gets the bits of a float if the number is not finite.
std::uint64_t bitsOf(double number, ScalarType type);
/// Mixes bits, so that consecutive numbers give unrelated ones.
std::uint64_t scramble(std::uint64_t bits);

} // namespace tools::verifier
