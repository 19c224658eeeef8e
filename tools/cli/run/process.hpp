#pragma once

#include "cli/run/inbox.hpp"

#include <map>
#include <string>
#include <vector>

namespace tools::runner {

/// How the user's command ended.
struct Ending {
    int exitCode = 0;                     ///< 0 if a signal ended it.
    int signal = 0;                       ///< The one that ended it.
    bool stopped = false;                 ///< The user or the system told us to stop meanwhile.
    std::vector<std::string> survivors{}; ///< The processes that outlived it, and so were not followed to their end.

    /// One that we were told to stop has not failed.
    [[nodiscard]] bool failed() const { return !stopped && (exitCode != 0 || signal != 0); }
};

struct Launch {
    std::vector<std::string> command;
    std::map<std::string, std::string> variables; ///< For the driver.
    bool keepsOutput = true;                      ///< Otherwise its standard output goes to standard error.
};

/// Runs the command on the simulated driver, with our own input and output, and waits for it.
/// Throws BadInput if it cannot be started, or the driver is missing.
Ending runOnDriver(Launch launch, const Inbox::Reader& reader);

} // namespace tools::runner
