#pragma once

#include "memory_map.hpp"

/// Tracks the taint bits (tags) and the rounding error of every value when Dispatch::traced is set.
///
/// Each register has two shadow registers, for its taint bits and its rounding errors. Control dependence is tracked
/// too: after a branch on a value that depends on the order of atomics, a lane is tainted until that branch
/// reconverges. So in `if (atomicAdd(count, 1) < 8) a = 1; b = 2;` only `a` gets tag::orderOfBranch.
namespace vksg::sim {

/// A function that runs an operation with the given Handler, and sets the taint bits and rounding errors of its
/// results. For a load it sets only the taint of the address, and the Handler adds that of the loaded value.
using TracedHandler = void (*)(Subgroup&, const Op&, Handler);
TracedHandler tracedHandler();
/// Call this at the start of each basic block. It ends the control dependence of lanes whose branch has reconverged.
void traceBlock(Subgroup& group);

void setTrace(const Subgroup& group, Slot slot, std::uint32_t lane, const Trace& trace);
void addTags(const Subgroup& group, Slot slot, std::uint32_t tags);
/// The taint bits that a lane's current write gets from its address and from the branches that it is under.
std::uint32_t tagsOfWrite(const Subgroup& group, std::uint32_t lane);
/// Returns a loaded value's taint bits: if its address depended on the order of atomics when stored, so does the value.
template <class Word>
VKSG_INLINE Word tagsAfterRead(Word stored) {
    return (stored & ~tag::orderOfAddress) | (stored & tag::orderOfAddress) / (tag::orderOfAddress / tag::orderOfValue);
}

// These copy taint bits and rounding errors between a register and memory, at `skip` bytes past each lane's offset.
void traceLoad(const Subgroup& group, const Access& access, const Places& places, std::uint32_t skip, Slot result);
void traceStore(const Subgroup& group, const Access& access, const Places& places, std::uint32_t skip, Slot value);
/// Propagates taint bits and rounding errors through one lane's atomic, which read `old` from memory.
void traceAtomic(const Subgroup& group, const Op& op, const Places& places, std::uint32_t lane, std::uint64_t old);
/// Propagates taint bits and rounding errors through a subgroup reduction or scan over `lanes`.
void traceCombine(const Subgroup& group, const Op& op, LaneMask lanes);
/// Propagates taint bits and rounding errors through a load or store of an element of a function or private array.
void traceMove(const Subgroup& group, Slot to, Slot from, LaneMask lanes, bool isStore);

} // namespace vksg::sim
