#pragma once

#include "../operations.hpp"
#include "lane_mask.hpp"

#include <spirv/unified1/GLSL.std.450.h>

namespace vksg::sim {

/// A core opcode, or an instruction of GLSL.std.450 through glsl().
using Code = std::uint32_t;
constexpr Code glsl(std::uint32_t instruction) { return 0x10000 + instruction; }

/// How an operation can make an undefined operand harmless.
enum class Hides : std::uint8_t {
    eNever,
    eByZero,   ///< When its least and greatest values give one result, all do: x * 0. Of floats, see undefined.cpp.
    eByBit,    ///< Each bit of the result follows one bit of each operand: x & mask.
    eByShift,  ///< The same of its first operand, and eByZero of the rest.
    eBySelect, ///< Its first operand chooses one of the others.
};

/// Operands for which the result is undefined. It still has the bits that hardware is likely to give.
enum class Hazard : std::uint8_t { eNone, eShift, eField, eDivision, eSignedRemainder };

/// What exact arithmetic gives for a row of lanes. `spread` is as in Row.
struct ExactRow {
    std::uint32_t spread;
    alignas(64) std::array<double, maxLanes> values;
};

/// A function of up to three scalars. It is written once, in integers.cpp or reals.cpp, and lift.hpp makes the rest.
struct ScalarOperation {
    using Bits = std::uint64_t;

    unsigned operands = 0;
    bool takesFloats = false;
    bool givesFloat = false;
    bool givesBool = false;
    bool isSigned = false; ///< Of a conversion from an integer to a float.
    Hides hides = Hides::eNever;
    Hazard hazard = Hazard::eNone;

    /// For one lane, at any width.
    Bits (*bits)(const Arithmetic&, Bits, Bits, Bits) = nullptr;
    /// From floats to a float: the value without rounding, as far as the host can tell.
    long double (*exact)(const Arithmetic&, long double, long double, long double) = nullptr;
    /// For a float result: applies the function in double precision to a row's operands plus their rounding errors.
    void (*exactRow)(const Subgroup*, const Op*, ExactRow*) = nullptr;
    /// For a row of lanes, where all widths are at most 32 bits, and floats have just that and the default modes.
    Handler narrow = nullptr;
    Handler wide = nullptr; ///< The same for integers of any width, and for doubles. It may be null.
    /// Of one that a subgroup can combine values by, under the conditions of `narrow`: the running totals of some
    /// lanes.
    void (*scan)(const Arithmetic&, const std::uint32_t* values, LaneMask lanes, std::uint32_t* totals) = nullptr;
};

const ScalarOperation* findIntegerOperation(Code code);
const ScalarOperation* findFloatOperation(Code code);

/// Null for a code that is not one operation on each component. Some codes stand for a part of their instruction:
/// the extended products for the high half, BitFieldInsert for the field in its place, Modf for the fraction, Frexp
/// for the significand and FrexpStruct for the exponent. Ldexp takes its exponent as a float.
inline const ScalarOperation* findScalar(Code code) {
    const ScalarOperation* integer = findIntegerOperation(code);
    return integer != nullptr ? integer : findFloatOperation(code);
}

/// Whether ScalarOperation::narrow will do.
bool isNarrow(const Arithmetic& arithmetic);

using Operands = std::array<Cell, 3>;

/// One lane's result with its marks. `origin` is the operation to blame if it makes an undefined value.
Cell evaluate(const Arithmetic& arithmetic, Operands operands, Position origin, const Dispatch& dispatch);

/// The slow way of an Arithmetic operation, for operands with marks or hazards, and for traced runs.
void computeWithUndefined(Subgroup& group, const Op& op);

} // namespace vksg::sim
