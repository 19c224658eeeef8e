#pragma once

#include "support/scalar.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tools::verifier {

/// One scalar of made-up data.
struct Slot {
    std::uint64_t index = 0;     ///< Its place in its array.
    std::uint64_t noise = 0;     ///< Random bits.
    std::uint64_t workgroup = 1; ///< The invocations of one.
    bool forHalves = false;      ///< The shader uses half floats, which large values would overflow at some sizes only.
    bool withInfinities =
        false; ///< The shader reckons with them. Any other need not cope with the NaNs that they breed.
};

/// A way to make up data. Each value is a function of its slot alone, so a buffer keeps its values as it grows.
struct Fill {
    enum class Nature : std::uint8_t {
        eOrdinary,
        /// Its integers have no order or range, so a shader that takes them within bounds assumes nothing of them.
        eArbitrary,
        /// Its floats are so large that rounding may tip a comparison even when it is accounted for.
        eLarge,
        /// Its floats tie, cancel or are infinite, so a right shader may tip a comparison or get a NaN at one size
        /// only.
        eDelicate,
    };

    std::string name;
    Nature nature = Nature::eOrdinary;
    std::uint64_t (*integer)(Slot) = nullptr;
    double (*real)(Slot) = nullptr;
    bool startsHigh = false; ///< What atomics work on starts high and not at zero, as a minimum needs.
    double constant = 0;     ///< Most of the values, if there are no functions.

    [[nodiscard]] std::uint64_t bitsAt(Slot slot, ScalarType type) const;
};

/// In the order in which they are tried.
const std::vector<Fill>& standardFills();

/// Long runs of `value`, with its neighbours between them.
Fill constantFill(double value);

/// By its name, which for constantFill() is the number.
std::optional<Fill> findFill(std::string_view name);

/// Mixes bits, so that numbers in a row give unrelated ones.
std::uint64_t scramble(std::uint64_t bits);

} // namespace tools::verifier
