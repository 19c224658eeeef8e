#pragma once

#include "cli/commands.hpp"
#include "cli/run/process.hpp"
#include "report/waivers.hpp"

#include <optional>
#include <string>
#include <vector>

/// The results of running the user's command on the simulated devices.
namespace tools::runner {

/// One run of the user's command on one simulated device, with all that the driver reported.
struct Run {
    std::string device;      ///< The name of a built-in device, such as "amdGcn", or a subgroup size, such as "64".
    std::uint32_t width = 0; ///< The subgroup size for pipelines that leave a choice, or 0 for the default.
    Ending ending{};
    vksg::driver::Progress progress{};
    std::uint64_t dispatches = 0;
    vksg::SizeSet widths{}; ///< The subgroup sizes that the driver could choose for any of the run's pipelines.
    bool lostWork = false;
    Findings findings{};

    /// Adds a report from the simulated driver to this run's totals, and returns the problems in it that are new.
    std::vector<Finding> add(const vksg::driver::Event& event, const Waivers& waivers);
    /// The value of VK_SUBGROUP_DEVICE for this run: "amdGcn", "intelUhd:8" or "64".
    [[nodiscard]] std::string name() const;
    /// The run's name in reports, such as "amdGcn", "intelUhd:8" or "size 64".
    [[nodiscard]] std::string label() const;
    /// Explains why part or all of the command's work was not checked in this run. Empty if all of it was.
    [[nodiscard]] std::string whyUnchecked() const;
};

/// A summary of what `run --save` wrote.
struct Saved {
    std::string manifest{}; ///< The manifest's path, or empty if there was nothing to save.
    std::size_t entries = 0;
    std::vector<std::string> leftOut{}; ///< A sentence for each pipeline that could not be saved.
};

struct Results {
    Results(std::vector<Run> allRuns, Waivers allowed);

    [[nodiscard]] bool isWrong(const Run& run) const;
    [[nodiscard]] Exit verdict() const;
    [[nodiscard]] bool isAllChecked() const;

    std::vector<Run> runs;
    Waivers waivers;
    std::vector<Finding> findings; ///< The problems found in all runs, merged, with the most severe first.
    std::optional<Saved> saved{};
};

/// The report for a terminal: the verdict, the faults, a table with a row for each run, and what to do next.
std::string resultsText(const Results& results);

std::string resultsJson(const Results& results);

} // namespace tools::runner
