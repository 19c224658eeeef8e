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
    /// Where the variable is stored: its first register, its shared memory offset, or its index in Interface::buffers.
    std::uint32_t start = 0;
    std::uint32_t smallestAccess = 8; ///< A power of two that divides every access's byte size and offset.
    bool zeroed = false;
    bool isIndexed = false;           ///< Whether this is a function or private array that is indexed at run time.
    std::vector<std::uint64_t> table; ///< The contents of a variable that is never modified, such as a lookup table.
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
    bool needsMaintenance8 = false; ///< Whether an image instruction other than a gather has a run-time offset.
    bool hasProbes = false;
    Probes probes;

    std::vector<Op> ops;
    std::pmr::monotonic_buffer_resource operands; ///< The memory that holds every operation's operand lists.
    std::deque<Access> accesses;
    std::set<std::string> names;
    /// For each decoded basic block, the SPIR-V blocks that it was made from, as indices into Interface::blocks.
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

    /// For each memory access instruction, whether an earlier run found that the race check must record it. Later runs
    /// record such accesses from the start, which saves them a restart and changes no result.
    mutable std::vector<std::atomic<bool>> isContended;
};

} // namespace vksg::sim
