#include "verifier/search/search.hpp"

#include "verifier/search/experiment.hpp"
#include "verifier/search/mutations.hpp"

#include <ranges>

namespace tools::verifier {
namespace {

struct Candidate {
    Choices choices;
    /// Whether to run the input at all subgroup sizes even if the first two show no new coverage and no new fault.
    bool isCertain = false;
    bool isLong = false;              ///< Whether the input runs with the higher step limit, tuning::longRun.
    std::function<bool()> isNeeded{}; ///< If set, tells whether the coverage that this input aims at is still missing.
};

/// Returns the subgroup sizes to run. Comparison needs all of them, unless the user gave expected results, or a
/// reference size and the whole input. Then the requested sizes and the lane counts of their partly filled forms do.
SizeSet sizesToRun(const Runner& runner, SizeSet asked) {
    const Job& job = runner.job;
    const bool hasReference = job.reference && runner.subject.sizes().contains(*job.reference);
    if (job.expectations.empty() && !(hasReference && runner.maker.targetsOf(UINT16_MAX).empty()))
        return runner.subject.sizes();
    SizeSet sizes = asked | (hasReference ? SizeSet{*job.reference} : SizeSet{});
    for (const SubgroupSize size : asked) sizes = sizes | SizeSet{SizeSet::all().nearest(size.value() / 2)};
    return (sizes | (asked.contains(32) ? SizeSet{8} : SizeSet{})) & runner.subject.sizes();
}

class Search {
public:
    explicit Search(Runner& runner) : runner_(&runner), job_(&runner.job), mutator_(runner) {
        const Subject& subject = runner.subject;
        evidence_ = {job_->claimed.value_or(SizeSet::all()),
                     subject.sizesHoldingWorkgroup(),
                     subject.fullSizes(),
                     subject.leftOut,
                     subject.constants,
                     std::ranges::any_of(runner.resources.all, &Resource::isCompared)};
        const auto holdsResults = [](const Resource& x) { return x.isCompared() && !x.atomic; };
        for (const Resource& resource : runner.resources.all)
            if (resource.atomic && lastArray(*resource.block.layout).layout == nullptr &&
                std::ranges::any_of(runner.resources.all, holdsResults))
                evidence_.counters.insert(resource.label);
        for (const LeftOut& leftOut : subject.leftOut) evidence_.asked = evidence_.asked - leftOut.sizes;
        evidence_.effort.sizes = live_ = evidence_.asked.empty() ? SizeSet{} : sizesToRun(runner, evidence_.asked);
    }

    Evidence run() && {
        Effort& effort = evidence_.effort;
        enqueue(0, {mutator_.first(), true});
        for (std::size_t count = 0; !queue_.empty() && !(live_ & evidence_.asked).empty();) {
            auto next = queue_.extract(queue_.begin());
            Candidate& candidate = next.mapped();
            if ((candidate.isNeeded && !candidate.isNeeded()) || !isNew(candidate)) continue;
            const bool isSpent = count != 0 && runner_->budgetLeft() <= 0;
            effort.outOfBudget |= isSpent;
            if (isSpent) break;
            if (!candidate.isCertain && static_cast<double>(count) > job_->budget * tuning::mostInputs) continue;
            ++count;
            rank_ = next.key();
            attempt(candidate);
        }
        evidence_.variations = tryVariations(*runner_, kept_, live_ & evidence_.asked);
        if (effort.inputs != 0)
            evidence_.unmet = goals_.unmet(live_ & evidence_.asked, evidence_.holding, runner_->maker);
        if (!live_.empty() && !runner_->subject.kernel(live_.nearest(32)).survey().readsAtomics)
            evidence_.counters.clear();
        effort.madeUp = runner_->maker.describe(runner_->maker.targetsOf(UINT16_MAX));
        for (const SubgroupSize size : effort.sizes)
            std::tie(effort.blocksReached[size.value()], effort.blocks) = goals_.countBlocks({size});
        effort.lacksWorkgroups = mutator_.first().groups != Groups{1, 1, 1} &&
                                 effort.groups == std::set{Groups{1, 1, 1}} && !effort.groupsFollowSize;
        return std::move(evidence_);
    }

private:
    void enqueue(std::size_t rank, Candidate candidate) {
        if (job_->expectations.empty() || tried_.empty()) queue_.emplace(rank, std::move(candidate));
    }

