#include "cli/check/checker.hpp"

#include "support/lists.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <ranges>

namespace tools {

Checker::Checker(std::span<const Subject> shaders, const Fleet& devices)
    : subjects(shaders), fleet(devices), firsts_(subjects.size()), passes_(subjects.size()) {
    std::vector<bool> isFallback(subjects.size());
    for (const Subject& subject : subjects)
        if (subject.fallback) isFallback[*subject.fallback] = true;
    for (std::size_t index = 0; index < subjects.size(); ++index) {
        const Subject& subject = subjects[index];
        if (!isFallback[index])
            for (std::optional member = index; member; member = subjects[*member].fallback)
                firsts_[*member].push_back(index);
        if (!subject.candidate || (!isFallback[index] && !subject.fallback && subject.except.empty())) continue;
        for (const Verdict& verdict : judgeKinds(*subject.candidate)) passes_[index].push_back(passes(verdict));
    }
}

std::vector<Verdict> Checker::judgeKinds(const Candidate& candidate) const {
    return mapped<Verdict>(fleet.firstOfKind,
                           [&](std::size_t device) { return judge(fleet.devices[device], candidate); });
}

Excuse Checker::excuseOfChain(std::size_t first, std::size_t device) const {
    Excuse excuse = Excuse::eNone;
    for (std::optional member = first; member; member = subjects[*member].fallback) {
        if (!passes_[*member].empty() && passes_[*member][fleet.kindOf[device]]) return Excuse::eFallback;
        for (const std::string& name : subjects[*member].except)
            if (isNamed(fleet.devices[device], name)) excuse = Excuse::eException;
    }
    return excuse;
}

ShaderResult Checker::check(std::size_t subject) const {
    const std::vector<std::size_t>& firsts = firsts_[subject];
    ShaderResult result{subjects[subject], fleet, firsts.front() != subject};
    if (!result.subject.candidate) return result;
    result.verdicts = judgeKinds(*result.subject.candidate);
    result.excuses.resize(fleet.devices.size());
    for (std::size_t device = 0; device < fleet.devices.size(); ++device) {
        if (passes(result.on(device))) ++result.passCount;
        // A fallback does not excuse a failure to state subgroup sizes, as a program would still pick this shader.
        if (passes(result.on(device)) || result.failureOn(device).code == noClaimCode) continue;
        const auto hasNoShader = [&](std::size_t first) { return excuseOfChain(first, device) == Excuse::eNone; };
        if (!result.isFallback) result.excuses[device] = excuseOfChain(subject, device);
        else if (std::ranges::none_of(firsts, hasNoShader)) result.excuses[device] = Excuse::eNotNeeded;
    }
    return result;
}

Exit Checker::checkEach(const std::function<void(const ShaderResult&)>& visit) const {
    // A device file that cannot be read fails the check, since its device is unknown.
    Exit exit = passedIf(fleet.brokenFiles.empty());
    for (std::size_t index = 0; index < subjects.size(); ++index) {
        if (!subjects[index].candidate) printProblem(subjects[index].problem);
        const ShaderResult result = check(index);
        visit(result);
        exit = std::max(exit, subjects[index].candidate ? passedIf(result.countFailures() == 0) : Exit::eNoAnswer);
    }
    return exit;
}

std::vector<std::string> Checker::needlessExceptions() const {
    std::vector<std::string> sentences;
    for (std::size_t index = 0; index < subjects.size(); ++index) {
        for (const std::string& name : subjects[index].except) {
            const auto needsIt = [&](std::size_t device) {
                const auto fails = [&](std::size_t first) { return excuseOfChain(first, device) != Excuse::eFallback; };
                return isNamed(fleet.devices[device], name) && std::ranges::any_of(firsts_[index], fails);
            };
            if (std::ranges::none_of(std::views::iota(std::size_t{0}, fleet.devices.size()), needsIt))
                sentences.push_back(subjects[index].name + " no longer needs \"" + name + "\" in its except list.");
        }
    }
    return sentences;
}

} // namespace tools
