#pragma once

#include "cli/input/command.hpp"
#include "devices/fleet.hpp"

namespace tools {

/// Returns the options that select devices (--devices, --local and --min-vulkan), which store into `options`.
inline std::vector<Option> fleetOptions(FleetOptions& options) {
    return {
        {"--devices", "NAME|PATH", "desktop, mobile, all, a reference device, a JSON file or a folder; repeatable",
         &options.devices, Option::Form::eText},
        {"--local", "", "This machine's devices", &options.local},
        {"--min-vulkan", "VERSION", "Leave out devices that are older than this, such as 1.2", &options.minVulkan,
         Option::Form::eText},
    };
}

} // namespace tools