    bool isNew(Candidate& candidate) {
        Choices& choices = candidate.choices = runner_->maker.settled(std::move(candidate.choices));
        choices.groupsFollowSize = evidence_.effort.groupsFollowSize;
        if (choices.groupsFollowSize) choices.groups[0] = 1;
        const int thoroughness = 1 + (candidate.isCertain ? 1 : 0) + (candidate.isLong ? 2 : 0);
        return std::exchange(tried_[choices], std::max(tried_[choices], thoroughness)) < thoroughness;
    }

    /// The subgroup sizes at which an input runs first: the nearest to 32, and the largest, where coverage is hardest.
    [[nodiscard]] SizeSet scoutSizes() const { return {live_.nearest(32), live_.largest()}; }

    [[nodiscard]] std::uint64_t stepLimitOf(const Candidate& candidate) const {
        if (job_->stepLimit || (runner_->maker.targetsOf(UINT16_MAX).empty() && evidence_.constants.empty()) ||
            !job_->expectations.empty())
            return job_->stepLimit.value_or(sim::defaultStepLimit);
        const auto longRun = static_cast<std::uint64_t>(job_->budget * tuning::longRun);
        return std::max(candidate.isLong ? longRun : tuning::shortRun, 2 * usualSteps_);
    }

    /// What running an input at the first two subgroup sizes showed.
    struct Prospect {
        bool advances = false;
        bool failsAnew = false;
        bool failsAsBefore = true;
    };

    Prospect scout(Experiment& experiment) {
        experiment.run(scoutSizes());
        Prospect prospect;
        const bool isCostly = workOf(experiment) > tuning::budget * tuning::costlyShare;
        for (const Run& run : experiment.runs | std::views::values) {
            const bool isClean = runner_->isClean(run);
            const bool isKnown = std::ranges::any_of(run.outcome.faults, [&](const sim::Fault& fault) {
                return unsuitable_.contains(tools::findingOf(fault).identity);
            });
            prospect.advances |= goals_.isAdvancedBy(run, isCostly) ||
                                 (!base_ && isClean && experiment.resultOf(run) == Trial::Result::eUseful);
            prospect.failsAnew |= !isClean && !isKnown;
            prospect.failsAsBefore &= !isClean && isKnown;
        }
        return prospect;
    }

    void attempt(const Candidate& candidate) try {
        const auto taken = [&](SizeSet sizes) {
            return sizesWhere(sizes, [&](SubgroupSize size) {
                return runner_->subject.find(size, candidate.choices.constants) != nullptr;
            });
        };
        const SizeSet needed = scoutSizes() | SizeSet{runner_->subject.sizes().nearest(32)};
        if (taken(needed) != needed) return;
        goals_.expect(*runner_->subject.find(live_.nearest(32), candidate.choices.constants));
        Experiment experiment{*runner_, candidate.choices, stepLimitOf(candidate)};
        const auto [advances, failsAnew, failsAsBefore] = scout(experiment);
        if (!candidate.isCertain && !advances && !failsAnew) return;
        // If a generated input times out at two subgroup sizes, running it at the others would waste time.
        const bool anyEnded =
            std::ranges::any_of(experiment.runs, [](const auto& x) { return x.second.outcome.finished; });
        if (!failsAsBefore &&
            (anyEnded || (endsOfLoops(experiment).empty() && stepLimitOf(candidate) != tuning::shortRun))) {
            const bool isAffordable = workOf(experiment) <= (base_ || failsAnew ? runner_->budgetLeft()
                                                                                : tuning::budget * tuning::costlyShare);
            if (isAffordable || (!base_ && (candidate.isLong || job_->groups || !job_->expectations.empty()))) {
                experiment.run(taken(live_));
                experiment.interleave();
            } else if (!failsAnew) {
                evidence_.effort.outOfBudget |= base_.has_value();
                if (!base_) repair(candidate, {{}, endsOfLoops(experiment).parameters}, true);
                return;
            }
        }
        tried_[experiment.input.choices] = std::max(tried_[candidate.choices], 2);
        record(candidate, experiment, advances || !evidence_.effort.groups.contains(candidate.choices.groups));
    } catch (const TooMuchWork&) {
        const bool cannotShrink =
            job_->groups && evidence_.trials.empty() && runner_->maker.targetsOf(UINT16_MAX).parameters.empty();
        // The unfinished runs may have shown a fault, so no verdict can be drawn from the others.
        if (runner_->isOverdrawn() || cannotShrink) throw;
        repair(candidate, runner_->maker.targetsOf(UINT16_MAX), true);
    }

