#pragma once

#include "coverage/probes.hpp"
#include "decode/types.hpp"
#include "operations.hpp"

#include <atomic>
#include <deque>
#include <memory_resource>

namespace vksg::sim {

struct Variable {
    enum class Home { eRegisters, eTable, eShared, eBuffer, ePushConstants };
    Home home = Home::eRegisters;
    Block block;
    /// Its first slot, its offset in shared memory, or its index in Interface::buffers.
    std::uint32_t start = 0;
    std::uint32_t smallestAccess = 8; ///< In bytes.
    bool zeroed = false;
    bool isIndexed = false;           ///< In registers, and reached by LoadOwn or StoreOwn.
    std::vector<std::uint64_t> table; ///< The scalars of a variable that only ever holds one constant.
};

/// A register that holds one component of a built-in variable.
struct BuiltIn {
    Slot slot = 0;
    spv::BuiltIn which = spv::BuiltInMax;
    std::uint32_t component = 0;
};

/// Which invocations a shader wants in one quad.
enum class Quads { eAny, eLinear, eSquare };

/// Blocks lie in structured order, so running the lanes that are furthest behind reconverges as early as can be.
struct Program {
    explicit Program(std::shared_ptr<const Module> source) : module(std::move(source)) {}

    std::shared_ptr<const Module> module;
    Types types{*module};
    Interface interface;
    Quads quads = Quads::eAny;
    bool needsMaintenance8 = false; ///< An image instruction other than a gather has the operand Offset.
    bool hasProbes = false;
    Probes probes;

    std::vector<Op> ops;
    std::pmr::monotonic_buffer_resource operands; ///< What the operations' spans point into.
    std::deque<Access> accesses;
    std::set<std::string> names;
    /// For each straight run of operations, which of Interface::blocks it holds.
    std::vector<std::vector<std::size_t>> blocks;

    Slot registers = 0;
    bool hasWideValues = false; ///< Of 64 bits.
    std::vector<std::pair<Slot, Cell>> constants;
    std::vector<BuiltIn> builtIns;
    std::vector<Variable> variables;

    bool readsAddresses = false;
    bool writesAddresses = false;
    std::uint32_t smallestAddressedAccess = 8;
    bool handsOver = false;        ///< Whether it has a release, an atomic write and an atomic read.
    bool hasNarrowAtomics = false; ///< The scope of one leaves out invocations that can reach its memory.
    bool takesIndices = false;     ///< It uses what an atomic addition to a buffer returns.

    /// By site: whether a run has found that it shares memory with a write. Later runs start from this knowledge, which
    /// saves them time and changes no result. See History.
    mutable std::vector<std::atomic<bool>> isContended;
};

} // namespace vksg::sim
