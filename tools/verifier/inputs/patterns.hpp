#pragma once

#include "support/scalar.hpp"

#include <span>

namespace tools::verifier {

/// Where one scalar lies in a generated buffer, and the facts about the shader that a data pattern needs to compute it.
struct Position {
    std::uint64_t index = 0; ///< The scalar's index in its array.
    std::uint64_t noise = 0;
    std::uint64_t workgroup = 1; ///< The number of invocations in a workgroup.
    bool forHalves = false;      ///< The shader uses half floats, so generated values stay small to avoid overflow.
    bool withInfinities = false; ///< The shader has an infinite constant or calls isinf(), so data may be infinite.
};

/// A way to generate buffer data. Each value depends only on its Position, so a buffer keeps its values as it grows.
struct Pattern {
    std::string_view name;
    std::uint64_t (*integer)(Position) = nullptr;
    double (*real)(Position) = nullptr;
    bool (*holdsValue)(Position) = nullptr; ///< If set, picks the elements that hold the constant `value`.
    double value = 0;

    /// Whether this data pattern starts buffers used with atomics at a large value, not zero, as atomicMin() needs.
    [[nodiscard]] bool startsHigh() const { return name.starts_with("high-"); }
    [[nodiscard]] std::uint64_t bitsAt(Position at, ScalarType type) const;
    /// Whether the pattern gives non-decreasing values for this type.
    [[nodiscard]] bool isSorted(ScalarType type) const;
};

/// Returns the named patterns for generated buffer data, such as "random", in the order that the fuzzer tries them.
std::span<const Pattern> standardPatterns();

/// This suffix on a data pattern's name makes the buffer or image too short for the last workgroup's last invocations.
inline constexpr std::string_view shortSuffix = ":short";

/// Parses a data pattern: a name, a number, or a number after all:, first:, last: or rare:. These put the number in
/// every element, in the first or second half of each workgroup's elements, or only in each workgroup's last element.
std::optional<Pattern> patternOf(std::string_view fill);

/// Returns the bits of `number` as a scalar type. For an integer type, an infinity or NaN gives its 32-bit float bits.
std::uint64_t bitsOf(double number, ScalarType type);
/// Mixes bits, so that consecutive numbers give unrelated ones.
std::uint64_t scramble(std::uint64_t bits);

} // namespace tools::verifier
