#include "verifier/experiment.hpp"

#include "verifier/footprint.hpp"
#include "verifier/verifier.hpp"

#include <algorithm>

namespace tools::verifier {
namespace {

/// A run of a made-up input gets at least this many steps, and enough to see what decides its loops if it never ends.
constexpr std::uint64_t fewSteps = std::uint64_t{1} << 24;
constexpr std::uint64_t stepsToTrace = std::uint64_t{1} << 19;
constexpr int mostGrowths = 8;

/// Such a run reads zeros and writes nothing, so that it would agree with any other.
bool isMostlyOutside(const Run& run) {
    return std::ranges::any_of(run.reaches, [&](const auto& entry) {
        const auto& [index, reach] = entry;
        const bool isHeld = std::ranges::equal(reach.extent, run.extents[index], std::less_equal{});
        return !isHeld && reach.outside > reach.accesses / 4 * 3;
    });
}

class Conductor {
public:
    Conductor(Runner& runner, Input input, SizeSet sizes, std::uint64_t longestRun)
        : runner_(&runner), job_(&runner.job()), sizes_(byDistanceFrom32(sizes)), result_{std::move(input)} {
        const std::uint64_t all = job_->stepLimit.value_or(sim::defaultStepLimit);
        firstLimit_ = result_.input.recipe.patient ? all : std::min(all, std::max(fewSteps, 4 * longestRun));
    }

    Experiment conduct() && {
        try {
            for (int growths = 0; !runAll(growths < mostGrowths);) ++growths;
            if (result_.worth == Worth::eShows) weigh();
        } catch (const TooMuchWork&) {
            if (result_.input.recipe.patient) throw;
            result_.worth = Worth::eTooSlow;
        }
        return std::move(result_);
    }

private:
    /// An atomic that seemed to hand data over may have done so only by the luck of the order.
    [[nodiscard]] Run runOnce(Way way) const {
        Run run = runner_->run(result_.input, way);
        if (!run.outcome.atomicsCompeted || hasFault(run, *job_)) return run;
        way.schedule = 1;
        Run reversed = runner_->run(result_.input, way);
        const bool races = std::ranges::any_of(reversed.outcome.faults, [&](const sim::Fault& fault) {
            return fault.kind == sim::FaultKind::eRace && !fault.note && isFault(fault, *job_);
        });
        return races ? reversed : run;
    }

    [[nodiscard]] Run runAlone(const Way& way) const {
        Run run;
        runner_->inParallel(1, result_.input, [&](std::size_t) { run = runOnce(way); });
        return run;
    }

    bool grow(std::span<const Run> runs) {
        bool grew = false;
        for (const Run& run : runs) {
            if (!run.outcome.finished) continue;
            grew = runner_->maker().grow(result_.input, run.neededBytes) || grew;
            grew = runner_->maker().grow(result_.input, run.reaches) || grew;
        }
        return grew;
    }

    /// One run comes first, to show how large the buffers must be and how many steps are usual. False if the input
    /// grew.
    bool runAll(bool mayGrow) {
        Run first = runAlone(
            {{sizes_[0].value()}, result_.input.recipe.patient ? firstLimit_ : std::min(firstLimit_, stepsToTrace)});
        if (!first.outcome.finished && first.way.stepLimit < firstLimit_) {
            if (goesAstray(first)) return true;
            first = runAlone({first.way.behaviour, firstLimit_});
        }
        const SubgroupSize widest = std::ranges::max(sizes_);
        if (!first.outcome.finished && widest != sizes_[0]) {
            if (Run wide = runAlone({{widest.value()}, firstLimit_}); wide.outcome.finished) first = std::move(wide);
        }
        if (mayGrow && grow({&first, 1})) return false;
        if (!first.outcome.finished && givesUpOn(first)) return true;

        result_.runs.assign(sizes_.size(), {});
        runner_->inParallel(sizes_.size(), result_.input, [&](std::size_t index) {
            const std::uint32_t size = sizes_[index].value();
            Run& run = result_.runs[index];
            run = size == first.way.behaviour.size
                      ? first
                      : runOnce({{size}, first.outcome.finished ? stepLimitBeside(first, size, *job_) : firstLimit_});
            // Equal results take the memory of one.
            for (std::size_t resource = 0; resource < run.memory.size(); ++resource) {
                if (sameBytes(run.memory[resource], first.memory[resource]))
                    run.memory[resource] = first.memory[resource];
            }
        });
        return !mayGrow || !grow(result_.runs);
    }

