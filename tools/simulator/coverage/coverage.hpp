#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

/// What a kernel can report of the ways that a run took through it, so that a search for inputs has something to aim
/// at.
namespace vksg::sim {

/// A place from which a value enters the shader.
struct Origin {
    enum class Kind : std::uint8_t { eWorkgroups, eBuffer, eLengthOfBuffer, ePushConstants, eAddress };
    Kind kind = Kind::eWorkgroups;
    std::uint32_t buffer = 0;              ///< The index in Interface::buffers.
    std::optional<std::uint64_t> offset{}; ///< The offset is empty if an index decides it.

    auto operator<=>(const Origin&) const = default;
};

/// A set of indices into Survey::origins. Index 0 stands for the id and the number of workgroups.
using Origins = std::bitset<256>;

/// An instruction that a run reports on. Inlined and unrolled copies of it share the probe if they share their origins.
struct Probe {
    enum class Kind : std::uint8_t {
        eBlock,
        eCritical, ///< A subgroup operation, a barrier, or a store that depends on a subgroup built-in or operation.
        eLoop,
        eVote, ///< A vote or a ballot.
        eComparison,
    };
    Kind kind = Kind::eBlock;
    std::uint32_t instruction = 0;
    /// The origins of a comparison's operands, of a vote, of a loop's end, or of the branch around critical code.
    std::array<Origins, 2> origins{};
};

/// What one run saw at a probe.
struct Observation {
    enum Event : std::uint8_t {
        eReached,
        eReachable,       ///< No branch on built-ins and constants alone has ruled the instruction out.
        eReachableByData, ///< Nor does the way to the instruction pass a branch on both built-ins and data.
        eFirstRepeated,   ///< The first invocation that entered the loop went round it more than once.
        eLastRepeated,    ///< The last invocation that entered the loop went round it more than once.
        eAllTrue,         ///< The condition held in all active lanes of a subgroup.
        eAllFalse,        ///< The condition held in none of them.
        eMixed,           ///< The condition held in some of them.
        eAllTrueInSome,   ///< The condition held in all lanes of one subgroup, and not of another in its workgroup.
        eAllFalseInSome,  ///< The condition held in no lane of one subgroup, and in some of another in its workgroup.
        eEventCount,
    };
    std::bitset<eEventCount> events;
    /// The first values that a comparison had in a subgroup's last lane. A test for NaN or infinity has that as its
    /// second operand, and integers are taken as signed.
    std::array<double, 2> operands{};
};

/// What can be read off a specialized kernel without running it.
struct Survey {
    std::vector<Origin> origins{Origin{}};
    std::vector<Probe> probes; ///< Code that the kernel's constants rule out has no probes.
    /// By instruction: the origins of an address, of a shuffle's lane, of a divisor or a shift, or of a loop's end.
    std::map<std::uint32_t, Origins> controls;
    /// The kernel multiplies or divides a workgroup's id by the subgroup size or the number of subgroups.
    bool scalesWorkgroupId = false;
    bool boundsScaledId = false; ///< A branch tests the result of that.
    bool readsAtomics = false;   ///< The kernel uses what an atomic operation on a buffer or an image returns.
};

} // namespace vksg::sim
