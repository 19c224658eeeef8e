#pragma once

#include "pipeline.hpp"
#include "protocol.hpp"

namespace vksg::driver {

/// Copies all that a dispatch is about to read, or says why it cannot be saved. The caller sets Capture::name.
Capture captureOf(const ComputeStage& stage, const sim::Dispatch& dispatch);

/// Ranks dispatches as test cases: first by whether they write anything, then by being quick, then by code coverage.
std::uint64_t scoreOf(const sim::Outcome& outcome);

} // namespace vksg::driver
