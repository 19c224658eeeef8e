#pragma once

#include "../program.hpp"

/// The passes that turn the Builder's operations into a program that can run. They are applied in this order.
namespace vksg::sim {

/// Before register allocation, these bits mark a slot as a constant or a write-once temporary. Others are variables.
inline constexpr Slot constantBit = 1U << 31;
inline constexpr Slot temporaryBit = 1U << 30;
constexpr bool isConstant(Slot slot) { return (slot & constantBit) != 0; }
constexpr bool isTemporary(Slot slot) { return (slot & (temporaryBit | constantBit)) == temporaryBit; }
constexpr bool isVariable(Slot slot) { return slot < temporaryBit; }

/// Removes needless copies and dead code.
void simplify(Program& program, Slot temporaries);

/// Finds what the checks need to know of loops, branches and accesses.
void findPatterns(Program& program);

/// Gives every slot a register, and every operation its handler.
void allocateRegisters(Program& program, std::span<const Cell> constants, Slot temporaries);

} // namespace vksg::sim
