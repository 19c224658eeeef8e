#include "verifier/goals.hpp"

#include <ranges>

namespace tools::verifier {

using enum sim::Observation::Event;

sim::Origins originsOf(const sim::Kernel& kernel, ProbeKind kind) {
    sim::Origins origins;
    for (const sim::Probe& probe : kernel.survey().probes)
        if (probe.kind == kind) origins |= probe.origins[0] | probe.origins[1];
    return origins;
}

Events eventsOfInterest(ProbeKind kind) {
    if (kind < ProbeKind::eLoop) return Events{}.set(eReached);
    if (kind == ProbeKind::eLoop) return Events{}.set(eFirstRepeated).set(eLastRepeated);
    const bool isVote = kind == ProbeKind::eVote;
    return Events{}.set(eAllTrue).set(eAllFalse).set(eMixed).set(eAllTrueInSome, isVote).set(eAllFalseInSome, isVote);
}

void Goals::expect(const sim::Kernel& kernel) {
    if (!byKernel_.try_emplace(&kernel).second) return;
    std::map<std::pair<ProbeKind, std::uint32_t>, std::size_t> copies;
    for (const sim::Probe& probe : kernel.survey().probes) {
        // A write may depend on subgroups under some specialization constants only. Both cases share one coverage goal.
        const ProbeKind kind = probe.kind == ProbeKind::eWrite ? ProbeKind::eCritical : probe.kind;
        Goal& goal =
            goals_[{kind, probe.instruction, kind < ProbeKind::eLoop ? 0 : copies[{kind, probe.instruction}]++}];
        if (goal.probe == nullptr || goal.probe->kind == ProbeKind::eWrite)
            std::tie(goal.kernel, goal.probe) = std::pair{&kernel, &probe};
        byKernel_[&kernel].push_back(&goal);
    }
}

Events Goals::seen(const sim::Kernel& kernel, std::size_t probe, SubgroupSize size) {
    expect(kernel);
    return byKernel_[&kernel][probe]->seen.at(size.log2());
}

bool Goals::isAdvancedBy(const Run& run, bool onlyGoals) {
    for (std::size_t i = 0; i < run.outcome.observations.size(); ++i) {
        const ProbeKind kind = run.kernel->survey().probes[i].kind;
        const Events news = run.outcome.observations[i].events & ~seen(*run.kernel, i, run.settings.size());
        if ((news & eventsOfInterest(kind)).any() && (!onlyGoals || kind != ProbeKind::eComparison)) return true;
    }
    return false;
}

void Goals::add(const Run& run) {
    expect(*run.kernel);
    for (std::size_t i = 0; i < run.outcome.observations.size(); ++i) {
        const Events events = run.outcome.observations[i].events;
        Goal& goal = *byKernel_[run.kernel][i];
        goal.seen.at(run.settings.size().log2()) |= events;
        goal.always.try_emplace({&run.kernel->survey().probes[i], run.settings.size()}, events).first->second &= events;
    }
}

/// Returns what a block, loop or vote has yet to do at a subgroup size. A block that ran at any size is covered, except
/// that it must also run at larger sizes if other input data could lead to it there.
Events Goals::Goal::missing(SubgroupSize size, bool isOneSubgroup) const {
    if (probe->kind == ProbeKind::eWrite || probe->kind == ProbeKind::eComparison) return {};
    if (probe->kind < ProbeKind::eLoop) {
        Events paths = Events{}.set(eReachable, always.empty());
        for (const auto& [key, events] : always) paths |= key.second == size ? events : Events{};
        const SizeSet at = sizesWhere(SizeSet::all(), [&](SubgroupSize x) { return seen.at(x.log2())[eReached]; });
        return Events{}.set(eReached, at.empty() ? paths[eReachable] : paths[eReachableByData] && at.largest() < size);
    }
    const Events own = seen.at(size.log2());
    if (!own[eReached] || (probe->origins[0] >> 1).none()) return {};
    Events wanted = eventsOfInterest(probe->kind).reset(eAllFalseInSome);
    if (size.value() == 1) wanted.reset(eMixed);
    if (isOneSubgroup || own[eAllFalseInSome]) wanted.reset(eAllTrueInSome);
    return wanted & ~own;
}

bool Goals::leavesUnreached(ProbeKind kind, SubgroupSize size) const {
    return std::ranges::any_of(goals_ | std::views::values, [&](const Goal& x) {
        return x.probe->kind == kind && x.missing(size, false)[eReached];
    });
}

std::vector<UnmetGoal> Goals::unmet(SizeSet sizes, const Runner& runner) const {
    const SizeSet oneSubgroup = runner.subject.sizesWithOneSubgroup();
    std::map<std::tuple<bool, std::string, std::uint32_t, std::size_t>, UnmetGoal> byLine;
    for (const Goal& goal : goals_ | std::views::values) {
        for (std::size_t event = 0; event < eEventCount; ++event) {
            const SizeSet lacking =
                sizesWhere(sizes, [&](SubgroupSize x) { return goal.missing(x, oneSubgroup.contains(x)).test(event); });
            if (lacking.empty()) continue;
            const Place place = goal.kernel->place(goal.probe->instruction);
            const std::uint32_t line = place.line != 0 ? place.line : place.instruction;
            const UnmetGoal unmet{goal.probe->kind == ProbeKind::eCritical, static_cast<Event>(event), place,
                                  runner.maker.describe(runner.maker.madeUp(*goal.kernel, goal.probe->origins[0]))};
            if (unmet.isCritical) byLine.erase({true, place.file, line, event});
            SizeSet& known =
                byLine.try_emplace({!unmet.isCritical, place.file, line, event}, unmet).first->second.sizes;
            known = known | lacking;
        }
    }
    return {std::views::values(byLine).begin(), std::views::values(byLine).end()};
}

} // namespace tools::verifier
