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

/// Without the facts that a devices.csv has no column for.
[[nodiscard]] vksg::Capabilities recordedPartOf(vksg::Capabilities facts);

/// The rows of a devices.csv. Each axis of a task or mesh workgroup is taken to have the limit of the whole.
[[nodiscard]] std::vector<Report> readFleet(const char* path);

} // namespace proof
