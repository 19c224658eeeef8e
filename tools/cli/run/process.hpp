#pragma once

#include "cli/run/inbox.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tools::runner {

/// How the user's command ended.
struct Ending {
    int exitCode = 0;                     ///< The exit code is 0 if a signal ended the command.
    int signal = 0;                       ///< The signal that ended the command, or 0.
    bool stopped = false;                 ///< `run` ended the command, because of a signal or of the timeout.
    bool timedOut = false;                ///< The timeout was the reason for stopping.
    std::set<std::string> activities{};   ///< Sentences on the shaders and waits that a stopped command was in.
    std::vector<std::string> survivors{}; ///< The names of the processes that outlived the command.

    /// A command that `run` stopped has not failed.
    [[nodiscard]] bool failed() const { return !stopped && (exitCode != 0 || signal != 0); }
};

struct Launch {
    std::vector<std::string> command;
    std::map<std::string, std::string> variables; ///< The environment variables that configure the driver.
    bool keepsOutput = true;                      ///< If false, standard output is sent to standard error.
    std::optional<std::chrono::steady_clock::time_point> deadline{};
};

/// Runs the command on the simulated driver, with our own input and output, and waits for it. At the deadline, or at a
/// signal such as Ctrl+C, it ends the command and all that the command started, and returns within a few seconds.
/// Throws BadInput if it cannot be started, or the driver is missing.
Ending runOnDriver(Launch launch, const Inbox::Reader& reader);

} // namespace tools::runner
