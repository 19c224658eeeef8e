#include "verifier/inputs/patterns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace tools::verifier {
namespace {

double lowest(Slot slot) { return slot.withInfinities ? -std::numeric_limits<double>::infinity() : -3; }

double unit(Slot slot) { return static_cast<double>(slot.noise >> 11) * 0x1p-53; }
double signedUnit(Slot slot) { return 2 * unit(slot) - 1; }
double positive(Slot slot) { return 0.0625 + 0.9375 * unit(slot); }
double nearOne(Slot slot) { return 1 + signedUnit(slot) / 16; }
double ramp(Slot slot, std::uint64_t index) {
    return static_cast<double>(1 + index % 4096) * (slot.forHalves ? 0x1p-9 : 16);
}
/// Returns small values, with one per workgroup that would overflow an exponential but not a sum.
double spiked(Slot slot, std::uint64_t place) {
    if (slot.index % slot.workgroup != place % slot.workgroup) return positive(slot);
    return slot.forHalves ? 16 : 1000;
}
bool isRare(Slot slot) { return slot.noise >> 60 == 0; }

/// Returns random bits that are finite when read as floats or half floats, since shaders may unpack integers to those.
std::uint64_t arbitrary(Slot slot) {
    std::uint64_t bits = slot.noise;
    for (unsigned shift = 10; shift < 64; shift += 16) {
        if (slot.forHalves) bits &= ~(std::uint64_t{16} << shift);
        else if ((bits >> shift & 31) == 31) bits ^= std::uint64_t{1} << shift;
    }
    return bits;
}

/// Returns the start of a sparse matrix row. Rows are empty, short, about a subgroup long, or longer than any subgroup.
std::uint64_t rowStart(Slot slot) {
    const std::uint64_t index = slot.index % 4096;
    const std::uint64_t start = index / 4 * 224;
    if (index % 4 == 1) return start + 130 + slot.noise % 30;
    return index % 4 == 0 ? start : start + 200 + scramble(index / 4) % 24;
}

/// Returns one element of a permutation that shuffles the invocation indices within each workgroup.
std::uint64_t permuted(Slot slot) {
    constexpr std::uint64_t primeAboveAnyWorkgroup = 7919;
    return slot.index / slot.workgroup * slot.workgroup + (slot.index * primeAboveAnyWorkgroup + 5) % slot.workgroup;
}

/// Returns sorted keys, in which equal keys repeat 1, 6, 45 and 151 times.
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

std::uint64_t Pattern::bitsAt(Slot slot, ScalarType type) const {
    const bool isFloat = type.kind == ScalarType::Kind::eFloat;
    if (integer != nullptr && (holdsValue == nullptr || !holdsValue(slot)))
        return isFloat ? floatBits(real(slot), type.bytes) : integer(slot);
    // A pattern that is just a number gives that number to even workgroups, and the number -1, +0 or +1 to odd ones.
    const bool isMixed = integer == nullptr && slot.index / slot.workgroup % 2 == 1;
    const double number = value + (isMixed ? static_cast<double>(slot.noise % 3) - 1 : 0);
    if (isFloat || !std::isfinite(number)) return floatBits(number, isFloat ? type.bytes : 4);
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::clamp(number, -0x1p62, 0x1p62)));
}

bool Pattern::isSorted(ScalarType type) const {
    std::array<double, 256> values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::uint64_t bits = bitsAt({i, scramble(i), 64}, type);
        values.at(i) = type.kind == ScalarType::Kind::eFloat ? floatValue(bits, type.bytes) : static_cast<double>(bits);
    }
    return std::ranges::is_sorted(values);
}

