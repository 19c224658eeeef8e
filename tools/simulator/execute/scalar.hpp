#pragma once

#include "../operations.hpp"
#include "lane_mask.hpp"

#include <spirv/unified1/GLSL.std.450.h>

namespace vksg::sim {

/// A core SPIR-V opcode, or an instruction of GLSL.std.450 as glsl() numbers it.
using Code = std::uint32_t;
constexpr Code glsl(std::uint32_t instruction) { return 0x10000 + instruction; }

/// How an operation can give a defined result although an operand is undefined.
enum class Hides : std::uint8_t {
    eNever,
    eByZero,   ///< If the operand's least and greatest values give one result, all do, as in x * 0.
    eByBit,    ///< Each bit of the result depends on one bit of each operand, as in x & mask.
    eByShift,  ///< The first operand behaves as in eByBit, and the others as in eByZero.
    eBySelect, ///< The first operand chooses one of the others.
};

/// The kinds of operands that make a result undefined, such as a zero divisor. The result gets a GPU's likely bits.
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
    bool isSigned = false; ///< Whether a conversion to a float takes a signed integer.
    Hides hides = Hides::eNever;
    Hazard hazard = Hazard::eNone;

    /// Computes one lane's result, at any width.
    Bits (*bits)(const Arithmetic&, Bits, Bits, Bits) = nullptr;
    /// For a function of floats: computes its value in a higher precision than the shader's.
    long double (*exact)(const Arithmetic&, long double, long double, long double) = nullptr;
    /// For a float result: applies the function in double precision to a row's operands plus their rounding errors.
    void (*exactRow)(const Subgroup*, const Op*, ExactRow*) = nullptr;
    /// The handler for values of at most 32 bits, whose floats have exactly 32 bits and the default rounding mode.
    Handler narrow = nullptr;
    Handler wide = nullptr; ///< The handler for 64-bit integers and doubles, or null if there is none.
    /// For an operation that subgroups can reduce by: computes the running totals of some lanes, if `narrow` applies.
    void (*scan)(const Arithmetic&, const std::uint32_t* values, LaneMask lanes, std::uint32_t* totals) = nullptr;
};

const ScalarOperation* findIntegerOperation(Code code);
const ScalarOperation* findFloatOperation(Code code);

/// Finds the operation for an instruction that works on each component alone, or gives null. Some codes stand for a
/// part of their instruction: the extended products for the high half, BitFieldInsert for the shifted field, Modf for
/// the fraction, Frexp for the significand and FrexpStruct for the exponent. Ldexp takes its exponent as a float.
inline const ScalarOperation* findScalar(Code code) {
    const ScalarOperation* integer = findIntegerOperation(code);
    return integer != nullptr ? integer : findFloatOperation(code);
}

/// Whether ScalarOperation::narrow can compute this operation.
bool isNarrow(const Arithmetic& arithmetic);

using Operands = std::array<Cell, 3>;

/// Computes one lane's result, and how far it is undefined. `origin` is the operation to blame for a Hazard.
Cell evaluate(const Arithmetic& arithmetic, Operands operands, Position origin, const Dispatch& dispatch);

/// The slow path of an Arithmetic operation, for operands that are undefined or have a Hazard.
void computeWithUndefined(Subgroup& group, const Op& op);

} // namespace vksg::sim
