#pragma once

#include "../program.hpp"

#include <spirv/unified1/GLSL.std.450.h>

namespace vksg::sim {

/// A core opcode, or an instruction of GLSL.std.450 through glsl().
using Code = std::uint32_t;
constexpr Code glsl(std::uint32_t instruction) { return 0x10000 + instruction; }

/// An operation on up to three scalars, and the same over all active lanes.
struct ScalarOperation {
    ScalarFunction apply = nullptr;
    Handler run = nullptr;
    bool givesBool = false;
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

} // namespace vksg::sim
