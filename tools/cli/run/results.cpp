#include "cli/run/results.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace tools::runner {
namespace {

std::string whyIdle(vksg::driver::Progress progress) {
    using enum vksg::driver::Progress;
    if (progress == eNone) return "The command did not load the simulated driver.";
    if (progress == eDevice) return "The command created a device, and ran no dispatch on it.";
    if (progress == eLoaded) {
        return "The command loaded the simulated driver, and created no instance. It may need a window, which the "
               "driver lacks. The loader prints an error above for an extension or a layer that is missing.";
    }
    return "The command created an instance and no device. It may need a newer Vulkan than this device's, or what "
           "every simulated device lacks: windows, geometry, tessellation, mesh and ray tracing stages, cooperative "
           "matrices, sparse resources and external memory. The loader prints an error above for an extension that "
           "is missing.";
}

} // namespace

std::vector<Finding> Run::add(const vksg::driver::Event& event, const Waivers& waivers) {
    std::vector<Finding> added;
    progress = std::max(progress, event.progress);
    dispatches += event.dispatches;
    widths = widths | event.widths;
    lostWork = lostWork || event.lostWork;
    for (Finding finding : event.findings) {
        // Change the hash of a finding that --allow excuses, so that it is not merged with one that is not excused.
        if (waivers.severityOf(finding) == Severity::eAllowed) finding.identity = ~finding.identity;
        finding.runs = {label()};
        if (findings.add(finding)) added.push_back(finding);
    }
    return added;
}

std::string Run::name() const { return width == 0 ? device : fmt::format("{}:{}", device, width); }

std::string Run::label() const { return (device.front() <= '9' ? "size " : "") + name(); }

std::string Run::whyUnchecked() const {
    if (ending.stopped) {
        std::string text = ending.timedOut ? "The time of --timeout ran out." : "The run was interrupted.";
        for (const std::string& activity : ending.activities) text += ' ' + printable(activity, 2 * screenWidth);
        return ending.activities.empty() ? text + " The command was neither in a shader nor waiting for the device."
                                         : text;
    }
    if (!ending.survivors.empty()) {
        const std::set<std::string_view> names(ending.survivors.begin(), ending.survivors.end());
        return fmt::format("The command ended before {}, whose later work was not checked. Have it wait for all that "
                           "it starts.",
                           printable(join(std::vector(names.begin(), names.end()), " and ")));
    }
    if (lostWork) return "The device was lost, so some of the command's work did not run.";
    if (dispatches != 0) return "";
    return findings.all().empty() ? whyIdle(progress) : "No dispatch ran.";
}

Results::Results(std::vector<Run> allRuns, Waivers allowed) : runs(std::move(allRuns)), waivers(std::move(allowed)) {
    Findings merged;
    std::set<std::uint64_t> survived;
    for (const Run& run : runs) {
        for (const Finding& finding : run.findings.all()) {
            merged.add(finding);
            if (!run.ending.failed()) survived.insert(finding.identity);
        }
    }
    // Sort stably by severity, then put first the problems seen only when the program failed, as they may be why.
    std::multimap<std::pair<Severity, bool>, Finding> ranked;
    for (const Finding& finding : merged.all())
        ranked.emplace(std::pair{waivers.severityOf(finding), survived.contains(finding.identity)}, finding);
    for (const auto& [rank, finding] : ranked) findings.push_back(finding);
}

bool Results::isWrong(const Run& run) const {
    return run.ending.failed() ||
           std::ranges::any_of(run.findings.all(), [&](const Finding& finding) { return waivers.isFault(finding); });
}

Exit Results::verdict() const {
    if (runs.back().ending.stopped && !runs.back().ending.timedOut) return Exit::eNoAnswer;
    if (std::ranges::any_of(runs, [&](const Run& run) { return isWrong(run); })) return Exit::eFailed;
    return isAllChecked() ? Exit::ePassed : Exit::eNoAnswer;
}

bool Results::isAllChecked() const {
    return std::ranges::all_of(runs, [](const Run& run) { return run.whyUnchecked().empty(); });
}

} // namespace tools::runner
