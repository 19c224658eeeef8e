#pragma once

#include "../program.hpp"

/// The operations that a Program is made of, besides those of scalar.hpp. Each comment gives the Op's fields.
namespace vksg::sim::handlers {

// control.cpp
void jump(Subgroup& group, const Op& op);   ///< To targets[0].
void branch(Subgroup& group, const Op& op); ///< To targets[0] if in[0], else targets[1]. `mode` is a Branch.
void retire(Subgroup& group, const Op& op);
void workgroupBarrier(Subgroup& group, const Op& op);
void subgroupBarrier(Subgroup& group, const Op& op);
void memoryBarrier(Subgroup& group, const Op& op);
enum Branch : std::uint32_t {
    ePlain,
    eSelects,      ///< Its arms only set variables. An undefined condition goes to the result, for `spoil` to find.
    eShortCircuit, ///< The same, and such a condition takes targets[0].
};

// lanes.cpp
void builtIn(Subgroup& group, const Op& op);      ///< Component `amount` of the spv::BuiltIn in `mode`.
void reach(Subgroup& group, const Op& op);        ///< Counts subgroup operation `amount` as reached.
void checkCluster(Subgroup& group, const Op& op); ///< Of `amount` lanes.
void ballot(Subgroup& group, const Op& op);       ///< Word `amount` of the lanes where in[0] holds.
void match(Subgroup& group, const Op& op);        ///< Word `amount` of the lanes whose in[0] `scalar` finds equal.
void firstLane(Subgroup& group, const Op& op);    ///< in[0] of the first active lane.
void shuffle(Subgroup& group, const Op& op);      ///< in[0] of lane in[1].
/// Combines in[0] by `scalar`, whose identity is in[1], among the lanes with equal in[2]. `mode` is
/// spv::GroupOperationReduce or a scan.
void combine(Subgroup& group, const Op& op);

// registers.cpp
void copy(Subgroup& group, const Op& op);
void undefine(Subgroup& group, const Op& op); ///< `cost` slots from the result on, for the Cause in `mode`.
void spoil(Subgroup& group, const Op& op);    ///< Makes the result undefined where in[0] is.
void decided(Subgroup& group, const Op& op);  ///< in[0], which a float has decided, or what it would be unrounded.
/// Moves pointer in[0] by in[1] times `amount`. An array of known length has `limit` elements. `mode` has AccessFlags.
void index(Subgroup& group, const Op& op);
void gather(Subgroup& group, const Op& op);  ///< From `amount` slots past pointer in[0].
void scatter(Subgroup& group, const Op& op); ///< in[1] to there.

// memory.cpp. These access `width` bits at `amount` bytes past pointer in[0]. `mode` has AccessFlags.
void load(Subgroup& group, const Op& op);
void store(Subgroup& group, const Op& op); ///< in[1].
/// Returns the old value, and writes `scalar` of that and in[1]; without one, in[1] itself.
void atomic(Subgroup& group, const Op& op);
void arrayLength(Subgroup& group, const Op& op); ///< How many elements of `limit` bytes fit from there on.
enum AccessFlag : std::uint32_t {
    ePhysical = 1, ///< The pointer is a buffer device address.
    eFloat = 2,
    eSignedIndex = 4, ///< A negative index is in order.
    eOnlyReads = 8,   ///< An atomic load.
    eCompares = 16,   ///< The atomic writes only if it finds in[2].
    eAcquires = 32,
    eDescriptor = 64, ///< The pointer is into a bound buffer.
};

} // namespace vksg::sim::handlers
