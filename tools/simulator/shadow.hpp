#pragma once

#include "bits.hpp"
#include "simulator.hpp"

/// The shadow state of a value, which is what the checks know of it besides its bits.
namespace vksg::sim {

/// Why a value is undefined.
enum class Cause : std::uint8_t {
    eNone,
    eUnwritten,
    eAbsentLane,
    eLongShift,
    eDivisionByZero,
    eNegativeRemainder,
    eNoSuchElement,
    eNotUniform,
    eOutOfBounds,
    eRace,
    ePeek, ///< A race that is harmless as long as the value only decides whether to perform an atomic.
};

/// Where and why a value became undefined. It converts to false for a defined value.
struct Undefined {
    std::uint32_t origin = 0; ///< The operation that made the value.
    std::uint32_t detail = 0; ///< The offset, index, lane or shift that the operation was given.
    Cause cause = Cause::eNone;
    bool partial = false; ///< Only some bits are undefined, and `detail` is their mask.
    /// For a read out of bounds, which index left its array, counted from 1. It is 0 if the memory ended first.
    std::uint8_t subscript = 0;
    Sources sources = 0; ///< In a traced run, the inputs that `detail` depends on.

    explicit operator bool() const { return cause != Cause::eNone; }
    /// The same cause, for a result in which every bit is undefined.
    [[nodiscard]] Undefined inAllBits() const {
        return partial ? Undefined{origin, ~0U, cause, true, 0, sources} : *this;
    }
    bool operator==(const Undefined&) const = default;
};

/// One scalar of one invocation. Bits above its width are zero, and a Boolean is one bit wide.
struct Cell {
    std::uint64_t bits = 0;
    Undefined undefined;
};

/// The taint bits that a traced run keeps for each value.
namespace tag {
inline constexpr std::uint32_t sources = 0xFFFF;
// The next three are the members of OrderDependence. Only a value in memory has `orderOfAddress`.
inline constexpr std::uint32_t orderOfValue = 1U << 16;
inline constexpr std::uint32_t orderOfBranch = 1U << 17;
inline constexpr std::uint32_t orderOfAddress = 1U << 18;
/// Rounding has led to a pole or out of a function's domain, so the rounding error has no bound.
inline constexpr std::uint32_t unboundedError = 1U << 19;
inline constexpr std::uint32_t isFloat = 1U << 20; ///< The bits, and so the rounding error, are those of a float.
/// The bits hold rounded half floats, whose own errors are no longer known.
inline constexpr std::uint32_t packsHalves = 1U << 21;

/// The tags that a value takes from the addresses and the conditions that selected it.
inline constexpr std::uint32_t dependences = sources | orderOfValue | orderOfBranch;
/// The tags that a result takes from its operands.
inline constexpr std::uint32_t inherited = dependences | unboundedError;
} // namespace tag

/// What a traced run knows of a value.
struct Trace {
    std::uint32_t tags = 0;
    float error = 0; ///< What exact arithmetic would have given, less the value.
};

struct TracedValue {
    std::uint64_t bits = 0;
    Trace trace;
};

} // namespace vksg::sim
