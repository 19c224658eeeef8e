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
    /// Depending on `home`, the first register, the offset in shared memory, or the index in Interface::buffers.
    std::uint32_t start = 0;
    std::uint32_t smallestAccess = 8; ///< A power of two that divides every access's byte size and offset.
    bool zeroed = false;
    bool isIndexed = false;           ///< Whether the variable is in registers and has a run-time index.
    std::vector<std::uint64_t> table; ///< The scalars of a variable that only ever holds one constant.
};

/// A register that holds one component of a built-in variable.
struct BuiltIn {
    Slot slot = 0;
    spv::BuiltIn which = spv::BuiltInMax;
    std::uint32_t component = 0;
};

/// Which invocations the shader's derivative group mode puts in one quad: any, four in a row, or a 2x2 square.
enum class Quads { eAny, eLinear, eSquare };

/// A decoded entry point. Its basic blocks are sorted so that each merge block follows its construct. A subgroup that
/// always runs the lanes that are earliest in the code therefore reconverges as early as possible.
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
    std::pmr::monotonic_buffer_resource operands; ///< The storage behind Op::in and Op::out.
    std::deque<Access> accesses;
    std::set<std::string> names;
    /// For each basic block of `ops`, the indices in Interface::blocks of the SPIR-V blocks that it was made from.
    std::vector<std::vector<std::size_t>> blocks;

    Slot registers = 0;
    bool hasWideValues = false; ///< Whether any value has 64 bits.
    std::vector<std::pair<Slot, Cell>> constants;
    std::vector<BuiltIn> builtIns;
    std::vector<Variable> variables;

    bool readsAddresses = false;
    bool writesAddresses = false;
    std::uint32_t smallestAddressedAccess = 8;
    bool hasReleaseAcquire = false; ///< Whether the program has a release, an atomic write and an atomic read.
    bool hasNarrowAtomics = false;  ///< Whether some atomic's scope excludes invocations that can access its memory.
    bool usesCounter = false;       ///< Whether the program uses the result of an atomic addition to a buffer.

    /// For each of `accesses`, whether a run has found that race detection must record it. Later runs record those
    /// accesses from the start, which saves them a restart and changes no result. See History.
    mutable std::vector<std::atomic<bool>> isContended;
};

} // namespace vksg::sim
