#pragma once

#include "cli/run/inbox.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tools::runner {

/// How the user's command ended.
struct Ending {
    int exitCode = 0;                     ///< The command's exit code, or 0 if a signal ended it.
    int signal = 0;                       ///< The signal that ended the command, or 0.
    bool stopped = false;                 ///< Whether we ended the command, on a signal or when --timeout expired.
    bool timedOut = false;                ///< Whether the command was stopped because --timeout expired.
    std::set<std::string> activities{};   ///< What the command was running or waiting for when it was stopped.
    std::vector<std::string> survivors{}; ///< The names of the processes that outlived the command.

    /// Whether the command crashed or exited with an error. Being stopped by `run` does not count.
    [[nodiscard]] bool failed() const { return !stopped && (exitCode != 0 || signal != 0); }
};

struct Launch {
    std::vector<std::string> command;
    std::map<std::string, std::string> variables; ///< The environment variables that configure the driver.
    bool keepsOutput = true;                      ///< If false, the command's stdout is redirected to stderr.
    std::optional<std::chrono::steady_clock::time_point> deadline{};
};

/// Runs the command on the simulated driver, with our own input and output, and waits for it. At the deadline, or at a
/// signal such as Ctrl+C, it ends the command and all that the command started, and returns within a few seconds.
/// Throws BadInput if it cannot be started, or the driver is missing.
Ending runOnDriver(Launch launch, const Inbox::Reader& reader);

} // namespace tools::runner
