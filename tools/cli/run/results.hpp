#pragma once

#include "cli/commands.hpp"
#include "cli/run/process.hpp"
#include "report/waivers.hpp"

#include <optional>
#include <string>
#include <vector>

/// What the runs of a command amount to.
namespace tools::runner {

/// One run of the user's command, with the sum of its events.
struct Run {
    std::string device;      ///< A reference device's name, or a size.
    std::uint32_t width = 0; ///< Asked of the pipelines that leave a choice. 0 for the device's default.
    Ending ending{};
    vksg::driver::Progress progress{};
    std::uint64_t dispatches = 0;
    std::uint32_t widths = 0;
    bool lostWork = false;
    Findings findings{};

    void add(const vksg::driver::Event& event, const Waivers& waivers);
    /// As the driver's variable has it: "amdGcn", "intelUhd:8" or "64".
    [[nodiscard]] std::string name() const;
    /// The same for a report, where a bare size would read as a count.
    [[nodiscard]] std::string label() const;
    /// Why it is no pass even without a fault, in sentences. Empty if there is no such reason.
    [[nodiscard]] std::string whyUnchecked() const;
};

/// What --save has done.
struct Saved {
    std::string manifest{}; ///< Empty if there was nothing to save.
    std::size_t entries = 0;
    std::vector<std::string> leftOut{}; ///< A sentence for each pipeline.
};

struct Results {
    Results(std::vector<Run> allRuns, Waivers allowed);

    [[nodiscard]] bool isWrong(const Run& run) const;
    [[nodiscard]] Exit verdict() const;
    [[nodiscard]] bool isAllChecked() const;

    std::vector<Run> runs;
    Waivers waivers;
    std::vector<Finding> findings; ///< Of all runs, each once: by severity, and then the likeliest cause first.
    std::optional<Saved> saved{};
};

/// The answer, the faults, a table with a row for each run, and what to do next.
std::string resultsText(const Results& results);

std::string resultsJson(const Results& results);

} // namespace tools::runner
