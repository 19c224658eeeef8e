#pragma once

#include "../program.hpp"

/// Which invocation runs in which lane and when, and what its built-in variables say.
namespace vksg::sim {

/// The gl_LocalInvocationIndex of a workgroup's invocations, in the order in which they fill lanes.
std::vector<std::uint32_t> laneOrder(const Program& program, const Behaviour& behaviour);

/// The numbers below `count`, in the order of a Dispatch::schedule.
std::vector<std::uint32_t> turnsOf(std::uint32_t count, std::uint32_t schedule);

/// Sets the registers that are the same in every workgroup.
void presetRegisters(const Run& run, const Subgroup& group);

} // namespace vksg::sim