    /// Estimates the cost of running an input at all remaining subgroup sizes, from the cost of one of its runs.
    [[nodiscard]] double workOf(const Experiment& experiment) const {
        std::uint64_t work = 0;
        for (const SubgroupSize size : live_) work += Runner::workOf(experiment.runs.begin()->second, size.value());
        return static_cast<double>(work) * overhead_;
    }

    Trial trialOf(Experiment& experiment, bool isNews) {
        // The causes of a fault can differ from one input to the next, but tracing every input would take too long.
        std::erase_if(causes_, [&](const auto& entry) { return !unsuitable_.contains(entry.first); });
        Trial trial = experiment.summarize(causes_, isNews);
        for (const std::size_t index : endsOfLoops(experiment).buffers) {
            const Resource& resource = runner_->resources.all[index];
            const sim::Layout* scalar = resource.scalarAt(lastArray(*resource.block.layout).offset).scalar;
            const std::optional<Pattern> pattern = patternOf(trial.choices.fills[index]);
            if (scalar != nullptr && pattern && pattern->isSorted(typeOf(*scalar))) trial.sorted.insert(resource.label);
            if (pattern && pattern->name == "sorted") trial.searched.insert(resource.label);
        }
        experiment.compare(trial, isNews, [&](SubgroupSize a, SubgroupSize b) {
            return trial.sorted.empty() && differing_.contains(std::minmax(a, b));
        });
        return trial;
    }

    [[nodiscard]] Targets endsOfLoops(const Experiment& experiment) const {
        const sim::Kernel& kernel = *experiment.runs.begin()->second.kernel;
        return runner_->maker.targetsOf(kernel, originsOf(kernel.survey(), sim::Probe::Kind::eLoop));
    }

    static std::size_t countDifferences(const Trial& trial) {
        return static_cast<std::size_t>(std::ranges::count(trial.contrasts, Relation::eDiffers,
                                                           [](const Contrast& x) { return x.comparison.relation; }));
    }

    /// If results differ because a workgroup's work depends on the subgroup size, retries with scaled workgroup counts.
    void suitGroupsToSize(Experiment& experiment, Trial& trial) {
        const sim::Kernel& kernel = *experiment.runs.begin()->second.kernel;
        const bool mayFollow = kernel.survey().scalesWorkgroupId ||
                               (!job_->sizeConstants.empty() && kernel.interface().readsWorkgroupId[0]);
        if (!mayFollow || !differing_.empty() || trial.choices.groupsFollowSize || countDifferences(trial) == 0) return;
        const bool isUnequal = experiment.coversUnequally();
        evidence_.mayFollowSize = job_->groups && isUnequal;
        if (job_->groups) return;
        Choices choices = trial.choices;
        choices.groups[0] = 1;
        choices.groupsFollowSize = true;
        Experiment suited{*runner_, choices, stepLimitOf({})};
        suited.run(trial.clean);
        const Trial other = trialOf(suited, true);
        if (other.clean != trial.clean || suited.coversUnequally() ||
            (!isUnequal && countDifferences(other) >= countDifferences(trial)))
            return;
        std::erase_if(trial.incidents, [&](const Incident& x) { return trial.clean.contains(x.size); });
        std::ranges::copy(other.incidents, std::back_inserter(trial.incidents));
        trial.contrasts = other.contrasts;
        trial.input = other.input;
        experiment = std::move(suited);
        evidence_.effort.groupsFollowSize = true;
        evidence_.mayFollowSize = !kernel.survey().boundsScaledId;
    }

