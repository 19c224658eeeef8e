#pragma once

#include "devices/device.hpp"

#include <string>
#include <vector>

namespace cli {

/// Appends a device for each profile of a Vulkan Profiles file, in the order of their keys.
void readDeviceFile(const std::string& path, std::vector<Device>& devices);

} // namespace cli
