#pragma once

#include "devices/device.hpp"
#include "report/failure.hpp"

#include <vk_subgroup/probe.hpp>

#include <optional>

namespace tools {

/// The subgroups that were measured on one of this machine's devices.
struct Probe {
    Device device;
    std::vector<vksg::ProbeRun> runs{};
    std::optional<Failure> error{}; ///< The error that prevented the device from being measured, if any.

    [[nodiscard]] bool confirmed() const { return !error && std::ranges::all_of(runs, &vksg::ProbeRun::confirmed); }
};

/// localDevices() and probeLocalDevices() open the Vulkan loader, and throw if it finds no device.
std::vector<Device> localDevices();
std::vector<Probe> probeLocalDevices();

} // namespace tools
