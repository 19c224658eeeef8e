#pragma once

#include "bits.hpp"
#include "simulator.hpp"

/// The metadata kept beside each shader value: whether it is undefined, its taint bits and its rounding error.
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
    ePrecheck, ///< The value came from a racing read that only guards an atomic, as in `if (x > m) atomicMax(m, x)`.
};

/// Where and why a value became undefined. It converts to false for a defined value.
struct Undefined {
    std::uint32_t origin = 0; ///< The index in Program::ops of the operation that made the value undefined.
    std::uint32_t detail = 0; ///< For the message: the offending offset, index, lane number or shift amount.
    Cause cause = Cause::eNone;
    bool partial = false; ///< Whether only some bits are undefined. The member `detail` is then their mask.
    /// For a read out of bounds, which array index (counted from 1) was out of range, or 0 if it overran the buffer.
    std::uint8_t subscript = 0;
    Sources sources = 0; ///< The inputs that the offending index or offset depends on, if taint tracking is on.

    explicit operator bool() const { return cause != Cause::eNone; }
    /// Returns a copy with the same cause, in which every bit of the value counts as undefined.
    [[nodiscard]] Undefined inAllBits() const {
        return partial ? Undefined{origin, ~0U, cause, true, 0, sources} : *this;
    }
    bool operator==(const Undefined&) const = default;
};

/// One scalar of one invocation, and whether it is undefined. Unused high bits are zero, and a Boolean is one bit.
struct Cell {
    std::uint64_t bits = 0;
    Undefined undefined;
};

/// The bits of a value's taint, which says what the value depends on. They are tracked if Dispatch::traced is set.
namespace tag {
inline constexpr std::uint32_t sources = 0xFFFF;
// These taint bits say that a value, a branch or a store's address depended on the order in which atomics ran.
inline constexpr std::uint32_t orderOfValue = 1U << 16;
inline constexpr std::uint32_t orderOfBranch = 1U << 17;
inline constexpr std::uint32_t orderOfAddress = 1U << 18;
/// Marks a value whose rounding error is unbounded, as when rounding made the operand of a square root negative.
inline constexpr std::uint32_t unboundedError = 1U << 19;
inline constexpr std::uint32_t isFloat = 1U << 20; ///< Marks a value as a float, not an integer.
/// Marks a value made from the bits of rounded floats, such as two packed halves, whose rounding errors were lost.
inline constexpr std::uint32_t packsHalves = 1U << 21;

/// The taint bits that a value inherits from the addresses and the conditions that selected it.
inline constexpr std::uint32_t dependences = sources | orderOfValue | orderOfBranch;
/// The taint bits that the result of an arithmetic operation inherits from its operands.
inline constexpr std::uint32_t inherited = dependences | unboundedError;
} // namespace tag

/// The taint bits and the rounding error of a value, which are tracked when Dispatch::traced is set.
struct Trace {
    std::uint32_t tags = 0;
    float error = 0; ///< The rounding error: the result of exact arithmetic minus the computed value.
};

struct TracedValue {
    std::uint64_t bits = 0;
    Trace trace;
};

} // namespace vksg::sim
