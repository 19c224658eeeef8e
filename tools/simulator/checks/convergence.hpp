#pragma once

#include "../execute/subgroup.hpp"

/// What lanes must agree on, and where they must be together.
///
/// Invariant: all invocations of a workgroup wait at the same barrier; an operand that Vulkan wants uniform is the same
/// in all active lanes; a cluster fits its subgroup; and no subgroup operation leans on the simulator's habit of
/// reconverging at once unless the shader asks for that. The handlers of these checks are defined with this function.
namespace vksg::sim {

/// For when no subgroup can run, and some wait. Returns the barrier that the first waits at.
const Op& checkBarrier(Run& run);

} // namespace vksg::sim
