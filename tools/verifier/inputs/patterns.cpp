#include "verifier/inputs/patterns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace tools::verifier {
namespace {

double lowest(Position at) { return at.withInfinities ? -std::numeric_limits<double>::infinity() : -3; }

double unit(Position at) { return static_cast<double>(at.noise >> 11) * 0x1p-53; }
double signedUnit(Position at) { return 2 * unit(at) - 1; }
double positive(Position at) { return 0.0625 + 0.9375 * unit(at); }
double nearOne(Position at) { return 1 + signedUnit(at) / 16; }
double ramp(Position at, std::uint64_t index) {
    return static_cast<double>(1 + index % 4096) * (at.forHalves ? 0x1p-9 : 16);
}
/// Returns a small value, except at index `place` of each workgroup. The value there overflows exp(), but not a sum.
double spiked(Position at, std::uint64_t place) {
    if (at.index % at.workgroup != place % at.workgroup) return positive(at);
    return at.forHalves ? 16 : 1000;
}
bool isRare(Position at) { return at.noise >> 60 == 0; }

/// Returns random bits that are finite when read as floats or half floats, since shaders may unpack integers to those.
std::uint64_t arbitrary(Position at) {
    std::uint64_t bits = at.noise;
    for (unsigned shift = 10; shift < 64; shift += 16) {
        if (at.forHalves) bits &= ~(std::uint64_t{16} << shift);
        else if ((bits >> shift & 31) == 31) bits ^= std::uint64_t{1} << shift;
    }
    return bits;
}

/// Returns the start of a sparse matrix row. Rows are empty, short, about a subgroup long, or longer than any subgroup.
std::uint64_t rowStart(Position at) {
    const std::uint64_t index = at.index % 4096;
    const std::uint64_t start = index / 4 * 224;
    if (index % 4 == 1) return start + 130 + at.noise % 30;
    return index % 4 == 0 ? start : start + 200 + scramble(index / 4) % 24;
}

/// Returns one element of a permutation that shuffles the invocation indices within each workgroup.
std::uint64_t permuted(Position at) {
    constexpr std::uint64_t primeAboveAnyWorkgroup = 7919;
    return at.index / at.workgroup * at.workgroup + (at.index * primeAboveAnyWorkgroup + 5) % at.workgroup;
}

/// Returns one element of a sorted list of keys, in which runs of equal keys are 1, 6, 45 and 151 long.
std::uint64_t sortedKey(Position at) {
    const std::uint64_t rest = at.index % 203;
    return at.index / 203 * 4 + (rest >= 1 ? 1 : 0) + (rest >= 7 ? 1 : 0) + (rest >= 52 ? 1 : 0);
}

std::uint64_t sparse(Position at) { return isRare(at) ? std::uint64_t{1} << at.noise % 32 : 0; }

std::uint64_t twoHalves(Position at) {
    return floatBits(positive(at), 2) | floatBits(positive({0, scramble(at.noise)}), 2) << 16;
}

} // namespace

std::uint64_t scramble(std::uint64_t bits) {
    // The finalizer of SplitMix64.
    bits += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

std::uint64_t Pattern::bitsAt(Position at, ScalarType type) const {
    if (integer != nullptr && (holdsValue == nullptr || !holdsValue(at)))
        return type.kind == ScalarType::Kind::eFloat ? floatBits(real(at), type.bytes) : integer(at);
    // A pattern that is just a number N gives N to even-numbered workgroups, and N-1, N or N+1 at random to odd ones.
    const bool isMixed = integer == nullptr && at.index / at.workgroup % 2 == 1;
    return bitsOf(value + (isMixed ? static_cast<double>(at.noise % 3) - 1 : 0), type);
}

std::uint64_t bitsOf(double number, ScalarType type) {
    const bool isFloat = type.kind == ScalarType::Kind::eFloat;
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
        {"sparse", sparse, [](Position at) { return isRare(at) ? static_cast<double>(1 + at.noise % 4) : 0; }},
        {"rising", sortedKey, [](Position at) { return ramp(at, at.index); }},
        {"small", [](Position at) { return at.noise % 16; }, [](Position at) { return positive(at) / 16; }},
        {"equal", [](Position at) { return 2 * at.workgroup + 37; }, [](Position) { return 0.5; }},
        {"permutation", permuted, nearOne},
        {"falling", [](Position at) { return 4095 - at.index % 4096; },
         [](Position at) { return ramp(at, ~at.index); }},
        {"negative", [](Position at) { return ~sparse(at); }, [](Position at) { return -positive(at); }},
        // The integers of "last-peak" and "inner-peak" are finite when read as a float or as two half floats.
        {"last-peak", [](Position at) { return floatBits(positive(at), 4) & ~Integer{0x4000}; },
         [](Position at) { return spiked(at, at.workgroup - 1); }},
        {"infinite", [](Position) { return ~Integer{}; }, lowest},
        {"binary", [](Position at) { return at.noise % 2; },
         [](Position at) { return static_cast<double>(at.noise % 2); }},
        {"wide", [](Position at) { return (arbitrary(at) & UINT32_MAX) >> (at.noise >> 59); },
         [](Position at) {
             return std::ldexp(signedUnit(at), static_cast<int>(at.noise % (at.forHalves ? 12 : 21)) - 10);
         }},
        {"medium", [](Position at) { return at.noise % (3 * at.workgroup); },
         [](Position at) { return (at.forHalves ? 2 : 256) * unit(at); }},
        {"masked", [](Position at) { return at.index / at.workgroup % 2 == 0 ? at.noise % 256 : 0; },
         [](Position at) { return at.index / at.workgroup % 2 == 0 ? signedUnit(at) : lowest(at); }},
        {"inner-peak", twoHalves, [](Position at) { return spiked(at, at.workgroup * 5 / 8 + 1); }},
        {"sorted", [](Position at) { return 3 * at.index; },
         [](Position at) { return static_cast<double>(at.index) / 256; }},
        {"ones", [](Position) { return Integer{1}; }, [](Position) { return 1.0; }},
        {"zeros", [](Position) { return Integer{}; }, [](Position) { return 0.0; }},
        {"high-rising", [](Position at) { return 1 + at.index % 4096; },
         [](Position at) { return ramp(at, at.index) / 16; }},
        {"high-falling", [](Position at) { return 4096 - at.index % 4096; },
         [](Position at) { return ramp(at, ~at.index) / 16; }},
        {"high-dense", [](Position at) { return ~sparse(at); }, positive},
    });
    return patterns;
}

std::optional<Pattern> patternOf(std::string_view fill) {
    constexpr auto evenAndSmall = [](Position at) { return 2 + at.noise % 7 * 2; };
    static constexpr auto placements = std::to_array<Pattern>({
        {"all:", evenAndSmall, positive, [](Position) { return true; }},
        {"first:", evenAndSmall, positive, [](Position at) { return at.index % at.workgroup < at.workgroup / 2; }},
        {"last:", evenAndSmall, positive, [](Position at) { return at.index % at.workgroup >= at.workgroup / 2; }},
        {"rare:", evenAndSmall, positive, [](Position at) { return (at.index + 1) % at.workgroup == 0; }},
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
