#include "verifier/search/queue.hpp"

namespace tools::verifier {

InputQueue::InputQueue(const Runner& runner, Goals& goals, std::optional<Choices> first)
    : mutator(runner), runner_(&runner), goals_(&goals) {
    if (!first || first->fills.size() != runner.resources.all.size() ||
        first->values.size() != runner.resources.parameters.size())
        first = mutator.first();
    std::erase_if(first->constants, [&](const auto& x) { return !runner.subject.constants.contains(x.first); });
    add(0, {*first, true});
}

void InputQueue::add(std::size_t rank, Candidate candidate) {
    if (runner_->job.expectations.empty() || tried_.empty()) queue_.emplace(rank, std::move(candidate));
}

bool InputQueue::isNew(Candidate& candidate) {
    Choices& choices = candidate.choices = runner_->maker.normalized(std::move(candidate.choices));
    choices.groupsFollowSize = groupsFollowSize;
    if (groupsFollowSize) choices.groups[0] = 1;
    const int thoroughness = 1 + (candidate.isCertain ? 1 : 0) + (candidate.isLong ? 2 : 0);
    return std::exchange(tried_[choices], std::max(tried_[choices], thoroughness)) < thoroughness;
}

std::optional<Candidate> InputQueue::next(bool isStuck) {
    const Job& job = runner_->job;
    const std::vector<Choices>& parents = corpus_.empty() ? failures_ : corpus_;
    for (;;) {
        if (isStuck && !parents.empty() && static_cast<double>(randomInputs_) < job.budget * tuning::mostRandomInputs &&
            (queue_.empty() || count_ > tuning::inputsBeforeRandom + 2 * randomInputs_)) {
            // Newer inputs tend to reach more code, so they are likelier to be picked for mutation.
            const std::uint64_t seed = scramble(scramble(job.seed) + ++randomInputs_);
            const Choices& parent = parents[std::max(seed % parents.size(), (seed >> 32) % parents.size())];
            add(rank_, {mutator.atRandom(parent, suspects_, seed)});
        }
        if (queue_.empty()) return std::nullopt;
        auto entry = queue_.extract(queue_.begin());
        Candidate& candidate = entry.mapped();
        const bool isLate = !isStuck && static_cast<double>(count_) > job.budget * tuning::mostInputs;
        if ((isLate && !candidate.isCertain) || (candidate.isNeeded && !candidate.isNeeded()) || !isNew(candidate))
            continue;
        ++count_;
        rank_ = entry.key();
        return std::move(candidate);
    }
}

void InputQueue::startFrom(const Choices& first, const Targets& loopBounds) {
    base = first;
    queue_.clear();
    aimedAt_.clear();
    rank_ = aims_ = 0;
    for (std::size_t rank = 0; const Choices& standard : mutator.standard(first))
        add(rank += tuning::rankPerPattern, {standard, true});
    for (const std::size_t index : loopBounds.buffers)
        add(tuning::rankOfGuesses, {withFill(first, {index}, "sorted"), true});
}

void InputQueue::repair(const Candidate& failed, const Targets& blamed, bool timedOut) {
    const Choices& from = failed.choices;
    const Targets everything = runner_->maker.madeUp();
    const Targets& targets = blamed.empty() ? everything : blamed;
    const bool isCertain = failed.isCertain || (blamed.empty() && base);
    Choices simpler = withSimplerData(from, targets);
    for (const std::size_t index : targets.buffers)
        if (base) simpler.fills[index] = base->fills[index];
    if (!base || !blamed.empty()) add(rank_ + 1, {simpler, isCertain});
    add(rank_ + 1, {mutator.withSmallerValues(from, targets), isCertain});
    for (const Choices& fewer : withFewerGroups(from))
        add(rank_ + (blamed.empty() || base ? 2 : tuning::rankPerPattern), {fewer, isCertain});
    if (base) return;
    // Integer inputs are often strides and extents that get multiplied, so all are capped at one small value at once.
    for (const std::uint64_t value : tuning::smallValues)
        if (failures_.empty() && from.values.size() > tuning::mostOrigins / 2)
            add(0, {mutator.withSmallerValues(from, everything, value), true});
    failures_.push_back(from);
    suspects_ = blamed;
    const std::size_t later = rank_ + (blamed.empty() ? 0 : tuning::rankOfGuesses);
    if (timedOut) add(later, {from, true, true});
    for (const Choices& other : mutator.ofConstants(from)) add(later + 3, {other});
}

/// Queues mutations of `from` that seek the uncovered outcomes of the loop or comparison `index`. `ofUnreached` are the
/// shader inputs that guard subgroup code which has not run yet. Mutations of those go to the front of the queue.
void InputQueue::aimAtProbe(const Choices& from, const Run& run, std::size_t index, const sim::Origins& ofUnreached) {
    const sim::Kernel& kernel = *run.kernel;
    const sim::Probe& probe = kernel.survey().probes[index];
    const sim::Observation& seen = run.outcome.observations[index];
    const bool isLoop = probe.kind == ProbeKind::eLoop;
    const Events wanted = eventsOfInterest(probe.kind);
    // Target a comparison again from later inputs, since one of them may satisfy the rest of a compound condition.
    const bool isAgain = !aimedAt_.insert(&probe).second;
    const bool isConstant = !isLoop && (seen.events & wanted).count() == 1 && !seen.events[Event::eMixed];
    if (isAgain && (!isConstant || queue_.size() > 4 * tuning::mostInputs)) return;
    const auto isNeeded = [=, this, &kernel, size = run.settings.size()] {
        return isAgain ? goals_->leavesUnreached(ProbeKind::eBlock, size)
                       : (wanted & ~goals_->seen(kernel, index, size)).any();
    };
    const std::size_t delay = isAgain ? tuning::mostInputs : 0;
    const auto addAll = [&](std::vector<Choices> all, bool isUrgent) {
        std::erase(all, from);
        for (const Choices& x : all)
            add(isUrgent ? rank_ + delay / tuning::rankPerPattern : delay + aims_++, {x, false, false, isNeeded});
    };
    for (std::size_t side = 0; side < 2; ++side) {
        const sim::Origins& origins = probe.origins.at(side);
        if (origins.count() > tuning::mostOrigins) continue;
        const Targets targets = runner_->maker.madeUp(kernel, origins);
        const auto [own, other] = std::pair{seen.operands.at(side), seen.operands.at(1 - side)};
        addAll(isLoop ? mutator.atLoop(from, targets)
                      : mutator.atComparison(from, targets, own, other, {"all:", "rare:"}),
               ((origins & ofUnreached) >> 1).any());
        // If a subgroup vote uses the comparison, also try data that makes it true in only part of each workgroup.
        if (isLoop || isAgain || targets.buffers.empty() || (origins & originsOf(kernel, ProbeKind::eVote)).none())
            continue;
        for (const Choices& x : mutator.atComparison(from, {targets.buffers}, own, other, {"rare:", "last:", "first:"}))
            add(tuning::rankOfGuesses + aims_++, {x, true});
    }
}

void InputQueue::aim(const Choices& from, const Run& run) {
    const std::vector<sim::Probe>& probes = run.kernel->survey().probes;
    sim::Origins ofUnreached;
    for (std::size_t i = 0; i < probes.size(); ++i)
        if (probes[i].kind == ProbeKind::eCritical &&
            !goals_->seen(*run.kernel, i, run.settings.size())[Event::eReached])
            ofUnreached |= probes[i].origins[0];
    corpus_.push_back(from);
    suspects_ = runner_->maker.madeUp(*run.kernel, ofUnreached);
    // A specialization constant that selects code is tried at all subgroup sizes, even if it adds no coverage.
    const auto selectsCode = [&](const auto& x) {
        const OpenConstant& constant = runner_->subject.constants.at(x.first);
        return constant.isFlag || constant.setsWorkgroup || constant.compared.contains(x.second);
    };
    for (const Choices& other : aimedAt_.insert(run.kernel).second ? mutator.ofConstants(from) : std::vector<Choices>{})
        add(aims_++, {other, from.constants.empty() && std::ranges::all_of(other.constants, selectsCode)});
    for (std::size_t i = 0; i < probes.size(); ++i)
        if (run.outcome.observations[i].events[Event::eReached] &&
            (probes[i].kind == ProbeKind::eLoop || probes[i].kind == ProbeKind::eComparison))
            aimAtProbe(from, run, i, ofUnreached);
}

} // namespace tools::verifier