    /// A long loop over made-up indices that no buffer could hold is not worth waiting for.
    bool goesAstray(const Run& unfinished) {
        if (unfinished.neededBytes.empty() || runner_->maker().canGrow(result_.input.recipe, unfinished.neededBytes))
            return false;
        const std::vector<sim::Fault> faults = tracedFaults(unfinished);
        const auto blamed = std::ranges::find_if(faults, [](const sim::Fault& fault) {
            return fault.kind == sim::FaultKind::eEndless && fault.sources != 0;
        });
        if (blamed == faults.end()) return false;
        result_.obstacle = faults[0];
        result_.worth = Worth::eUnsuitable;
        return true;
    }

    bool givesUpOn(const Run& endless) {
        std::vector<sim::Fault> faults = tracedFaults(endless);
        const auto blamed = std::ranges::find_if(faults, [](const sim::Fault& fault) { return fault.sources != 0; });
        if (blamed != faults.end()) {
            result_.obstacle = *blamed;
            result_.worth = blamed->kind == sim::FaultKind::eEndless ? Worth::eTooSlow : Worth::eUnsuitable;
        } else if (!result_.input.recipe.patient) {
            result_.worth = Worth::eTooSlow;
        }
        return result_.worth != Worth::eShows;
    }

    [[nodiscard]] sim::Sources sourcesWhere(bool Resource::* flag) const {
        sim::Sources sources = 0;
        for (std::size_t index = 0; index < result_.input.sources.size(); ++index) {
            if (runner_->resources().all[index].*flag) sources |= result_.input.sources[index];
        }
        return sources;
    }

    /// The run's faults with their sources. To run past a made-up buffer that can grow no more is put down to that.
    std::vector<sim::Fault> tracedFaults(const Run& run) {
        std::vector<sim::Fault> faults = run.outcome.faults;
        std::erase_if(faults, [&](const sim::Fault& fault) { return !isFault(fault, *job_); });
        const auto key = [](const sim::Fault& fault) { return tools::findingOf(fault).identity; };
        const bool isMadeUp = std::ranges::any_of(result_.input.sources, [](sim::Sources bits) { return bits != 0; });
        if (isMadeUp && std::ranges::any_of(faults, [&](const sim::Fault& x) { return !sources_.contains(key(x)); })) {
            Way way = run.way;
            way.traced = true;
            if (!run.outcome.finished) way.stepLimit = std::min(way.stepLimit, stepsToTrace);
            sim::Sources ofLoops = 0;
            for (const sim::Fault& fault : runner_->run(result_.input, way).outcome.faults) {
                sources_[key(fault)] = fault.sources;
                if (fault.kind == sim::FaultKind::eEndless) ofLoops = fault.sources;
            }
            for (const sim::Fault& fault : faults) sources_.emplace(key(fault), run.outcome.finished ? 0 : ofLoops);
        }
        for (sim::Fault& fault : faults) {
            fault.sources = sources_[key(fault)];
            if (fault.kind != sim::FaultKind::eOutOfBounds || fault.sources != 0) continue;
            for (const auto& [index, bytes] : run.neededBytes) fault.sources |= sourceBit(index);
        }
        return faults;
    }

    /// The first fault that the input may be to blame for. A shader that keeps arbitrary integers within bounds takes
    /// them for keys and not for indices, so an update that races through them is its own fault.
    std::optional<sim::Fault> blameOnInput(const Run& run) {
        const bool isArbitrary = result_.input.recipe.fill.nature == Fill::Nature::eArbitrary;
        const sim::Sources ofData = sourcesWhere(&Resource::hasMadeUpData);
        std::optional<sim::Fault> race;
        for (const sim::Fault& fault : tracedFaults(run)) {
            if (fault.sources == 0) continue;
            if (fault.kind != sim::FaultKind::eRace) return fault;
            const bool isOwn = isArbitrary && !fault.betweenWrites && (fault.sources & ~ofData) == 0;
            if (!race && !isOwn) race = fault;
        }
        return race;
    }

    /// An input that one size copes with is fit for the others too. But a size that holds the whole workgroup may be
    /// spared a race through indices that were not meant to repeat.
    void blame() {
        const bool isArbitrary = result_.input.recipe.fill.nature == Fill::Nature::eArbitrary;
        const SizeSet holding = runner_->subject().sizesHoldingWorkgroup();
        const auto isClean = [&](const Run& run) { return !hasFault(run, *job_); };
        const auto vouches = [&](const Run& run) { return isArbitrary || !holding.contains(run.way.size()); };
        if (std::ranges::any_of(result_.runs, [&](const Run& run) { return isClean(run) && vouches(run); })) return;
        std::optional<sim::Fault> obstacle;
        for (const Run& run : result_.runs) {
            const std::optional<sim::Fault> fault = blameOnInput(run);
            if (!obstacle) obstacle = fault;
            if (!fault && (vouches(run) || !obstacle || obstacle->kind != sim::FaultKind::eRace)) return;
        }
        result_.obstacle = obstacle;
        result_.worth = Worth::eUnsuitable;
    }

