#pragma once

#include "cell.hpp"
#include "decode/types.hpp"
#include "simulator.hpp"

namespace vksg::sim {

/// A register, which holds a Cell for each lane, or with `constantBit` an index into Program::constants.
using Slot = std::uint32_t;
inline constexpr Slot constantBit = 1U << 31;
inline constexpr Slot noSlot = constantBit; ///< The constant 0.

struct Op;
class Subgroup;
/// Runs an operation over the active lanes.
using Handler = void (*)(Subgroup&, const Op&);
using ScalarFunction = Cell (*)(const Op&, const Cell&, const Cell&, const Cell&);

enum class Rounding : std::uint8_t { eNearest, eTowardZero, eUp, eDown };

/// A decoded operation on one scalar. Calls are inlined, and composites are taken apart.
struct Op {
    Handler run = nullptr;
    std::array<Slot, 3> in{noSlot, noSlot, noSlot};
    Slot result = noSlot;
    std::uint8_t width = 32; ///< Of the operands, in bits.
    std::uint8_t resultWidth = 32;
    Rounding rounding = Rounding::eNearest;
    bool flushes = false;   ///< Denormal results become zero.
    bool pure = false;      ///< It can go if its result is not used.
    bool endsBlock = false; ///< It sets the subgroup's next operation.
    std::uint32_t mode = 0; ///< These three mean what the handler says.
    std::uint64_t amount = 0;
    std::uint64_t limit = 0;
    ScalarFunction scalar = nullptr;
    std::array<std::uint32_t, 2> targets{};
    std::uint32_t cost = 1;        ///< In steps. At the end of a block, of the whole block.
    std::uint32_t index = 0;       ///< In Program::ops.
    std::uint32_t instruction = 0; ///< The module's instruction that it came from.
    std::uint32_t name = 0;        ///< In Program::names: what it accesses.
    std::uint32_t variable = 0;    ///< In Program::variables, if it is known which.
};

struct Variable {
    enum class Storage { eRegisters, eShared, eBuffer, ePushConstants };
    Storage storage = Storage::eRegisters;
    Block block;
    /// Its first slot, its offset in shared memory, or its index in Interface::buffers.
    std::uint32_t start = 0;
    bool zeroed = false;
};

/// A pointer other than a buffer device address: a variable, one of its descriptors, and an offset. The offset counts
/// slots in registers, and otherwise bytes. Variable 0 is empty, so a null pointer is out of bounds.
namespace pointer {
inline constexpr unsigned offsetBits = 36;
inline constexpr unsigned descriptorBits = 12;
inline constexpr std::uint64_t maxVariables = std::uint64_t{1} << (64 - offsetBits - descriptorBits);
constexpr std::uint64_t to(std::uint64_t variable) { return variable << (offsetBits + descriptorBits); }
constexpr std::size_t variable(std::uint64_t bits) { return bits >> (offsetBits + descriptorBits); }
constexpr std::size_t descriptor(std::uint64_t bits) { return bits >> offsetBits & ones(descriptorBits); }
constexpr std::uint64_t offset(std::uint64_t bits) { return bits & ones(offsetBits); }
} // namespace pointer

/// Blocks lie in structured order, so running the lanes that are furthest behind reconverges as early as can be.
struct Program {
    explicit Program(std::span<const std::uint32_t> spirv) : module(spirv) {}

    Module module;
    Types types{module};
    Interface interface;
    std::vector<Op> ops;
    std::uint32_t entry = 0;
    std::uint32_t registers = 0;
    std::vector<Cell> constants{Cell{}};
    std::vector<Variable> variables;
    std::vector<std::string> names{""};
    bool writesAddresses = false;
};

} // namespace vksg::sim
