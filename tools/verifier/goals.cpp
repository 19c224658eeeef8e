#include "verifier/goals.hpp"

namespace tools::verifier {
namespace {

using ProbeKind = sim::Probe::Kind;

bool isCode(ProbeKind kind) { return kind == ProbeKind::eBlock || kind == ProbeKind::eCritical; }

/// Returns the outcomes that the search tries to produce at a watched instruction of this kind.
Events eventsOfInterest(ProbeKind kind) {
    using enum sim::Observation::Event;
    if (isCode(kind)) return Events{}.set(eReached);
    if (kind == ProbeKind::eLoop) return Events{}.set(eFirstRepeated).set(eLastRepeated);
    const bool isVote = kind == ProbeKind::eVote;
    return Events{}.set(eAllTrue).set(eAllFalse).set(eMixed).set(eAllTrueInSome, isVote).set(eAllFalseInSome, isVote);
}

} // namespace

sim::Origins originsOf(const sim::Survey& survey, ProbeKind kind) {
    sim::Origins origins;
    for (const sim::Probe& probe : survey.probes) origins |= probe.kind == kind ? probe.origins[0] : sim::Origins{};
    return origins;
}

const std::vector<Goals::Goal*>& Goals::goalsOf(const sim::Kernel& kernel) {
    const auto [entry, isNew] = byKernel_.try_emplace(&kernel);
    std::map<std::pair<ProbeKind, std::uint32_t>, std::size_t> copies;
    for (const sim::Probe& probe : isNew ? kernel.survey().probes : std::span<const sim::Probe>{}) {
        const std::size_t copy = isCode(probe.kind) ? 0 : copies[{probe.kind, probe.instruction}]++;
        entry->second.push_back(
            &goals_.try_emplace({probe.kind, probe.instruction, copy}, Goal{&kernel, &probe}).first->second);
    }
    return entry->second;
}

Events Goals::seen(const sim::Kernel& kernel, std::size_t probe, SubgroupSize size) {
    return goalsOf(kernel)[probe]->seen.at(size.log2());
}

bool Goals::isAdvancedBy(const Run& run, bool onlyGoals) {
    for (std::size_t i = 0; i < run.outcome.observations.size(); ++i) {
        if (onlyGoals && run.kernel->survey().probes[i].kind == ProbeKind::eComparison) continue;
        const Events events =
            run.outcome.observations[i].events & eventsOfInterest(run.kernel->survey().probes[i].kind);
        if ((events & ~seen(*run.kernel, i, run.way.size())).any()) return true;
    }
    return false;
}

void Goals::add(const Run& run) {
    for (std::size_t i = 0; i < run.outcome.observations.size(); ++i) {
        const Events events = run.outcome.observations[i].events;
        const sim::Probe& probe = run.kernel->survey().probes[i];
        Goal& goal = *goalsOf(*run.kernel)[i];
        goal.seen.at(run.way.size().log2()) |= events;
        if (isCode(probe.kind))
            goal.always.try_emplace({&probe, run.way.behaviour.size}, events).first->second &= events;
    }
}

/// Returns the outcomes that runs at a subgroup size have yet to cover. Code that ran at one size counts as covered at
/// the others, unless it ran only at smaller sizes and different input data alone could reach it at this size.
Events Goals::missing(const Goal& goal, SubgroupSize size, bool isOneSubgroup) {
    using enum sim::Observation::Event;
    const Events seen = goal.seen.at(size.log2());
    const ProbeKind kind = goal.probe->kind;
    if (isCode(kind)) {
        Events ways = Events{}.set(eReachable, goal.always.empty());
        for (const auto& [key, events] : goal.always) ways |= key.second == size.value() ? events : Events{};
        const auto reached =
            sizesWhere(SizeSet::all(), [&](SubgroupSize at) { return goal.seen.at(at.log2())[eReached]; });
        const bool isDue = reached.empty() ? ways[eReachable] : ways[eReachableByData] && reached.largest() < size;
        return Events{}.set(eReached, isDue);
    }
    if (kind == ProbeKind::eComparison || !seen[eReached] || (goal.probe->origins[0] >> 1).none()) return {};
    Events wanted = eventsOfInterest(kind).reset(eAllFalseInSome);
    if (size.value() == 1) wanted.reset(eMixed);
    if (isOneSubgroup || seen[eAllFalseInSome]) wanted.reset(eAllTrueInSome);
    return wanted & ~seen;
}

bool Goals::leavesCodeUnreached(SubgroupSize size) const {
    return std::ranges::any_of(goals_,
                               [&](const auto& x) { return missing(x.second, size, false).test(Event::eReached); });
}

std::vector<UnmetGoal> Goals::unmet(SizeSet sizes, SizeSet holdingWorkgroup, const InputMaker& maker) const {
    std::map<std::tuple<bool, std::string, std::uint32_t, std::size_t>, UnmetGoal> byLine;
    for (const auto& [key, goal] : goals_) {
        for (std::size_t event = 0; event < Event::eEventCount; ++event) {
            const SizeSet lacking = sizesWhere(sizes, [&, &own = goal](SubgroupSize size) {
                return missing(own, size, holdingWorkgroup.contains(size)).test(event);
            });
            if (lacking.empty()) continue;
            const Place place = placeOf(goal.kernel->place(goal.probe->instruction));
            const std::uint32_t line = place.line != 0 ? place.line : place.instruction;
            const bool isCritical = goal.probe->kind == ProbeKind::eCritical;
            if (isCritical) byLine.erase({true, place.file, line, event});
            UnmetGoal& known =
                byLine
                    .try_emplace({!isCritical, place.file, line, event},
                                 UnmetGoal{goal.probe->kind,
                                           static_cast<Event>(event),
                                           place,
                                           {},
                                           maker.describe(maker.targetsOf(*goal.kernel, goal.probe->origins[0]))})
                    .first->second;
            known.sizes = known.sizes | lacking;
        }
    }
    std::vector<UnmetGoal> all;
    all.reserve(byLine.size());
    for (auto& [key, goal] : byLine) all.push_back(std::move(goal));
    return all;
}

std::pair<std::size_t, std::size_t> Goals::countBlocks(SizeSet sizes) const {
    std::pair<std::size_t, std::size_t> counts;
    for (const auto& [key, goal] : goals_) {
        if (goal.probe->kind != ProbeKind::eBlock) continue;
        counts.first += sizesWhere(
                            sizes,
                            [&seen = goal.seen](SubgroupSize size) {
                                return seen.at(size.log2())[Event::eReached];
                            }).empty()
                            ? 0U
                            : 1U;
        ++counts.second;
    }
    return counts;
}

} // namespace tools::verifier
