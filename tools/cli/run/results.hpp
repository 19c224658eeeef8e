#pragma once

#include "cli/input/command.hpp"
#include "cli/run/process.hpp"

#include <set>
#include <span>
#include <string>

/// What the runs of a command amount to.
namespace tools {

/// Which findings fail a run.
struct Tolerance {
    std::set<std::string> allowed;
    bool strict = false;
};

Exit verdictOn(std::span<const Run> runs, const Tolerance& tolerance);

/// Each finding once, why a run checked nothing, and a table with a row for each run.
std::string resultsText(std::span<const Run> runs, const Tolerance& tolerance);

} // namespace tools
