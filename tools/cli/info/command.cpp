#include "cli/commands.hpp"
#include "cli/info/device_json.hpp"
#include "cli/info/device_text.hpp"
#include "devices/local_devices.hpp"

#include <algorithm>
#include <iostream>
#include <memory>

namespace tools {
namespace {

Command withJsonFlag(std::string name, std::string help, Exit (*run)(bool json)) {
    const auto json = std::make_shared<bool>();
    return {.name = std::move(name),
            .help = std::move(help),
            .options = {{"--json", "", "Print JSON", json.get()}},
            .run = [json, run] { return run(*json); }};
}

} // namespace

Command infoCommand() {
    return withJsonFlag("info", "Describe the subgroups of this machine's devices", [](bool json) {
        const std::vector<Device> devices = localDevices();
        std::cout << (json ? infoJson(devices) : infoText(devices));
        return Exit::ePassed;
    });
}

Command probeCommand() {
    return withJsonFlag("probe", "Measure whether this machine's devices run the sizes that they promise",
                        [](bool json) {
                            const std::vector<Probe> probes = probeLocalDevices();
                            std::cout << (json ? probeJson(probes) : probeText(probes));
                            return passedIf(std::ranges::all_of(probes, &Probe::confirmed));
                        });
}

} // namespace tools
