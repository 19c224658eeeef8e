#pragma once

#include "protocol.hpp"

#include <simulator.hpp>

/// The images and samplers of a dispatch, for `run --save`.
namespace vksg::driver {

/// The bytes of those that the shader can reach.
std::uint64_t imageBytes(const sim::Interface& interface, const sim::Dispatch& dispatch);

/// Adds them to `inputs`. Gives the reason if a manifest cannot describe them, and otherwise nothing.
std::string captureImages(std::vector<Input>& inputs, const sim::Interface& interface, const sim::Dispatch& dispatch);

} // namespace vksg::driver
