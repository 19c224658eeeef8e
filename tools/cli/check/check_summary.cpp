#include "cli/check/check_report.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <map>

namespace tools {
namespace {

/// One reason for rejection, with all the shaders and devices that it affects, for the summary of `vk-subgroup check`.
struct Cause {
    std::vector<std::string_view> shaders;
    std::vector<bool> devices; ///< For each device being checked, whether a shader breaks the rule there.
    Failure example;           ///< The failure to show, from the shader that has it on the most devices.
    std::string exampleOf;
    std::size_t exampleDevices = 0;
};

/// The folder that all of the shaders' paths begin with, including its last separator. Empty if there is none.
std::string_view commonFolder(std::span<const Subject> subjects) {
    std::string_view common = subjects.front().name;
    for (const Subject& subject : subjects) common = {common.begin(), std::ranges::mismatch(common, subject.name).in1};
    return common.substr(0, common.find_last_of("/\\") + 1);
}

class Summary {
public:
    explicit Summary(const Checker& checker) : subjects_(checker.subjects), fleet_(checker.fleet) {}

    void add(const ShaderResult& result) {
        const std::string name = printable(nameOf(result.subject));
        if (const auto& candidate = result.subject.candidate) {
            table_.push_back({name, describeClaim(*candidate), describeWorkgroup(result, *candidate),
                              fmt::format("{} of {}", result.passCount, fleet_.devices.size()),
                              describeOutcome(result)});
            if (result.countFailures() == 0) ++passed_;
            else addCauses(result);
        } else {
            table_.push_back({name, "", "", "", paint(Colour::eRed, "cannot be checked")});
            ++unreadable_;
        }
    }

    void print(std::span<const std::string> notes) const {
        if (!folder_.empty()) std::cout << "In " << printable(folder_) << '\n';
        std::cout << tabulate(table_) << '\n';
        auto causes = mapped<const Cause*>(causes_, [](const auto& entry) { return &entry.second; });
        std::ranges::sort(causes, std::greater{}, [](const Cause* cause) {
            return std::tuple{cause->shaders.size(), std::ranges::count(cause->devices, true), cause->example.rule()};
        });
        for (const Cause* cause : causes) std::cout << describe(*cause);
        for (const std::string& note : notes) std::cout << paint(Colour::eYellow, "Note: ") << printable(note) << '\n';
        if (!causes.empty() || !notes.empty()) std::cout << '\n';
        if (const std::string omissions = fleet_.describeOmissions(); !omissions.empty())
            std::cout << omissions << '\n';
        std::cout << totals() << '\n';
    }

private:
    [[nodiscard]] std::string_view nameOf(const Subject& subject) const {
        return std::string_view{subject.name}.substr(folder_.size());
    }

    [[nodiscard]] std::string describeOutcome(const ShaderResult& result) const {
        const std::size_t failures = result.countFailures();
        std::string text =
            failures == 0 ? paint(Colour::eGreen, "ok") : paint(Colour::eRed, "fails on " + std::to_string(failures));
        if (result.isFallback) text += ", as a fallback";
        if (const auto fallback = result.subject.fallback; fallback && result.count(Excuse::eFallback) != 0)
            text += fmt::format(", {} by {}", result.count(Excuse::eFallback), printable(nameOf(subjects_[*fallback])));
        if (const std::size_t excepted = result.count(Excuse::eException))
            text += fmt::format(", {} excepted", excepted);
        return text;
    }

    void addCauses(const ShaderResult& result) {
        // The failing devices, grouped so that identical devices share a list.
        std::vector<std::vector<std::size_t>> failing(result.verdicts.size());
        for (std::size_t device = 0; device < fleet_.devices.size(); ++device)
            if (!passes(result.on(device)) && result.excuses[device] == Excuse::eNone)
                failing[fleet_.kindOf[device]].push_back(device);
        const std::string_view name = nameOf(result.subject);
        struct Alike {
            std::size_t first;
            std::size_t count = 0;
        };
        std::map<std::string_view, Alike> byMessage;
        for (const std::vector<std::size_t>& devices : failing) {
            if (devices.empty()) continue;
            const Failure& failure = result.failureOn(devices[0]);
            Cause& cause = causes_[failure.rule()];
            if (cause.shaders.empty() || cause.shaders.back() != name) cause.shaders.push_back(name);
            cause.devices.resize(fleet_.devices.size());
            for (const std::size_t device : devices) cause.devices[device] = true;
            Alike& alike = byMessage.try_emplace(failure.message, Alike{devices[0]}).first->second;
            alike.count += devices.size();
            if (alike.count <= cause.exampleDevices) continue;
            cause.example = failure;
            cause.exampleOf = std::string{name} + " on " + fleet_.devices[alike.first].label;
            cause.exampleDevices = alike.count;
        }
    }

    [[nodiscard]] std::string describe(const Cause& cause) const {
        const auto heading = [&](Colour colour, const std::string& label) {
            return paint(colour, label) + someOf(cause.shaders, screenWidth - label.size()) + "\n  ";
        };
        if (cause.example.code == noClaimCode)
            return heading(Colour::eYellow, "No size is claimed: ") + wrap(cause.example.message, 2);
        std::vector<std::string_view> names;
        for (std::size_t index = 0; const Device& device : fleet_.devices)
            if (cause.devices[index++]) names.push_back(device.id.empty() ? device.label : device.id);
        const std::string where = " on " + counted(names.size(), "device") + ": ";
        return (cause.example.isUnknown() ? heading(Colour::eYellow, "Unknown" + where)
                                          : heading(Colour::eRed, "Rejected" + where)) +
               wrap(printable(cause.exampleOf + ": " + cause.example.message), 2) + "  - " +
               someOf(names, screenWidth - 4) + '\n';
    }

    [[nodiscard]] std::string totals() const {
        return fmt::format("{} of {} {} {} on {}{}.", passed_, counted(subjects_.size(), "shader"),
                           passed_ == 1 ? "passes" : "pass", checksMade, counted(fleet_.devices.size(), "device"),
                           unreadable_ == 0 ? "" : fmt::format(", and {} cannot be checked", unreadable_));
    }

    std::span<const Subject> subjects_;
    const Fleet& fleet_;
    std::string_view folder_ = commonFolder(subjects_); // The shaders' common folder, which is printed only once.
    std::vector<std::vector<std::string>> table_{{"Shader", "Sizes", "Workgroup", "Devices", ""}};
    std::map<decltype(Failure{}.rule()), Cause> causes_;
    std::size_t passed_ = 0;
    std::size_t unreadable_ = 0;
};

} // namespace

Exit printSummary(const Checker& checker, std::span<const std::string> notes) {
    Summary summary{checker};
    const Exit exit = checker.checkEach([&](const ShaderResult& result) { summary.add(result); });
    summary.print(notes);
    return exit;
}

} // namespace tools
