#pragma once

#include <vk_subgroup/core/capabilities.hpp>

#include <cstdint>
#include <vector>

namespace proof {

/// A report to vulkan.gpuinfo.org, as raw as it was sent.
struct Report {
    std::uint32_t number = 0;
    vksg::Capabilities facts;
    std::uint32_t sizeControlRevision = 0; ///< Of VK_EXT_subgroup_size_control; 0 if it is not listed.
    bool latest = false;                   ///< The newest of its device name, system and driver.
};

/// The rows of a devices.csv. What it does not record is assumed as docs/devices.md says.
[[nodiscard]] std::vector<Report> readFleet(const char* path);

} // namespace proof
