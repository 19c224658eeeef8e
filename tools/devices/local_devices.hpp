#pragma once

#include "devices/device.hpp"
#include "report/failure.hpp"

#include <optional>

/// The devices of this machine, as plain data, so that no other file needs Vulkan-Hpp.
namespace tools {

/// The subgroups measured in one run on a real GPU. It copies vksg::ProbeRun, whose header needs Vulkan-Hpp.
struct Measurement {
    vksg::Plan plan;
    std::array<std::uint32_t, 2> builtInSize; ///< The least and the greatest value of gl_SubgroupSize.
    std::array<std::uint32_t, 2> liveLanes;
    std::uint32_t subgroups;
    std::uint32_t builtInSubgroups;
    bool confirmed;
};

struct Probe {
    Device device;
    std::vector<Measurement> runs{};
    std::optional<Failure> error{}; ///< The error that prevented the device from being measured, if any.

    [[nodiscard]] bool confirmed() const { return !error && std::ranges::all_of(runs, &Measurement::confirmed); }
};

/// localDevices() and probeLocalDevices() open the Vulkan loader, and throw if it finds no device.
std::vector<Device> localDevices();
std::vector<Probe> probeLocalDevices();

} // namespace tools
