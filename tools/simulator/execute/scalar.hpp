#pragma once

#include "../operations.hpp"
#include "lane_mask.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <unordered_map>

namespace vksg::sim {

/// An arithmetic opcode: a core SPIR-V opcode, or 0x10000 plus the number of a GLSL.std.450 instruction.
using Code = std::uint32_t;
constexpr Code glsl(std::uint32_t instruction) { return 0x10000 + instruction; }

/// How an operation can give a defined result although an operand is undefined.
enum class Masking : std::uint8_t {
    eNone,
    eByZero,   ///< The result is defined if it is the same for the undefined operand's extreme values, as in x * 0.
    eByBit,    ///< Each bit of the result depends on one bit of each operand, as in x & mask.
    eByShift,  ///< A shift or bit-field operation, which moves the undefined bits of its first operand or drops them.
    eBySelect, ///< The first operand selects one of the others, and the unselected one may be undefined.
};

/// The ways in which defined operands can give an undefined result, such as a zero divisor or too long a shift.
enum class Hazard : std::uint8_t { eNone, eShift, eField, eDivision, eSignedRemainder };

/// Each lane's result of a float operation in double precision. Lane `i` has the result `values[i & spread]`.
struct ExactRow {
    std::uint32_t spread;
    alignas(64) std::array<double, maxLanes> values;
};

/// An arithmetic function of up to three scalars, such as OpIAdd, with versions for one lane and for a whole register.
struct ScalarOperation {
    using Bits = std::uint64_t;

    unsigned operands = 0;
    bool takesFloats = false;
    bool givesFloat = false;
    bool givesBool = false;
    bool isSigned = false; ///< Whether a conversion to a float takes a signed integer.
    Masking masking = Masking::eNone;
    Hazard hazard = Hazard::eNone;

    /// Computes one lane's result, at any width.
    Bits (*bits)(const Arithmetic&, Bits, Bits, Bits) = nullptr;
    /// For a function of floats: computes its value in a higher precision than the shader's.
    long double (*exact)(const Arithmetic&, long double, long double, long double) = nullptr;
    /// For a float result: computes all lanes in double precision, from operands corrected for their rounding errors.
    void (*exactRow)(const Subgroup*, const Op*, ExactRow*) = nullptr;
    /// Computes all lanes for values of at most 32 bits. Any floats must have 32 bits and the default rounding mode.
    Handler narrow = nullptr;
    Handler wide = nullptr; ///< Computes all lanes for 64-bit integers and doubles. It may be null.
    /// Computes an inclusive scan over `lanes`, of values up to 32 bits. Null if no subgroup scan needs it.
    void (*scan)(const Arithmetic&, const std::uint32_t* values, LaneMask lanes, std::uint32_t* totals) = nullptr;
};

using OperationTable = std::unordered_map<Code, ScalarOperation>;
OperationTable integerOperations();
OperationTable floatOperations();

/// Finds the operation for a component-wise instruction, or returns null. For some instructions it computes only a
/// part: the high half for [SU]MulExtended, the shifted field for BitFieldInsert, the fraction for Modf, the
/// significand for Frexp and the exponent for FrexpStruct. Ldexp takes its exponent as a float.
const ScalarOperation* findScalar(Code code);

/// Whether the vectorized fast path for values of at most 32 bits can compute this operation.
bool isNarrow(const Arithmetic& arithmetic);

using Operands = std::array<Cell, 3>;

/// Computes one lane's result, and whether it is undefined. Invalid operands are blamed on the operation `origin`.
Cell evaluate(const Arithmetic& arithmetic, Operands operands, Position origin, const Dispatch& dispatch);

/// The slow path of an Arithmetic operation, for undefined operands and for invalid ones such as a zero divisor.
void computeWithUndefined(Subgroup& group, const Op& op);

} // namespace vksg::sim