    /// Records an input's faults. Returns the generated values behind them, and whether a run hit the step limit.
    std::pair<Targets, bool> learnFromFaults(const Trial& trial, bool ranEverySize) {
        Targets blamed;
        bool isOverLimit = false;
        for (const Incident& incident : trial.incidents) {
            if (!incident.isFault) continue;
            const Targets& causes = causes_[incident.finding.identity];
            blamed.buffers.insert(causes.buffers.begin(), causes.buffers.end());
            blamed.parameters.insert(causes.parameters.begin(), causes.parameters.end());
            isOverLimit |= incident.isOverLimit && incident.finding.kind == name(sim::FaultKind::eEndless);
            if (trial.clean.empty() && (!causes.empty() || ranEverySize)) unsuitable_.insert(incident.finding.identity);
            // Stop testing a size that fails where another passes, unless a constant's default may be the cause.
            if (!trial.clean.empty() && !incident.isOverLimit &&
                std::ranges::none_of(evidence_.constants | std::views::values, &OpenConstant::isPlaceholder))
                live_ = live_ - SizeSet{incident.size};
        }
        return {blamed, isOverLimit};
    }

    void record(const Candidate& candidate, Experiment& experiment, bool isNews) {
        const double before = runner_->budgetLeft();
        Trial made = trialOf(experiment, isNews);
        suitGroupsToSize(experiment, made);
        const Trial& trial = evidence_.trials.emplace_back(std::move(made));
        ++(trial.useful.empty() ? evidence_.effort.setAside : evidence_.effort.inputs);
        const auto [blamed, isOverLimit] = learnFromFaults(trial, experiment.runs.size() == live_.size());
        for (const Contrast& contrast : trial.contrasts)
            if (contrast.comparison.relation == Relation::eDiffers)
                differing_.insert(std::minmax(contrast.a, contrast.b));
        if (trial.useful.empty() && (!base_ || trial.result != Trial::Result::eUnchanged))
            repair(candidate, blamed, isOverLimit);
        if (trial.clean.empty() || (trial.useful.empty() && trial.result != Trial::Result::eUnchanged)) return;
        for (const auto* runs : {&experiment.runs, &experiment.interleaved})
            for (const Run& run : *runs | std::views::values) goals_.add(run);
        if (!trial.useful.empty()) keep(experiment, before - runner_->budgetLeft(), isNews);
        if (isNews) aim(trial.choices, experiment.runs.at(trial.clean.largest()));
    }

    /// Records an input that gave comparable results. The first such input is also queued again with each data pattern.
    void keep(const Experiment& experiment, double workOfComparing, bool isNews) {
        const Choices& choices = experiment.input.choices;
        evidence_.effort.groups.insert(choices.groups);
        if (isNews && kept_.size() < tuning::inputsForBehaviours) kept_.push_back(experiment.input);
        if (base_) return;
        base_ = choices;
        std::uint64_t work = 1;
        for (const Run& run : experiment.runs | std::views::values) {
            work += Runner::workOf(run, run.way.lanes());
            if (run.outcome.finished && run.way.size() == live_.nearest(32)) usualSteps_ = run.outcome.steps;
        }
        overhead_ = (experiment.interleaved.empty() ? 1 : 2) +
                    std::min<double>(workOfComparing / static_cast<double>(work), tuning::tracedFactor);
        queue_.clear();
        aimed_.clear();
        rank_ = aims_ = 0;
        for (std::size_t rank = 0; const Choices& standard : mutator_.standard(choices))
            enqueue(rank += tuning::rankPerPattern, {standard, true});
        for (const std::size_t index : endsOfLoops(experiment).buffers) {
            Choices sorted = choices;
            sorted.fills[index] = "sorted";
            enqueue(tuning::rankOfGuesses, {sorted, true});
        }
    }

