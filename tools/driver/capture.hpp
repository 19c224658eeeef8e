#pragma once

#include "pipeline.hpp"
#include "protocol.hpp"

namespace vksg::driver {

/// What a manifest calls one of the `descriptors` of a binding.
std::string nameOf(std::uint32_t set, std::uint32_t binding, std::uint32_t element, std::uint32_t descriptors);

/// Copies all that a dispatch is about to read, or says why it cannot be saved. Its name is left to the caller.
Capture captureOf(const ComputeStage& stage, const sim::Dispatch& dispatch);

/// A good test writes something, takes `verify` little time at every size, and then reaches as much code as can be.
std::uint64_t meritOf(const sim::Outcome& outcome);

} // namespace vksg::driver
