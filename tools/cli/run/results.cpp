#include "cli/run/results.hpp"

#include "support/text.hpp"

#include "simulator.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace tools {
namespace {

using vksg::driver::Finding;

bool isRefusal(const Finding& finding) { return finding.kind == vksg::driver::refusedKind; }

bool isFault(const Finding& finding, const Tolerance& tolerance) {
    return !isRefusal(finding) && (!finding.note || tolerance.strict) && !tolerance.allowed.contains(finding.kind);
}

bool failed(const Run& run, const Tolerance& tolerance) {
    return run.commandFailed() ||
           std::ranges::any_of(run.report.findings.all(), [&](const Finding& f) { return isFault(f, tolerance); });
}

/// A bare size would read as a count.
std::string labelOf(const Run& run) { return (run.device.front() <= '9' ? "size " : "") + run.device; }

std::string findingText(const Finding& finding, std::span<const std::string> runs) {
    if (isRefusal(finding)) return vksg::driver::describe(finding);
    const std::vector<std::string_view> labels(runs.begin(), runs.end());
    const bool isEndless = finding.kind == name(vksg::sim::FaultKind::eEndless);
    return vksg::driver::describe(finding) + "    " + counted(finding.count, "time") + ", on " + join(labels, " and ") +
           (isEndless ? ". If it only needs longer, raise --max-steps.\n" : "\n");
}

/// Faults come last, next to the table. What the user has allowed is only counted there.
std::string findingsText(std::span<const Run> runs, const Tolerance& tolerance) {
    vksg::driver::Findings findings;
    std::map<std::uint64_t, std::vector<std::string>> runsAtPlace;
    for (const Run& run : runs) {
        for (const Finding& finding : run.report.findings.all()) {
            findings.add(finding);
            runsAtPlace[finding.place].push_back(labelOf(run));
        }
    }
    std::string others;
    std::string faults;
    bool lacksLine = false;
    for (const Finding& finding : findings.all()) {
        if (tolerance.allowed.contains(finding.kind)) continue;
        (isFault(finding, tolerance) ? faults : others) += '\n' + findingText(finding, runsAtPlace[finding.place]);
        lacksLine =
            lacksLine || (finding.line == 0 && !isRefusal(finding) && finding.kind != vksg::driver::invalidKind);
    }
    return others + faults + (lacksLine ? "\nCompile the shaders with -g to see each file and line.\n" : "");
}

/// Empty if a dispatch ran, or a finding already says why none did.
std::string whyIdle(const vksg::driver::Report& report) {
    if (report.dispatches != 0 || !report.findings.all().empty()) return "";
    if (!report.loaded) return "No dispatch ran: the command did not load the simulated driver.";
    if (report.devices != 0) return "No dispatch ran, so nothing was checked.";
    return "No dispatch ran: the command created no device. A simulated one has no graphics, images or windows.";
}

std::string commandCell(const Run& run) {
    if (run.signal != 0) return "signal " + std::to_string(run.signal) + " (" + strsignal(run.signal) + ")";
    return run.exitCode == 0 ? "passed" : "exit code " + std::to_string(run.exitCode);
}

/// The number of places with each kind of fault, and with what does not count.
std::string faultsCell(const Run& run, const Tolerance& tolerance) {
    std::map<std::string, std::size_t> faults;
    std::size_t allowed = 0;
    std::size_t notes = 0;
    std::size_t refused = 0;
    for (const Finding& finding : run.report.findings.all()) {
        if (isFault(finding, tolerance)) ++faults[finding.kind];
        else if (tolerance.allowed.contains(finding.kind)) ++allowed;
        else if (finding.note) ++notes;
        else ++refused;
    }
    std::string text;
    for (const auto& [kind, places] : faults) text += (text.empty() ? "" : ", ") + std::to_string(places) + " " + kind;
    if (text.empty()) text = run.report.dispatches == 0 ? "not checked" : "none";
    if (allowed != 0) text += ", " + std::to_string(allowed) + " allowed";
    if (notes != 0) text += ", " + counted(notes, "note");
    if (refused != 0) text += ", " + std::to_string(refused) + " refused";
    return text;
}

std::string tableText(std::span<const Run> runs, const Tolerance& tolerance) {
    std::vector<std::vector<std::string>> rows{{"Simulated device", "Command", "Dispatches", "Faults"}};
    for (const Run& run : runs) {
        rows.push_back(
            {labelOf(run), commandCell(run), std::to_string(run.report.dispatches), faultsCell(run, tolerance)});
    }
    return tabulate(rows);
}

} // namespace

Exit verdictOn(std::span<const Run> runs, const Tolerance& tolerance) {
    if (std::ranges::any_of(runs, [&](const Run& run) { return failed(run, tolerance); })) return Exit::eFailed;
    const auto checkedNothing = [](const Run& run) { return run.report.dispatches == 0 || run.stopped; };
    return std::ranges::any_of(runs, checkedNothing) ? Exit::eNoAnswer : Exit::ePassed;
}

std::string resultsText(std::span<const Run> runs, const Tolerance& tolerance) {
    std::string text = findingsText(runs, tolerance);
    std::set<std::string> reasons{""};
    for (const Run& run : runs) {
        if (const std::string reason = whyIdle(run.report); reasons.insert(reason).second) text += '\n' + reason + '\n';
    }
    return text + '\n' + tableText(runs, tolerance);
}

} // namespace tools
