#pragma once

#include "memory_map.hpp"

/// Follows the Trace of every value through a traced run, a row of lanes at a time.
///
/// Each register has two shadow registers, for its tags and its rounding errors. Control dependence is followed too: a
/// lane depends on the order of atomics from a branch on such a value up to where all paths from that branch meet.
/// So in `if (atomicAdd(count, 1) < 8) a = 1; b = 2;` only `a` gets tag::orderOfBranch.
namespace vksg::sim {

/// Runs an operation by way of the given Handler, and sets the traces of its results. For a read of memory, those only
/// have the tags of the address, until the handler calls traceLoad() or setTrace().
using TracedHandler = void (*)(Subgroup&, const Op&, Handler);
TracedHandler tracedHandler();
/// Call this at the start of each block, to end the control dependence of lanes that have come to their meeting point.
void traceBlock(Subgroup& group);

void setTrace(const Subgroup& group, Slot slot, std::uint32_t lane, const Trace& trace);
/// Adds tags to a register in all lanes.
void addTags(const Subgroup& group, Slot slot, std::uint32_t tags);
/// The tags that a lane's value gets when the running operation writes it to memory.
std::uint32_t tagsOfWrite(const Subgroup& group, std::uint32_t lane);
/// A value's tags after it is read from memory: which value lies at a place depends on where values were put.
template <class Word>
VKSG_INLINE Word tagsAfterRead(Word stored) {
    return (stored & ~tag::orderOfAddress) | (stored & tag::orderOfAddress) / (tag::orderOfAddress / tag::orderOfValue);
}

// Handlers call these for one scalar of an access, which lies `skip` bytes past each place.
void traceLoad(const Subgroup& group, const Access& access, const Places& places, std::uint32_t skip, Slot result);
void traceStore(const Subgroup& group, const Access& access, const Places& places, std::uint32_t skip, Slot value);
/// Traces one lane's Atomic, which found `old` in memory.
void traceAtomic(const Subgroup& group, const Op& op, const Places& places, std::uint32_t lane, std::uint64_t old);
/// Traces a Combine among some lanes.
void traceCombine(const Subgroup& group, const Op& op, LaneMask lanes);
/// Traces a move to or from an element of an invocation's own array, in some lanes.
void traceMove(const Subgroup& group, Slot to, Slot from, LaneMask lanes, bool isStore);

} // namespace vksg::sim
