#include "cli/check/coverage.hpp"

#include <algorithm>
#include <ranges>

namespace tools {

std::size_t Reach::countPasses() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(fleet.kindOf, [&](std::size_t kind) { return passes(verdicts[kind]); }));
}

std::size_t Reach::countFailures() const {
    return static_cast<std::size_t>(std::ranges::count(excuses, Excuse::eNone)) - countPasses();
}

Coverage::Coverage(std::span<const Subject> subjects, const Fleet& fleet)
    : subjects_(subjects), fleet_(fleet), firsts_(subjects.size()), passes_(subjects.size()) {
    std::vector<bool> isFallback(subjects.size());
    for (const Subject& subject : subjects) {
        if (subject.fallback) isFallback[*subject.fallback] = true;
    }
    for (std::size_t index = 0; index < subjects.size(); ++index) {
        const Subject& subject = subjects[index];
        if (!isFallback[index]) {
            for (std::optional member = index; member; member = subjects[*member].fallback)
                firsts_[*member].push_back(index);
        }
        if (!subject.candidate || (!isFallback[index] && !subject.fallback && subject.except.empty())) continue;
        for (const Verdict& verdict : judgeKinds(*subject.candidate)) passes_[index].push_back(passes(verdict));
    }
}

std::vector<Verdict> Coverage::judgeKinds(const Candidate& candidate) const {
    std::vector<Verdict> verdicts;
    verdicts.reserve(fleet_.firstOfKind.size());
    for (const std::size_t device : fleet_.firstOfKind) verdicts.push_back(judge(fleet_.devices[device], candidate));
    return verdicts;
}

bool Coverage::chainPasses(std::size_t first, std::size_t device) const {
    for (std::optional member = first; member; member = subjects_[*member].fallback) {
        if (!passes_[*member].empty() && passes_[*member][fleet_.kindOf[device]]) return true;
    }
    return false;
}

Excuse Coverage::excuseOfChain(std::size_t first, std::size_t device) const {
    if (chainPasses(first, device)) return Excuse::eFallback;
    for (std::optional member = first; member; member = subjects_[*member].fallback) {
        for (const std::string& name : subjects_[*member].except) {
            if (isNamed(fleet_.devices[device], name)) return Excuse::eException;
        }
    }
    return Excuse::eNone;
}

Reach Coverage::reach(std::size_t subject) const {
    const std::vector<std::size_t>& firsts = firsts_[subject];
    Reach reach{subjects_[subject], fleet_, firsts.front() != subject};
    if (const auto& candidate = reach.subject.candidate) reach.verdicts = judgeKinds(*candidate);
    reach.excuses.resize(fleet_.devices.size());
    for (std::size_t device = 0; device < fleet_.devices.size(); ++device) {
        // A shader with no declared subgroup sizes is never excused: a program would choose it, and not its fallback.
        const auto* failure = std::get_if<Failure>(&reach.on(device));
        if (failure == nullptr || failure->code == noClaimCode) continue;
        const auto hasNoShader = [&](std::size_t first) { return excuseOfChain(first, device) == Excuse::eNone; };
        if (!reach.isFallback) reach.excuses[device] = excuseOfChain(subject, device);
        else if (std::ranges::none_of(firsts, hasNoShader)) reach.excuses[device] = Excuse::eNotNeeded;
    }
    return reach;
}

std::vector<std::string> Coverage::needlessExceptions() const {
    std::vector<std::string> sentences;
    for (std::size_t index = 0; index < subjects_.size(); ++index) {
        for (const std::string& name : subjects_[index].except) {
            const auto needsIt = [&](std::size_t device) {
                return isNamed(fleet_.devices[device], name) &&
                       !std::ranges::all_of(firsts_[index],
                                            [&](std::size_t first) { return chainPasses(first, device); });
            };
            if (std::ranges::none_of(std::views::iota(std::size_t{0}, fleet_.devices.size()), needsIt))
                sentences.push_back(subjects_[index].name + " no longer needs \"" + name + "\" in its except list.");
        }
    }
    return sentences;
}

} // namespace tools