    /// Queues speculative changes to a failed input, for use while no input has given comparable results.
    void guessAtBase(const Candidate& failed, const Targets& blamed, const Targets& targets, bool isOverLimit) {
        // Parameters are often strides and extents that get multiplied, so try one small value for all of them.
        for (const std::uint64_t value : tuning::smallValues)
            if (failed.choices.values.size() > tuning::mostOrigins / 2 && evidence_.trials.size() <= 1)
                enqueue(0, {mutator_.withLength(failed.choices, value), true});
        for (const Choices& other : blamed.empty() && evidence_.trials.size() == 1 ? mutator_.standard(failed.choices)
                                                                                   : std::vector<Choices>{})
            enqueue(tuning::rankPerPattern, {other});
        if (isOverLimit) enqueue(rank_ + (blamed.empty() ? 0 : tuning::rankOfGuesses), {failed.choices, true, true});
        for (const Choices& other : mutator_.ofConstants(failed.choices))
            enqueue(rank_ + (blamed.empty() ? 3 : tuning::rankOfGuesses), {other});
        for (const Choices& other : mutator_.ofSingleValues(failed.choices, targets))
            enqueue(rank_ + tuning::rankOfGuesses, {other});
    }

    /// Queues simpler versions of an input that gave no usable result. `blamed` holds the values at fault, if known.
    void repair(const Candidate& failed, const Targets& blamed, bool isOverLimit) {
        const Targets targets = blamed.empty() ? runner_->maker.targetsOf(UINT16_MAX) : blamed;
        const bool isCertain = failed.isCertain || blamed.empty();
        Choices tamer = Mutator::withTamerData(failed.choices, targets);
        if (base_)
            for (const std::size_t index : targets.buffers) tamer.fills[index] = base_->fills[index];
        if (!base_ || !blamed.empty()) enqueue(rank_ + 1, {tamer, isCertain});
        enqueue(rank_ + 1, {mutator_.withSmallerValues(failed.choices, targets), isCertain});
        enqueue(rank_ + (blamed.empty() || base_ ? 2 : tuning::rankPerPattern),
                {Mutator::withFewerGroups(failed.choices), isCertain});
        if (!base_) guessAtBase(failed, blamed, targets, isOverLimit);
    }

    void aimAtConstants(const Choices& from) {
        // A constant that selects code is tried at all subgroup sizes, since disabling code never adds coverage.
        const auto selectsCode = [&](const auto& x) {
            const OpenConstant& constant = evidence_.constants.at(x.first);
            return constant.isFlag || constant.setsWorkgroup || constant.compared.contains(x.second);
        };
        for (const Choices& other : mutator_.ofConstants(from))
            enqueue(aims_++, {other, from.constants.empty() && std::ranges::all_of(other.constants, selectsCode)});
    }

    /// Queues inputs aimed at a coverage goal. With `isUrgent` (for unreached subgroup code) they go to the front.
    void enqueueAimed(const Choices& from, const std::vector<Choices>& all, const std::function<bool()>& isNeeded,
                      bool isUrgent, std::size_t delay) {
        for (const Choices& choices : all)
            if (choices != from)
                enqueue(isUrgent ? rank_ + delay / tuning::rankPerPattern : delay + aims_++,
                        {choices, !isNeeded, false, isNeeded});
    }

