#pragma once

#include "devices/device.hpp"

#include <string>
#include <vector>

namespace tools {

/// The device of a report from vulkan.gpuinfo.org, or one for each profile of a Vulkan Profiles file, in the order of
/// their keys. Throws BadInput.
std::vector<Device> readDeviceFile(const std::string& path);

} // namespace tools