std::span<const Pattern> standardPatterns() {
    using Integer = std::uint64_t;
    static constexpr auto patterns = std::to_array<Pattern>({
        {"random", arbitrary, signedUnit},
        {"ascending", rowStart, positive},
        {"sparse", sparse, [](Slot s) { return isRare(s) ? static_cast<double>(1 + s.noise % 4) : 0; }},
        {"rising", sortedKey, [](Slot s) { return ramp(s, s.index); }},
        {"small", [](Slot s) { return s.noise % 16; }, [](Slot s) { return positive(s) / 16; }},
        {"equal", [](Slot s) { return 2 * s.workgroup + 37; }, [](Slot) { return 0.5; }},
        {"permutation", permuted, nearOne},
        {"falling", [](Slot s) { return 4095 - s.index % 4096; }, [](Slot s) { return ramp(s, ~s.index); }},
        {"negative", [](Slot s) { return ~sparse(s); }, [](Slot s) { return -positive(s); }},
        // The integers of "last-peak" and "inner-peak" are finite when read as a float or as two half floats.
        {"last-peak", [](Slot s) { return floatBits(positive(s), 4) & ~Integer{0x4000}; },
         [](Slot s) { return spiked(s, s.workgroup - 1); }},
        {"infinite", [](Slot) { return ~Integer{}; }, lowest},
        {"binary", [](Slot s) { return s.noise % 2; }, [](Slot s) { return static_cast<double>(s.noise % 2); }},
        {"wide", [](Slot s) { return (arbitrary(s) & UINT32_MAX) >> (s.noise >> 59); },
         [](Slot s) { return std::ldexp(signedUnit(s), static_cast<int>(s.noise % (s.forHalves ? 12 : 21)) - 10); }},
        {"medium", [](Slot s) { return s.noise % (3 * s.workgroup); },
         [](Slot s) { return (s.forHalves ? 2 : 256) * unit(s); }},
        {"masked", [](Slot s) { return s.index / s.workgroup % 2 == 0 ? s.noise % 256 : 0; },
         [](Slot s) { return s.index / s.workgroup % 2 == 0 ? signedUnit(s) : lowest(s); }},
        {"inner-peak", twoHalves, [](Slot s) { return spiked(s, s.workgroup * 5 / 8 + 1); }},
        {"sorted", [](Slot s) { return 3 * s.index; }, [](Slot s) { return static_cast<double>(s.index) / 256; }},
        {"ones", [](Slot) { return Integer{1}; }, [](Slot) { return 1.0; }},
        {"zeros", [](Slot) { return Integer{}; }, [](Slot) { return 0.0; }},
        {"high-rising", [](Slot s) { return 1 + s.index % 4096; }, [](Slot s) { return ramp(s, s.index) / 16; }},
        {"high-falling", [](Slot s) { return 4096 - s.index % 4096; }, [](Slot s) { return ramp(s, ~s.index) / 16; }},
        {"high-dense", [](Slot s) { return ~sparse(s); }, positive},
    });
    return patterns;
}

std::optional<Pattern> patternOf(std::string_view fill) {
    constexpr auto evenAndSmall = [](Slot s) { return 2 + s.noise % 7 * 2; };
    static constexpr auto placements = std::to_array<Pattern>({
        {"all:", evenAndSmall, positive, [](Slot) { return true; }},
        {"first:", evenAndSmall, positive, [](Slot s) { return s.index % s.workgroup < s.workgroup / 2; }},
        {"last:", evenAndSmall, positive, [](Slot s) { return s.index % s.workgroup >= s.workgroup / 2; }},
        {"rare:", evenAndSmall, positive, [](Slot s) { return (s.index + 1) % s.workgroup == 0; }},
        {""},
    });
    if (fill.ends_with(shortSuffix)) fill.remove_suffix(shortSuffix.size());
    const auto standard = std::ranges::find(standardPatterns(), fill, &Pattern::name);
    if (standard != standardPatterns().end()) return *standard;
    Pattern pattern = *std::ranges::find_if(placements, [&](const Pattern& x) { return fill.starts_with(x.name); });
    const auto bits = parseScalar(fill.substr(pattern.name.size()), {ScalarType::Kind::eFloat, 8});
    if (!bits) return std::nullopt;
    pattern.value = floatValue(*bits, 8);
    return pattern;
}

} // namespace tools::verifier
