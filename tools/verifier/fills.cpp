#include "verifier/fills.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tools::verifier {
namespace {

double lowest(Slot slot) { return slot.withInfinities ? -std::numeric_limits<double>::infinity() : -3; }

/// From 0 to 1.
double unit(Slot slot) { return static_cast<double>(slot.noise >> 11) * 0x1p-53; }
double signedUnit(Slot slot) { return 2 * unit(slot) - 1; }
double positive(Slot slot) { return 0.0625 + 0.9375 * unit(slot); }
double nearOne(Slot slot) { return 1 + signedUnit(slot) / 16; }
double ramp(Slot slot, std::uint64_t index) {
    return static_cast<double>(1 + index % 4096) * (slot.forHalves ? 0x1p-9 : 16);
}
/// One value in each workgroup's share would overflow an exponential, but not a sum.
double spiked(Slot slot, std::uint64_t place) {
    if (slot.index % slot.workgroup != place % slot.workgroup) return positive(slot);
    return slot.forHalves ? 16 : 1000;
}
bool isRare(Slot slot) { return slot.noise >> 60 == 0; }

/// Shaders take integers apart into floats, and no right one need cope with a NaN. So no half of a word has an exponent
/// of all ones, which rules that out for the word too.
std::uint64_t arbitrary(Slot slot) {
    std::uint64_t bits = slot.noise;
    for (unsigned shift = 10; shift < 64; shift += 16) {
        if (slot.forHalves) bits &= ~(std::uint64_t{16} << shift);
        else if ((bits >> shift & 31) == 31) bits ^= std::uint64_t{1} << shift;
    }
    return bits;
}

/// The starts of rows that are empty, short, about as long as a subgroup, and longer than any.
std::uint64_t rowStart(Slot slot) {
    const std::uint64_t index = slot.index % 4096;
    const std::uint64_t start = index / 4 * 224;
    if (index % 4 == 1) return start + 130 + slot.noise % 30;
    return index % 4 == 0 ? start : start + 200 + scramble(index / 4) % 24;
}

/// Each workgroup's numbers are those of its own invocations, each once.
std::uint64_t permuted(Slot slot) {
    constexpr std::uint64_t primeAboveAnyWorkgroup = 7919;
    return slot.index / slot.workgroup * slot.workgroup + (slot.index * primeAboveAnyWorkgroup + 5) % slot.workgroup;
}

/// Sorted keys, in runs of 1, 6, 45 and 151.
std::uint64_t sortedKey(Slot slot) {
    const std::uint64_t rest = slot.index % 203;
    return slot.index / 203 * 4 + (rest >= 1 ? 1 : 0) + (rest >= 7 ? 1 : 0) + (rest >= 52 ? 1 : 0);
}

std::uint64_t sparse(Slot slot) { return isRare(slot) ? std::uint64_t{1} << slot.noise % 32 : 0; }

std::uint64_t twoHalves(Slot slot) {
    return floatBits(positive(slot), 2) | floatBits(positive({0, scramble(slot.noise)}), 2) << 16;
}

} // namespace

std::uint64_t scramble(std::uint64_t bits) {
    // The finalizer of SplitMix64.
    bits += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

std::uint64_t Fill::bitsAt(Slot slot, ScalarType type) const {
    const bool isFloat = type.kind == ScalarType::Kind::eFloat;
    if (integer == nullptr) {
        const bool isMixed = slot.index / slot.workgroup % 2 == 1;
        const double value = constant + (isMixed ? static_cast<double>(slot.noise % 3) - 1 : 0);
        return isFloat ? floatBits(value, type.bytes)
                       : static_cast<std::uint64_t>(static_cast<std::int64_t>(std::clamp(value, -0x1p62, 0x1p62)));
    }
    return isFloat ? floatBits(real(slot), type.bytes) : integer(slot);
}

const std::vector<Fill>& standardFills() {
    using enum Fill::Nature;
    using Integer = std::uint64_t;
    static const std::vector<Fill> fills{
        {"random", eArbitrary, arbitrary, signedUnit},
        {"ascending", eOrdinary, rowStart, positive},
        {"sparse", eDelicate, sparse, [](Slot s) { return isRare(s) ? static_cast<double>(1 + s.noise % 4) : 0; }},
        {"rising", eLarge, sortedKey, [](Slot s) { return ramp(s, s.index); }},
        {"equal", eDelicate, [](Slot s) { return 2 * s.workgroup + 37; }, [](Slot) { return 0.5; }},
        {"small", eOrdinary, [](Slot s) { return s.noise % 16; }, [](Slot s) { return positive(s) / 16; }},
        {"permutation", eOrdinary, permuted, nearOne},
        {"falling", eLarge, [](Slot s) { return 4095 - s.index % 4096; }, [](Slot s) { return ramp(s, ~s.index); }},
        {"negative", eOrdinary, [](Slot s) { return ~sparse(s); }, [](Slot s) { return -positive(s); }},
        // The integers of the two peaks are the bits of floats, and of pairs of half floats.
        {"last-peak", eOrdinary, [](Slot s) { return floatBits(positive(s), 4) & ~Integer{0x4000}; },
         [](Slot s) { return spiked(s, s.workgroup - 1); }},
        {"infinite", eDelicate, [](Slot) { return ~Integer{}; }, lowest},
        {"binary", eDelicate, [](Slot s) { return s.noise % 2; },
         [](Slot s) { return static_cast<double>(s.noise % 2); }},
        {"wide", eDelicate, [](Slot s) { return (arbitrary(s) & UINT32_MAX) >> (s.noise >> 59); },
         [](Slot s) { return std::ldexp(signedUnit(s), static_cast<int>(s.noise % (s.forHalves ? 12 : 21)) - 10); }},
        {"medium", eLarge, [](Slot s) { return s.noise % (3 * s.workgroup); },
         [](Slot s) { return (s.forHalves ? 2 : 256) * unit(s); }},
        {"masked", eDelicate, [](Slot s) { return s.index / s.workgroup % 2 == 0 ? s.noise % 256 : 0; },
         [](Slot s) { return s.index / s.workgroup % 2 == 0 ? signedUnit(s) : lowest(s); }},
        {"inner-peak", eOrdinary, twoHalves, [](Slot s) { return spiked(s, s.workgroup * 5 / 8 + 1); }},
        {"ones", eDelicate, [](Slot) { return Integer{1}; }, [](Slot) { return 1.0; }},
        {"zeros", eDelicate, [](Slot) { return Integer{}; }, [](Slot) { return 0.0; }},
        {"high-rising", eOrdinary, [](Slot s) { return 1 + s.index % 4096; },
         [](Slot s) { return ramp(s, s.index) / 16; }, true},
        {"high-falling", eOrdinary, [](Slot s) { return 4096 - s.index % 4096; },
         [](Slot s) { return ramp(s, ~s.index) / 16; }, true},
        {"high-dense", eOrdinary, [](Slot s) { return ~sparse(s); }, positive, true},
    };
    return fills;
}

Fill constantFill(double value) {
    return {.name = fmt::format("{}", value), .nature = Fill::Nature::eDelicate, .constant = value};
}

std::optional<Fill> findFill(std::string_view name) {
    const auto found = std::ranges::find(standardFills(), name, &Fill::name);
    if (found != standardFills().end()) return *found;
    const std::optional<std::uint64_t> bits = parseScalar(name, {ScalarType::Kind::eFloat, 8});
    if (!bits || std::isnan(floatValue(*bits, 8))) return std::nullopt;
    return constantFill(floatValue(*bits, 8));
}

} // namespace tools::verifier
