#pragma once

#include "cli/input/command.hpp"

namespace tools {

Command checkCommand();
Command emulateCommand();
Command verifyCommand();
Command runCommand();
Command infoCommand();
Command probeCommand();

} // namespace tools
