#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

/// The code coverage that a kernel reports for each run, which guides the search for test inputs.
namespace vksg::sim {

/// A source of the shader's input values, such as a word of a buffer. Taint analysis traces values to these.
struct Origin {
    enum class Kind : std::uint8_t { eWorkgroups, eBuffer, eLengthOfBuffer, ePushConstants, eAddress };
    Kind kind = Kind::eWorkgroups;
    std::uint32_t buffer = 0;              ///< For a buffer, its index in Interface::buffers.
    std::optional<std::uint64_t> offset{}; ///< The byte offset. Empty if it is known only at run time.

    auto operator<=>(const Origin&) const = default;
};

/// A set of shader inputs, with a bit for each entry of Survey::origins. Bit 0 stands for the workgroup id and count.
using Origins = std::bitset<256>;

/// An instruction whose coverage is recorded. Inlined or unrolled copies with the same inputs share one probe.
struct Probe {
    enum class Kind : std::uint8_t {
        eBlock,
        eCritical, ///< A subgroup operation, a barrier, or a store that depends on a subgroup built-in or operation.
        eWrite,    ///< Any other memory write, which other specialization constants might make eCritical.
        eLoop,
        eVote, ///< A subgroup vote or ballot.
        eComparison,
    };
    Kind kind = Kind::eBlock;
    std::uint32_t instruction = 0;
    /// The shader inputs that a comparison's two operands depend on, or else those of the vote, loop exit or branch.
    std::array<Origins, 2> origins{};
};

/// The coverage that one run recorded for one instrumented instruction (a Probe).
struct Observation {
    enum Event : std::uint8_t {
        eReached,
        eReachable,       ///< Other input data might reach the instruction: no input-independent branch excludes it.
        eReachableByData, ///< As eReachable, without changing which way a branch on a subgroup built-in goes.
        eFirstRepeated,   ///< The lowest invocation that entered the loop took its back edge more than once.
        eLastRepeated,    ///< The highest invocation that entered the loop took its back edge more than once.
        eAllTrue,         ///< The condition held in all active lanes of a subgroup.
        eAllFalse,        ///< The condition was false in all active lanes of a subgroup.
        eMixed,           ///< The condition was true in some active lanes of a subgroup and false in others.
        eAllTrueInSome,   ///< The condition was true throughout one subgroup, but not throughout its workgroup.
        eAllFalseInSome,  ///< The condition was false throughout one subgroup, but not throughout its workgroup.
        eEventCount,
    };
    std::bitset<eEventCount> events;
    /// The operands of a comparison when it first ran, in the last active lane. Integers are read as signed. For
    /// isnan() the second operand is NaN, and for isinf() it is negative infinity.
    std::array<double, 2> operands{};
};

/// What static analysis finds in a shader: the inputs that it reads, and the instructions to record coverage for.
struct Survey {
    std::vector<Origin> origins{Origin{}};
    std::vector<Probe> probes; ///< The instructions instrumented for coverage. Code dead by specialization has none.
    /// For each instruction, the inputs that decide its address, shuffle lane, divisor, shift or loop exit.
    std::map<std::uint32_t, Origins> controls;
    std::set<std::uint32_t> bufferAccesses; ///< The instructions that access a buffer or an image.
    /// The kernel multiplies or divides a workgroup's id by the subgroup size or the number of subgroups.
    bool scalesWorkgroupId = false;
    bool boundsScaledId = false; ///< A branch depends on a workgroup id scaled by the subgroup size or count.
    bool readsAtomics = false;   ///< The kernel uses what an atomic operation on a buffer or an image returns.
};

} // namespace vksg::sim
