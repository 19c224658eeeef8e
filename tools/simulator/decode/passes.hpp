#pragma once

#include "../program.hpp"

/// What turns the operations that the Builder has appended into a program that can run, in this order.
namespace vksg::sim {

/// Until registers are allocated, a slot is a constant's, a temporary's, which is written once, or else a variable's.
inline constexpr Slot constantBit = 1U << 31;
inline constexpr Slot temporaryBit = 1U << 30;
constexpr bool isConstant(Slot slot) { return (slot & constantBit) != 0; }
constexpr bool isTemporary(Slot slot) { return (slot & (temporaryBit | constantBit)) == temporaryBit; }
constexpr bool isVariable(Slot slot) { return slot < temporaryBit; }

/// Drops copies, and whatever has no effect.
void simplify(Program& program, Slot temporaries);

/// Finds what the checks need to know of loops, branches and accesses.
void findPatterns(Program& program);

/// Gives every slot a register, and every operation its handler.
void allocateRegisters(Program& program, std::span<const Cell> constants, Slot temporaries);

} // namespace vksg::sim
