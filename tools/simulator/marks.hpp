#pragma once

#include "bits.hpp"
#include "simulator.hpp"

/// What the checks know of a value besides its bits. Nearly every value has no marks, and then costs nothing.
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
    ePeek, ///< A race that is harmless as long as the value only decides whether to use an atomic.
};

struct Undefined {
    std::uint32_t origin = 0; ///< The operation that made the value.
    std::uint32_t detail = 0; ///< The offset, index, lane or shift that the operation was given.
    Cause cause = Cause::eNone;
    bool partial = false;       ///< Only some bits are undefined, and `detail` says which.
    std::uint8_t subscript = 0; ///< Out of bounds: which index left its array, from 1, or 0 if the memory ended first.

    explicit operator bool() const { return cause != Cause::eNone; }
    /// For a result that no longer tells which of its bits are undefined.
    [[nodiscard]] Undefined inAllBits() const { return partial ? Undefined{origin, ~0U, cause, true} : *this; }
    bool operator==(const Undefined&) const = default;
};

/// With this, two runs can tell rounding from a difference, however the terms cancel.
struct RoundingError {
    float amount = 0;         ///< What exact arithmetic would have given, less the value.
    bool ofFloat = false;     ///< The bits are a float's, and not an integer's.
    bool packsHalves = false; ///< The bits hold rounded half floats, whose own errors are no longer known.
};

struct Marks {
    Undefined undefined;
    // Only a traced run sets these.
    RoundingError rounding;
    OrderDependence order;
    Sources sources = 0;

    [[nodiscard]] bool any() const {
        return undefined || rounding.amount != 0 || rounding.ofFloat || rounding.packsHalves || order.any() ||
               sources != 0;
    }
    /// The value is computed from one with the other marks. An undefined value keeps the sources of its cause.
    void inherit(const Marks& other) {
        order.ofValue = order.ofValue || other.order.ofValue;
        order.ofBranch = order.ofBranch || other.order.ofBranch;
        if (!undefined) sources |= other.sources;
    }
    /// The marks of a value that is undefined in all its bits because this one is.
    [[nodiscard]] Marks spoiling() const { return {undefined.inAllBits(), {}, order, sources}; }
};

/// One scalar of one invocation. Bits above its width are zero, and a Boolean is one bit wide.
struct Cell {
    std::uint64_t bits = 0;
    Marks marks;
};

} // namespace vksg::sim
