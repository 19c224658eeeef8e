#include "verifier/search/experiment.hpp"
#include "verifier/search/queue.hpp"

#include <ranges>

namespace tools::verifier {
namespace {

/// Returns the subgroup sizes to run. That is all of them, unless the user gave --expect, or --reference and all
/// inputs. Then it is `asked`, the --reference size, and the active lane counts of partly filled subgroups.
SizeSet sizesToRun(const Runner& runner, SizeSet asked) {
    const Job& job = runner.job;
    const SizeSet all = runner.subject.sizes();
    SizeSet sizes = job.reference ? all & SizeSet{*job.reference} : SizeSet{};
    if (job.expectations.empty() && (sizes.empty() || !runner.maker.madeUp().empty())) return all;
    for (const SubgroupSize size : asked) sizes = sizes | SizeSet{size, SizeSet::all().nearest(size.value() / 2)};
    return (sizes | (asked.contains(32) ? SizeSet{8} : SizeSet{})) & all;
}

Evidence staticEvidence(const Runner& runner) {
    const Subject& subject = runner.subject;
    const std::vector<Resource>& all = runner.resources.all;
    Evidence evidence{runner.job.claimed.value_or(SizeSet::all()), subject.sizesWithOneSubgroup(), subject.fullSizes(),
                      subject.constants, std::ranges::any_of(all, &Resource::isCompared)};
    const bool hasPlainResults =
        std::ranges::any_of(all, [](const Resource& x) { return x.isCompared() && !x.atomic; });
    for (const Resource& resource : all)
        if (resource.atomic && resource.array().layout == nullptr && hasPlainResults && subject.survey().readsAtomics)
            evidence.counters.insert(resource.label);
    for (const auto& [sizes, reason] : subject.leftOut)
        if (const SizeSet own = sizes & evidence.asked; !own.empty()) {
            evidence.coverage.leftOut.push_back({own, reason});
            evidence.asked = evidence.asked - own;
        }
    evidence.coverage.sizes = evidence.asked.empty() ? SizeSet{} : sizesToRun(runner, evidence.asked);
    evidence.coverage.blocks = subject.interface().blocks.size();
    return evidence;
}

std::size_t countDifferences(const Trial& trial) {
    return static_cast<std::size_t>(std::ranges::count(trial.mismatches, Relation::eDiffers, &Comparison::relation));
}

class Search {
public:
    Search(Runner& runner, std::optional<Choices> first)
        : runner_(&runner), job_(&runner.job), maker_(&runner.maker), queue_(runner, goals_, std::move(first)) {}

    Evidence run() && {
        Coverage& coverage = evidence_.coverage;
        for (bool isFirst = true; !(live_ & evidence_.asked).empty(); isFirst = false) {
            const std::optional<Candidate> candidate = queue_.next(isStuck());
            if (!candidate) break;
            coverage.outOfBudget |= !isFirst && budgetLeft() <= 0;
            if (!isFirst && budgetLeft() <= 0) break;
            attempt(*candidate);
        }
        evidence_.base = queue_.base;
        evidence_.variations = tryVariations(*runner_, kept_, live_ & evidence_.asked);
        if (queue_.base) coverage.unmet = goals_.unmet(live_ & evidence_.asked, *runner_);
        coverage.madeUp = maker_->describe(maker_->madeUp());
        coverage.groupsFollowSize = queue_.groupsFollowSize;
        coverage.lacksWorkgroups = queue_.mutator.first().groups != Groups{1, 1, 1} &&
                                   coverage.groups == std::set{Groups{1, 1, 1}} && !coverage.groupsFollowSize;
        return std::move(evidence_);
    }

private:
    /// Whether fuzzing is stuck: no input has given usable output, or some subgroup-dependent code has never run.
    [[nodiscard]] bool isStuck() const {
        return !queue_.base || goals_.leavesUnreached(ProbeKind::eCritical, live_.largest()) ||
               goals_.leavesUnreached(ProbeKind::eCritical, live_.nearest(32));
    }

    [[nodiscard]] double budgetLeft() const {
        return runner_->budgetLeft() + (isStuck() ? job_->budget * tuning::extension : 0);
    }

    [[nodiscard]] std::uint64_t stepLimitOf(const Candidate& candidate) const {
        if (job_->stepLimit || (maker_->madeUp().empty() && evidence_.constants.empty()) || !job_->expectations.empty())
            return job_->stepLimit.value_or(sim::defaultStepLimit);
        const auto longRun = static_cast<std::uint64_t>(job_->budget * tuning::longRun);
        return std::max(candidate.isLong ? longRun : tuning::shortRun, 2 * usualSteps_);
    }

