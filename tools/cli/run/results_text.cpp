#include "cli/run/results.hpp"
#include "report/finding_text.hpp"
#include "simulator/simulator.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace tools::runner {
namespace {

/// The most items that a list in the report shows. For any further items, only their number is printed.
constexpr std::size_t mostShown = 10;

std::string listed(const std::vector<std::string>& names) {
    const std::vector<std::string_view> views(names.begin(), names.end());
    return views.size() > 6 ? someOf(views, screenWidth / 2) : join(views, " and ");
}

std::vector<std::string> labelsOf(const Results& results, const auto& wanted) {
    std::vector<std::string> labels;
    for (const Run& run : results.runs)
        if (wanted(run)) labels.push_back(run.label());
    return labels;
}

std::string onRuns(const std::vector<std::string>& labels, const Results& results) {
    return labels.size() > 1 && labels.size() == results.runs.size() ? "in every run" : "on " + listed(labels);
}

std::vector<Finding> findingsOf(const Results& results, Severity severity) {
    std::vector<Finding> found;
    std::ranges::copy_if(results.findings, std::back_inserter(found),
                         [&](const Finding& finding) { return results.waivers.severityOf(finding) == severity; });
    return found;
}

std::string headline(const Results& results) {
    const std::size_t faults = findingsOf(results, Severity::eFault).size();
    const auto failed = labelsOf(results, [](const Run& run) { return run.ending.failed(); });
    const std::string failure = failed.empty() ? "" : fmt::format("The command failed {}.\n", onRuns(failed, results));
    if (faults != 0)
        return failure +
               fmt::format("Found {}{}.\n", counted(faults, "fault"), faults == 1 ? "" : ", the likeliest cause first");
    if (results.verdict() == Exit::ePassed)
        return fmt::format("No fault was found in {}.\n", counted(results.runs.size(), "run"));
    return failure + (results.isAllChecked()
                          ? "No fault was found in a shader, but only the command judges its results.\n"
                          : "No fault was found, but not all was checked.\n");
}

std::string findingsText(const Results& results, Severity severity) {
    const std::vector<Finding> found = findingsOf(results, severity);
    std::string text;
    for (const Finding& finding : std::span{found}.first(std::min(found.size(), mostShown))) {
        std::string remark = fmt::format("{}, {}", counted(finding.count, "time"), onRuns(finding.runs, results));
        if (finding.kind == name(vksg::sim::FaultKind::eEndless))
            remark += ". If it only needs longer, raise --max-steps.";
        text += '\n' + findingText(finding, severity, severity == Severity::eRefusal ? "" : remark);
    }
    if (found.size() > mostShown) text += fmt::format("\n--json lists {} more.\n", found.size() - mostShown);
    return text;
}

std::string uncheckedText(const Results& results) {
    std::vector<std::string> reasons{""};
    std::string text;
    for (const Run& run : results.runs) {
        const std::string reason = run.whyUnchecked();
        if (!addNew(reasons, reason)) continue;
        const auto labels = labelsOf(results, [&](const Run& other) { return other.whyUnchecked() == reason; });
        text += '\n' + wrap(labels.size() == results.runs.size() ? reason : listed(labels) + ": " + reason, 0);
    }
    return text;
}

std::string commandCell(const Ending& ending) {
    if (ending.stopped) return ending.timedOut ? "timed out" : "interrupted";
    if (ending.signal != 0) return fmt::format("signal {} ({})", ending.signal, strsignal(ending.signal));
    return ending.exitCode == 0 ? "passed" : fmt::format("exit code {}", ending.exitCode);
}

/// Summarizes a run's findings, as in "2 out-of-bounds, 1 race, 1 note". Repeats at one source location count once.
std::string faultsCell(const Run& run, const Waivers& waivers) {
    std::map<std::string, std::size_t> faults;
    std::map<Severity, std::size_t> places;
    for (const Finding& finding : run.findings.all()) {
        ++places[waivers.severityOf(finding)];
        if (waivers.isFault(finding)) ++faults[finding.kind];
    }
    std::string text;
    for (const auto& [kind, count] : faults) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, kind);
    if (text.empty()) text = run.dispatches == 0 ? "not checked" : "none";
    if (const std::size_t count = places[Severity::eAllowed]) text += fmt::format(", {} allowed", count);
    if (const std::size_t count = places[Severity::eNote]) text += ", " + counted(count, "note");
    if (const std::size_t count = places[Severity::eRefusal]) text += fmt::format(", {} refused", count);
    return text;
}

std::string tableText(const Results& results) {
    std::vector<std::vector<std::string>> rows{{"Simulated device", "Command", "Dispatches", "Faults"}};
    for (const Run& run : results.runs) {
        rows.push_back(
            {run.label(), commandCell(run.ending), std::to_string(run.dispatches), faultsCell(run, results.waivers)});
    }
    return tabulate(rows);
}

std::string savedText(const Saved& saved) {
    std::string text;
    for (const std::string& sentence : std::span{saved.leftOut}.first(std::min(saved.leftOut.size(), mostShown)))
        text += wrap(sentence, 0);
    if (saved.leftOut.size() > mostShown)
        text += fmt::format("--json lists {} more that were left out.\n", saved.leftOut.size() - mostShown);
    if (saved.entries == 0) return text + "Nothing was saved.\n";
    return text + fmt::format("Saved {}. To try {} at each size: vk-subgroup verify --manifest {}\n",
                              counted(saved.entries, "case"), saved.entries == 1 ? "it" : "them",
                              printable(saved.manifest));
}

std::string nextStep(const Results& results) {
    if (results.saved) return savedText(*results.saved);
    const std::vector<Finding> faults = findingsOf(results, Severity::eFault);
    if (faults.empty() || faults.front().place.instruction == 0) return "";
    if (faults.front().place.line == 0) return "Compile the shaders with -g to see each file and line.\n";
    return fmt::format("Mend the first fault. If it does no harm, add --allow {}\n",
                       printable(waiverFor(faults.front())));
}

} // namespace

std::string resultsText(const Results& results) {
    std::string closing;
    if (const std::size_t notes = findingsOf(results, Severity::eNote).size()) {
        closing = fmt::format("Not shown: {} on what only the specification forbids. --strict shows notes.\n",
                              counted(notes, "note"));
    }
    if (results.isAllChecked()) closing += needlessWaiversText(results.waivers.needless(results.findings));
    closing += nextStep(results);
    return '\n' + headline(results) + findingsText(results, Severity::eFault) +
           findingsText(results, Severity::eRefusal) + uncheckedText(results) + '\n' + tableText(results) +
           (closing.empty() ? "" : '\n' + closing);
}

} // namespace tools::runner
