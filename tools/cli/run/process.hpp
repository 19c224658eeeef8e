#pragma once

#include "report.hpp"

#include <optional>
#include <string>
#include <vector>

namespace tools {

/// One run of the user's command.
struct Run {
    std::string device;   ///< As the driver's variable has it: "amdGcn", "intelUhd:8" or "64".
    int exitCode = 0;     ///< 0 if a signal ended it.
    int signal = 0;       ///< The one that ended it.
    bool stopped = false; ///< The user or the system told us to stop meanwhile.
    vksg::driver::Report report{};

    [[nodiscard]] bool commandFailed() const { return exitCode != 0 || signal != 0; }
};

/// Runs the command on the simulated device, with our own input and output, and waits for it.
/// Throws BadInput if it cannot be started, or the driver is missing.
Run runOnDriver(std::vector<std::string> command, const std::string& device,
                const std::optional<std::string>& maxSteps);

} // namespace tools