    /// Whether a run has a fault that was already seen with an input that passed at no subgroup size.
    [[nodiscard]] bool failsAsBefore(const Run& run) const {
        const auto isKnown = [&](const sim::Fault& x) { return commonFaults_.contains(tools::findingOf(x).identity); };
        return !run.isClean && std::ranges::any_of(run.outcome.faults, isKnown);
    }

    /// Tries an input at the subgroup size nearest to 32 and at the largest, and then at the others if it is promising.
    void attempt(const Candidate& candidate) try {
        const Subject& subject = runner_->subject;
        const SizeSet accepted = sizesWhere(live_ | SizeSet{subject.usualSize()}, [&](SubgroupSize size) {
            return subject.find(size, candidate.choices.constants) != nullptr;
        });
        if (!accepted.containsAll({live_.nearest(32), live_.largest(), subject.usualSize()})) return;
        goals_.expect(*subject.find(live_.nearest(32), candidate.choices.constants));
        Experiment experiment{*runner_, candidate.choices, stepLimitOf(candidate)};
        experiment.run({live_.nearest(32), live_.largest()});
        pursue(candidate, experiment, accepted & live_);
    } catch (const TooMuchWork&) {
        // Report the error if the budget is far exceeded or the user's own dispatch is too large. Else simplify it.
        if (runner_->isOverdrawn() || (job_->groups && evidence_.trials.empty() && maker_->madeUp().parameters.empty()))
            throw;
        queue_.repair(candidate, maker_->madeUp(), true);
    }

    /// Runs an input at all `sizes` if the budget allows, and it is mandatory or showed new coverage or a new fault.
    void pursue(const Candidate& candidate, Experiment& experiment, SizeSet sizes) {
        const bool hasBase = queue_.base.has_value();
        double work = 0;
        for (const SubgroupSize size : live_)
            work += overhead_ * static_cast<double>(Runner::workOf(experiment.runs.begin()->second, size.value()));
        bool advances = false;
        bool failsAnew = false;
        bool allFailAsBefore = true;
        for (const Run& run : experiment.runs | std::views::values) {
            advances |= goals_.isAdvancedBy(run, work > tuning::costly) ||
                        (!hasBase && run.isClean && experiment.yieldOf(run) == Yield::eUseful);
            failsAnew |= !run.isClean && !failsAsBefore(run);
            allFailAsBefore &= failsAsBefore(run);
        }
        if (!candidate.isCertain && !advances && !failsAnew) return;
        // If a generated input times out at two subgroup sizes, running it at the others would waste time.
        const bool mayEnd = !experiment.allTimedOut() ||
                            (experiment.loopBounds().empty() && stepLimitOf(candidate) != tuning::shortRun);
        const bool isWanted = mayEnd && !allFailAsBefore;
        const bool isOnlyHope = !hasBase && (candidate.isLong || job_->groups || !job_->expectations.empty());
        if (isWanted && (isOnlyHope || work <= (hasBase || failsAnew ? budgetLeft() : tuning::costly))) {
            experiment.run(sizes);
            experiment.interleave();
        } else if (isWanted && !failsAnew) {
            evidence_.coverage.outOfBudget |= hasBase;
            if (!hasBase) queue_.repair(candidate, {{}, experiment.loopBounds().parameters}, true);
            return;
        }
        queue_.markTriedInFull(experiment.input.choices);
        record(candidate, experiment, advances || !evidence_.coverage.groups.contains(candidate.choices.groups));
    }

    Trial trialOf(Experiment& experiment, bool isNovel) {
        // A fault's causes can vary by input, so cache them only for faults of inputs that failed at every size.
        std::erase_if(causes_, [&](const auto& entry) { return !commonFaults_.contains(entry.first); });
        Trial trial = experiment.summarize(causes_, isNovel);
        experiment.compare(trial, isNovel, differing_);
        return trial;
    }

    /// If results differ because a workgroup's work depends on the subgroup size, retries with scaled workgroup counts.
    void suitGroupsToSize(Experiment& experiment, Trial& trial) {
        const sim::Kernel& kernel = experiment.kernel();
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
        std::tie(trial.mismatches, trial.input) = std::tie(other.mismatches, other.input);
        experiment = std::move(suited);
        queue_.groupsFollowSize = true;
        evidence_.mayFollowSize = !kernel.survey().boundsScaledId;
    }