    /// Queues inputs that aim at the missing outcomes of one loop or comparison. `ofVotes` are the input values that
    /// affect subgroup votes, and `ofUnreached` are those that guard subgroup code which has not run yet.
    void aimAtProbe(const Choices& from, const Run& run, std::size_t index, const sim::Origins& ofVotes,
                    const sim::Origins& ofUnreached) {
        using enum sim::Observation::Event;
        constexpr std::array<std::string_view, 4> placements{"all:", "rare:", "last:", "first:"};
        const sim::Kernel& kernel = *run.kernel;
        const sim::Probe& probe = kernel.survey().probes[index];
        const sim::Observation& observation = run.outcome.observations[index];
        const bool isLoop = probe.kind == sim::Probe::Kind::eLoop;
        // A comparison may be retried from a later input, which may satisfy the other parts of a compound condition.
        const bool isAgain = !aimed_.insert(&probe).second;
        const Events wanted = isLoop ? Events{}.set(eFirstRepeated).set(eLastRepeated)
                                     : Events{}.set(eAllTrue).set(eAllFalse).set(eMixed);
        const auto isNeeded = [=, this, &kernel, size = run.way.size()] {
            return isAgain ? goals_.leavesCodeUnreached(size) : (wanted & ~goals_.seen(kernel, index, size)).any();
        };
        if (isAgain && (isLoop || (observation.events & wanted).count() != 1 || observation.events[eMixed] ||
                        queue_.size() > 4 * tuning::mostInputs))
            return;
        const std::size_t delay = isAgain ? tuning::mostInputs : 0;
        for (std::size_t side = 0; side < 2; ++side) {
            const sim::Origins& origins = probe.origins.at(side);
            if (origins.count() > tuning::mostOrigins) continue;
            const Targets targets = runner_->maker.targetsOf(kernel, origins);
            const auto [own, other] = std::pair{observation.operands.at(side), observation.operands.at(1 - side)};
            const bool isUrgent = (origins & ofUnreached >> 1 << 1).any();
            enqueueAimed(from,
                         isLoop ? mutator_.atLoop(from, targets)
                                : mutator_.atComparison(from, targets, own, other, std::span{placements}.first(2)),
                         isNeeded, isUrgent, delay);
            // If the comparison feeds a vote, also try data that satisfies it for only part of each workgroup.
            if (!isLoop && !isAgain && (origins & ofVotes).any())
                enqueueAimed(from,
                             mutator_.atComparison(from, {targets.buffers}, own, other, std::span{placements}.last(3)),
                             {}, false, tuning::rankOfGuesses);
        }
    }

    /// Queues inputs that try to cover the loop and comparison outcomes that are still missing after `run`.
    void aim(const Choices& from, const Run& run) {
        using enum sim::Probe::Kind;
        const sim::Kernel& kernel = *run.kernel;
        const std::vector<sim::Probe>& probes = kernel.survey().probes;
        const sim::Origins ofVotes = originsOf(kernel.survey(), eVote);
        sim::Origins ofUnreached;
        for (std::size_t i = 0; i < probes.size(); ++i)
            if (probes[i].kind == eCritical && !goals_.seen(kernel, i, run.way.size())[Event::eReached])
                ofUnreached |= probes[i].origins[0];
        if (aimed_.insert(&kernel).second) aimAtConstants(from);
        for (std::size_t i = 0; i < probes.size(); ++i)
            if (run.outcome.observations[i].events[Event::eReached] &&
                (probes[i].kind == eLoop || probes[i].kind == eComparison))
                aimAtProbe(from, run, i, ofVotes, ofUnreached);
    }

    Runner* runner_;
    const Job* job_;
    Mutator mutator_;
    Goals goals_;
    Evidence evidence_;
    SizeSet live_; ///< The subgroup sizes still being tested. A size is dropped once it is known to fail.

    std::multimap<std::size_t, Candidate> queue_; ///< The inputs to try, lowest rank first.
    std::size_t rank_ = 0;                        ///< The key in `queue_` of the input that is being tried.
    std::size_t aims_ = 0;                        ///< Counts coverage-directed inputs, to rank the next one.
    std::map<Choices, int> tried_;
    std::set<const void*> aimed_; ///< The kernels, loops and comparisons that queued inputs have aimed at.
    std::optional<Choices> base_;
    std::vector<Input> kept_;      ///< Inputs to rerun with partly filled subgroups and other lane orders.
    std::uint64_t usualSteps_ = 0; ///< The steps per workgroup of the first usable input.
    double overhead_ = 1;          ///< Estimates an input's total cost as a multiple of one run per subgroup size.

    std::set<std::uint64_t> unsuitable_; ///< The identities of the faults that some input has caused at every size.
    std::map<std::uint64_t, Targets> causes_;
    std::set<std::pair<SubgroupSize, SubgroupSize>> differing_;
};

} // namespace

Evidence search(Runner& runner) { return Search{runner}.run(); }

} // namespace tools::verifier
