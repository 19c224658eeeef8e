#pragma once

#include "../execute/subgroup.hpp"
#include "faults.hpp"

/// Checks of barriers, cluster sizes, reconvergence, and operands that must be uniform.
///
/// They report a workgroup whose invocations do not all wait at the same barrier, a non-uniform operand that Vulkan
/// requires to be uniform, a cluster that is larger than its subgroup, and a subgroup operation that relies on early
/// reconvergence although the shader does not ask for maximal reconvergence.
namespace vksg::sim {

/// The active lanes whose value differs from that of the first active lane of their subgroup or quad.
LaneMask differingLanes(const Subgroup& group, Slot slot, unsigned width, bool inQuad);

// These functions execute the operations CheckPushIndex, CheckCluster and CheckReconvergence.
void checkPushIndex(const Subgroup& group, const Op& op, Faults& faults);
void checkCluster(const Subgroup& group, const Op& op, Faults& faults);
void checkReconvergence(const Subgroup& group, const Op& op, Faults& faults);

/// Reports a fault unless all invocations wait at one barrier, and returns the first waiting subgroup's barrier. Call
/// it when no subgroup can run and at least one is waiting.
const Op& checkBarrier(std::span<const Subgroup> subgroups, Faults& faults);

} // namespace vksg::sim