    /// Records an input's faults, and queues simpler inputs if it gave nothing to compare.
    void learnFromFaults(const Candidate& candidate, const Trial& trial) {
        const bool ranEverySize = trial.ran.containsAll(live_);
        const bool hasPlaceholder =
            std::ranges::any_of(evidence_.constants | std::views::values, &OpenConstant::isPlaceholder);
        Targets blamed;
        bool timedOut = false;
        bool lacksRoom = false;
        for (const Incident& fault : trial.incidents | std::views::filter(&Incident::isFault)) {
            Targets causes = causes_[fault.finding.identity];
            if (trial.clean.empty() && (!causes.empty() || ranEverySize)) commonFaults_.insert(fault.finding.identity);
            blamed.buffers.merge(causes.buffers);
            blamed.parameters.merge(causes.parameters);
            timedOut |= fault.isOverLimit && fault.kind == sim::FaultKind::eEndless;
            lacksRoom |= fault.isOverLimit && !queue_.base;
            // A subgroup size that fails where another passes is run no more, unless a generated value may be to blame.
            if (!trial.clean.empty() && !fault.isOverLimit && !hasPlaceholder && !fault.mayBeOfStrides)
                live_ = live_ - SizeSet{fault.size};
        }
        if (trial.useful.empty() ? !queue_.base || trial.yield != Yield::eUnchanged : lacksRoom)
            queue_.repair(candidate, blamed, timedOut);
    }

    void record(const Candidate& candidate, Experiment& experiment, bool isNovel) {
        Coverage& coverage = evidence_.coverage;
        const double before = runner_->budgetLeft();
        Trial& trial = evidence_.trials.emplace_back(trialOf(experiment, isNovel));
        suitGroupsToSize(experiment, trial);
        ++(trial.useful.empty() ? coverage.setAside : coverage.inputs);
        for (const SizeMismatch& mismatch : trial.mismatches)
            if (mismatch.relation == Relation::eDiffers) differing_.insert(std::minmax(mismatch.a, mismatch.b));
        learnFromFaults(candidate, trial);
        if (trial.clean.empty() || (trial.useful.empty() && trial.yield != Yield::eUnchanged)) return;
        for (const Run& run : experiment.interleaved | std::views::values) goals_.add(run);
        for (const auto& [size, run] : experiment.runs) {
            goals_.add(run);
            for (std::size_t block = 0; block < run.outcome.reached.size(); ++block)
                if (run.outcome.reached[block]) coverage.blocksReached[size].insert(block);
        }
        if (!trial.useful.empty()) coverage.groups.insert(experiment.input.choices.groups);
        if (!trial.useful.empty() && isNovel && kept_.size() < tuning::inputsForVariations)
            kept_.push_back(experiment.input);
        if (!trial.useful.empty() && !queue_.base) startFrom(experiment, before - runner_->budgetLeft());
        if (isNovel) queue_.aim(trial.choices, experiment.runs.at(trial.clean.largest()));
    }

    /// Makes the first input with usable output the seed for mutations, and estimates later inputs' costs from it.
    void startFrom(const Experiment& experiment, double workOfComparing) {
        std::uint64_t work = 1;
        for (const auto& [size, run] : experiment.runs) {
            work += Runner::workOf(run, size.value());
            if (run.outcome.finished && size == live_.nearest(32)) usualSteps_ = run.outcome.steps;
        }
        overhead_ = (experiment.interleaved.empty() ? 1 : 2) +
                    std::min<double>(workOfComparing / static_cast<double>(work), tuning::tracedFactor);
        queue_.startFrom(experiment.input.choices, experiment.loopBounds());
    }

    Runner* runner_;
    const Job* job_;
    InputMaker* maker_;
    Goals goals_;
    InputQueue queue_;
    Evidence evidence_ = staticEvidence(*runner_);
    SizeSet live_ = evidence_.coverage.sizes; ///< The subgroup sizes that are not yet known to fail.
    std::vector<Input> kept_;                 ///< Inputs to rerun with partly filled subgroups and other lane orders.
    std::uint64_t usualSteps_ = 0;         ///< The simulated steps per workgroup of the first input with usable output.
    double overhead_ = 1;                  ///< An input's cost with reruns and comparisons, relative to its runs alone.
    std::set<std::uint64_t> commonFaults_; ///< The hashes of the faults of inputs that failed at every subgroup size.
    Causes causes_;
    std::set<std::pair<SubgroupSize, SubgroupSize>> differing_;
};

} // namespace

Evidence search(Runner& runner, std::optional<Choices> first) { return Search{runner, std::move(first)}.run(); }

} // namespace tools::verifier
