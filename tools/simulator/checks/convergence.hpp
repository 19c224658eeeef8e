#pragma once

#include "../execute/subgroup.hpp"
#include "faults.hpp"

/// Checks what lanes must agree on, and where they must be together.
///
/// Invariant: all invocations of a workgroup wait at the same barrier, an operand that Vulkan wants uniform is the same
/// in all active lanes, and a cluster fits its subgroup. The simulator reconverges lanes as early as it can, and no
/// subgroup operation relies on that unless the shader asks for maximal reconvergence.
namespace vksg::sim {

/// The active lanes whose value differs from that of the first active lane of their subgroup or quad.
LaneMask differingLanes(const Subgroup& group, Slot slot, unsigned width, bool inQuad);

// Each of these three checks the operation whose payload has its name.
void checkPushIndex(const Subgroup& group, const Op& op, Faults& faults);
void checkCluster(const Subgroup& group, const Op& op, Faults& faults);
void checkReconvergence(const Subgroup& group, const Op& op, Faults& faults);

/// Checks a workgroup in which no subgroup can run, and some wait. Returns the barrier that the first waits at.
const Op& checkBarrier(std::span<const Subgroup> subgroups, Faults& faults);

} // namespace vksg::sim
