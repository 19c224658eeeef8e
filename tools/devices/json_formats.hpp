#pragma once

#include "devices/json_facts.hpp"

#include <string>
#include <vector>

/// The two formats of a device file. Both readers throw std::runtime_error.
namespace tools::json {

/// A report, as vulkan.gpuinfo.org stores it.
Device readReport(const Json& report, const std::string& key);

/// A Vulkan Profiles file: a device for each profile, in the order of their keys.
std::vector<Device> readProfiles(const Json& file);

} // namespace tools::json