    /// A parameter that is a lane or a width suits some sizes only, and its real values are unknown.
    void spare() {
        const auto ofParameters = static_cast<sim::Sources>(sourcesWhere(&Resource::hasMadeUpMembers) &
                                                            ~sourcesWhere(&Resource::hasMadeUpData));
        if (ofParameters == 0) return;
        for (const Run& run : result_.runs) {
            if (std::ranges::count(run.outcome.faults, sim::FaultKind::eUndefined, &sim::Fault::kind) == 0) continue;
            const std::vector<sim::Fault> faults = tracedFaults(run);
            const auto comesOfParameter = [&](const sim::Fault& fault) {
                return fault.kind == sim::FaultKind::eUndefined && (fault.sources & ofParameters) != 0;
            };
            if (faults.empty() || !std::ranges::all_of(faults, comesOfParameter)) continue;
            result_.spared = result_.spared | SizeSet{run.way.size()};
            if (!result_.obstacle) result_.obstacle = faults[0];
        }
    }

    /// Sets the obstacle if every size has such a fault.
    bool allSizesHave(const auto& matches) {
        const auto counts = [&](const sim::Fault& fault) { return isFault(fault, *job_) && matches(fault); };
        if (!std::ranges::all_of(result_.runs,
                                 [&](const Run& run) { return std::ranges::any_of(run.outcome.faults, counts); }))
            return false;
        if (!result_.obstacle) result_.obstacle = *std::ranges::find_if(result_.runs[0].outcome.faults, counts);
        return true;
    }

    void weigh() {
        blame();
        if (result_.worth != Worth::eShows) return;
        if (!job_->groups && result_.input.recipe.groups != Groups{1, 1, 1}) {
            if (allSizesHave([](const sim::Fault& fault) { return fault.kind == sim::FaultKind::eOutOfBounds; }))
                result_.worth = Worth::eGroupsOverrun;
            else if (allSizesHave([](const sim::Fault& fault) { return fault.betweenWorkgroups; }))
                result_.worth = Worth::eGroupsCollide;
            if (result_.worth != Worth::eShows) return;
        }
        const auto isNotFinite = [&](const Run& run) {
            return isMostlyNotFinite(runner_->resources(), result_.input, run);
        };
        if (std::ranges::all_of(result_.runs, isMostlyOutside)) {
            result_.worth = Worth::eMostlyOutside;
        } else if (std::ranges::none_of(result_.runs, [](const Run& run) { return run.outcome.wrote; })) {
            result_.worth = Worth::eNothingWritten;
        } else if (std::ranges::all_of(result_.runs, isNotFinite)) {
            // A NaN explains a missing maximum, but no race.
            const bool isMadeUp = sourcesWhere(&Resource::hasMadeUpData) != 0;
            const bool strays =
                isMadeUp && allSizesHave([](const sim::Fault& fault) {
                    return fault.kind == sim::FaultKind::eUndefined || fault.kind == sim::FaultKind::eOutOfBounds;
                }) &&
                result_.input.recipe.fill.nature != Fill::Nature::eOrdinary;
            result_.worth = strays ? Worth::eUnsuitable : Worth::eNothingFinite;
        }
        if (result_.counts()) spare();
    }

    Runner* runner_;
    const Job* job_;
    std::vector<SubgroupSize> sizes_;
    Experiment result_;
    std::uint64_t firstLimit_;
    std::map<std::uint64_t, sim::Sources> sources_; ///< By the identity of a finding, from any size.
};

} // namespace

Experiment conduct(Runner& runner, Input input, SizeSet sizes, std::uint64_t longestRun) {
    return Conductor{runner, std::move(input), sizes, longestRun}.conduct();
}

/// A narrow subgroup may need more rounds, each with as many steps. Far beyond that, waiting longer shows nothing.
std::uint64_t stepLimitBeside(const Run& finished, std::uint32_t lanes, const Job& job) {
    const std::uint64_t plausible = finished.outcome.steps * std::max(finished.way.behaviour.size / lanes, 1U);
    return std::max(2 * plausible, job.stepLimit.value_or(std::clamp(32 * plausible, fewSteps, sim::defaultStepLimit)));
}

bool isFault(const sim::Fault& fault, const Job& job) { return job.waivers.isFault(tools::findingOf(fault)); }

bool hasFault(const Run& run, const Job& job) {
    return std::ranges::any_of(run.outcome.faults, [&](const sim::Fault& fault) { return isFault(fault, job); });
}

std::vector<SubgroupSize> byDistanceFrom32(SizeSet sizes) {
    std::vector<SubgroupSize> sorted;
    for (; !sizes.empty(); sizes = sizes - SizeSet{sorted.back()}) sorted.push_back(sizes.nearest(32));
    return sorted;
}

} // namespace tools::verifier
