#include "verifier/search/experiment.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ranges>

namespace tools::verifier {
namespace {

bool neverEnded(const sim::Fault& fault) {
    return fault.kind == sim::FaultKind::eEndless || fault.kind == sim::FaultKind::eProgress;
}

bool timedOut(const Run& run) { return !run.outcome.finished && !run.outcome.cancelled; }

bool hasProbe(const sim::Survey& survey, ProbeKind kind, std::uint32_t instruction) {
    return std::ranges::any_of(survey.probes,
                               [&](const sim::Probe& x) { return x.kind == kind && x.instruction == instruction; });
}

/// Calls `visit` with the offset of each word that a run changed in a resource, until it returns false.
void forEachChange(const Input& input, const Run& run, std::size_t index, const auto& visit) {
    const Bytes& before = *input.memory[index];
    const Bytes& after = *run.memory[index];
    for (std::size_t offset = 0; (offset = firstDifference(before, after, offset)) < before.size(); offset += 4) {
        offset -= offset % 4;
        if (!visit(offset)) return;
    }
}

} // namespace

bool Experiment::allTimedOut() const { return std::ranges::all_of(runs | std::views::values, timedOut); }

std::uint64_t Experiment::stepLimitAt(SubgroupSize size) const {
    bool allHaveOtherFaults = true;
    for (const Run& run : runs | std::views::values | std::views::reverse) {
        if (run.outcome.finished) return runner_->stepLimitBeside(run, size.value());
        allHaveOtherFaults &=
            std::ranges::any_of(run.outcome.faults, [](auto& x) { return !x.note && !neverEnded(x); });
    }
    if (stepLimit_ != runner_->job.stepLimit.value_or(sim::defaultStepLimit))
        return allHaveOtherFaults ? tuning::firstLook : stepLimit_;
    // If every run so far hit the default step limit, further subgroup sizes get a lower limit to save time.
    return runner_->job.stepLimit || runs.empty() ? stepLimit_ : tuning::shortRun;
}

void Experiment::run(SizeSet sizes) {
    InputMaker& maker = runner_->maker;
    // A subgroup size needs a run if it is requested and has none, or if it timed out under a lower step limit.
    const auto isDue = [&](SubgroupSize size) {
        if (!runs.contains(size)) return sizes.contains(size);
        return timedOut(runs[size]) && runs[size].settings.stepLimit < stepLimitAt(size);
    };
    for (int growths = 0; !sizesWhere(SizeSet::all(), isDue).empty();) {
        std::vector<RunSettings> due;
        for (const SubgroupSize size : sizesWhere(SizeSet::all(), isDue))
            due.push_back({{size.value()}, stepLimitAt(size)});
        bool isStale = false;
        for (Run& run : runner_->run(input, due)) {
            maker.counters.merge(run.writtenParameters);
            isStale |= !timedOut(run) && growths < tuning::mostGrowths && maker.grow(input, run.overruns);
            // To save memory, share the smallest subgroup size's copy of an output buffer if the bytes are equal.
            for (std::size_t index = 0; !runs.empty() && index < run.memory.size(); ++index)
                if (const SharedBytes& other = runs.begin()->second.memory[index];
                    other != run.memory[index] && *other == *run.memory[index])
                    run.memory[index] = other;
            runs[run.settings.size()] = std::move(run);
        }
        if (const Choices now = maker.normalized(input.choices); now != input.choices) input = maker.make(now);
        else if (!isStale) continue;
        ++growths;
        for (const auto& [size, run] : std::exchange(runs, {})) sizes = sizes | SizeSet{size};
    }
}

void Experiment::interleave() {
    std::vector<RunSettings> due;
    for (const auto& [size, run] : runs)
        if (run.isClean && (run.kernel->interface().hasAtomics || run.kernel->interface().synchronizes))
            due.push_back({{size.value()}, runner_->stepLimitBeside(run, size.value()), sim::interleaved});
    for (Run& run : runner_->run(input, due)) interleaved[run.settings.size()] = std::move(run);
}

Yield Experiment::yieldOf(const Run& run) const {
    constexpr std::size_t enough = 1024;
    for (const auto& [index, reach] : run.overruns.images)
        if (!std::ranges::equal(reach.extent, input.extents[index], std::less_equal{}) &&
            reach.outside > reach.accesses / 4 * 3)
            return Yield::eOutsideImage;
    if (!runner_->job.expectations.empty()) return Yield::eUseful;
    std::size_t changed = 0;
    std::size_t notFinite = 0;
    for (std::size_t index = 0; index < run.memory.size(); ++index) {
        const Contents after{runner_->resources.all[index], index, run, {}};
        if (after.resource().scratch) continue;
        forEachChange(input, run, index, [&](std::size_t offset) {
            notFinite += std::isfinite(after.around(offset).real()) ? 0U : 1U;
            return ++changed % enough != 0;
        });
    }
    if (2 * notFinite > changed && input.isFinite) return Yield::eNotFinite;
    return changed != 0 || (run.outcome.wrote && runner_->maker.madeUp().buffers.empty()) ? Yield::eUseful
                                                                                          : Yield::eUnchanged;
}

bool Experiment::coversUnequally() const {
    // Round counts and offsets on a log scale, as a write that stores the old value is missed and makes them inexact.
    const auto magnitude = [](std::size_t x) { return std::lround(std::log2(static_cast<double>(x) * 0.9 + 1)); };
    std::set<std::vector<std::pair<long, long>>> footprints;
    for (const Run& run : runs | std::views::values) {
        std::vector<std::pair<long, long>> footprint;
        for (std::size_t index = 0; index < run.memory.size(); ++index) {
            std::size_t count = 0;
            std::size_t last = 0;
            forEachChange(input, run, index, [&](std::size_t offset) {
                last = offset;
                return ++count != 0;
            });
            footprint.emplace_back(magnitude(count), magnitude(last));
        }
        if (run.isClean) footprints.insert(footprint);
    }
    return footprints.size() > 1;
}

/// Finds the generated inputs that a fault depends on: the buffers by taint tracking, the scalars by static analysis.
Targets Experiment::causesOf(const Run& run, const sim::Fault& fault, Causes& known) {
    const sim::Survey& survey = run.kernel->survey();
    const InputMaker& maker = runner_->maker;
    const std::uint64_t identity = tools::findingOf(fault).identity;
    if (neverEnded(fault)) return known[identity] = loopBounds();
    if (known.contains(identity) || maker.madeUp().empty()) return known[identity];
    const RunSettings traced{run.settings.behaviour, run.settings.stepLimit, run.settings.schedule, true};
    for (const sim::Fault& found : runner_->run(input, traced).outcome.faults) {
        sim::Origins origins;
        for (const std::uint32_t instruction : {found.place.instruction, found.origin})
            if (survey.controls.contains(instruction)) origins |= survey.controls.at(instruction);
        Targets targets = maker.madeUp(found.sources);
        std::set<std::size_t> likely = maker.madeUp(*run.kernel, origins).parameters;
        // Taint tracking misses the source of an out-of-range vector index, so then static analysis alone decides.
        if (found.sources != 0 || !hasProbe(survey, ProbeKind::eComparison, found.origin))
            std::erase_if(likely, [&](std::size_t x) { return !targets.parameters.contains(x); });
        if (!likely.empty()) targets.parameters = likely;
        known.emplace(tools::findingOf(found).identity, targets);
    }
    return known[identity];
}

Incident Experiment::incidentOf(const Run& run, const sim::Fault& fault, Causes& known) {
    const sim::Survey& survey = run.kernel->survey();
    const bool isFault = runner_->job.waivers.isFault(tools::findingOf(fault));
    const Targets causes = isFault ? causesOf(run, fault, known) : Targets{};
    Incident incident{{tools::findingOf(fault), {}, runner_->maker.describe(causes)},
                      run.settings.size(),
                      isFault,
                      fault.kind,
                      fault.betweenWorkgroups,
                      fault.betweenWrites};
    const auto index = survey.controls.find(fault.place.instruction);
    incident.dependsOnData = !causes.buffers.empty();
    incident.isInBuffer = survey.bufferAccesses.contains(fault.place.instruction);
    incident.hasFixedIndex = index != survey.controls.end() && (index->second >> 1).none();
    incident.isOfVariable = fault.origin != 0 && !survey.controls.contains(fault.origin);
    incident.isOfLanes = hasProbe(survey, ProbeKind::eCritical, fault.origin);
    if (fault.kind == sim::FaultKind::eEndless)
        incident.isOverLimit = std::ranges::none_of(runs, [](const auto& x) { return x.second.outcome.finished; }) &&
                               run.outcome.steps > run.settings.stepLimit &&
                               run.settings.stepLimit < runner_->job.stepLimit.value_or(sim::defaultStepLimit);
    // Blame an overrun on a too small generated buffer if 1 GiB would have been enough, or if every run overruns.
    const bool overruns = fault.kind == sim::FaultKind::eOutOfBounds && !run.overruns.buffers.empty();
    const bool allOverrun = std::ranges::none_of(runs, [](const auto& x) { return x.second.overruns.buffers.empty(); });
    for (const std::uint64_t bytes : run.overruns.buffers | std::views::values)
        incident.isOverLimit |= overruns && (bytes <= maxTotalBytes || allOverrun);
    incident.mayBeOfStrides =
        !causes.parameters.empty() && (overruns || (fault.betweenWrites && causes.buffers.empty()));
    return incident;
}

Trial Experiment::summarize(Causes& causes, bool inFull) {
    Trial trial{input.choices, runner_->maker.describe(input.choices), input.isFinite};
    // Large subgroup sizes come first, since they are the quickest to rerun when finding a fault's causes.
    for (const auto& [size, inOrder] : runs | std::views::reverse) {
        const Run& run = interleaved.contains(size) && !interleaved[size].isClean ? interleaved[size] : inOrder;
        for (const sim::Fault& fault : run.outcome.faults) {
            Incident incident = incidentOf(run, fault, causes);
            incident.input = trial.input;
            if (inFull || incident.isFault || !fault.note || fault.kind != sim::FaultKind::eRace)
                trial.incidents.push_back(std::move(incident));
        }
        trial.ran = trial.ran | SizeSet{size};
        if (!run.isClean) continue;
        trial.clean = trial.clean | SizeSet{size};
        trial.yield = yieldOf(run);
        if (trial.yield == Yield::eUseful) trial.useful = trial.useful | SizeSet{size};
    }
    for (std::size_t index = 0; index < input.memory.size(); ++index)
        forEachChange(input, runs[trial.ran.nearest(32)], index,
                      [&](std::size_t) { return ++trial.wordsChanged != 0; });
    for (const std::size_t index : loopBounds().buffers) {
        const Resource& buffer = runner_->resources.all[index];
        const sim::Layout* scalar = buffer.scalarAt(buffer.array().offset).scalar;
        if (const auto pattern = patternOf(input.choices.fills[index]);
            scalar != nullptr && pattern && pattern->isSorted(typeOf(*scalar)))
            trial.sorted[buffer.label] = pattern->name;
    }
    return trial;
}

void Experiment::compareWithExpected(Comparer& comparer, Trial& trial) {
    for (const SubgroupSize size : trial.clean) {
        Comparison comparison = comparer.compare(runs[size], nullptr);
        if (comparison.relation == Relation::eSame && interleaved.contains(size))
            comparison = comparer.compare(interleaved[size], nullptr);
        if (comparison.relation == Relation::eSame) continue;
        const Finding finding =
            findingOf(comparison, {fmt::format("at size {}", size.value()), "in the expected file"});
        trial.incidents.push_back({{finding, trial.input}, size, runner_->job.waivers.isFault(finding)});
    }
}

/// Compares each subgroup size's output with one chosen size's. Two sizes that both match it need no direct comparison.
void Experiment::compare(Trial& trial, bool inFull, const std::set<std::pair<SubgroupSize, SubgroupSize>>& settled) {
    const Job& job = runner_->job;
    Comparer comparer{*runner_, input};
    const auto matches = [&](SubgroupSize a, SubgroupSize b) {
        if (a == b ? !inFull || !interleaved.contains(a) : trial.sorted.empty() && settled.contains(std::minmax(a, b)))
            return a == b;
        const Comparison comparison = comparer.compare(runs[a], a == b ? &interleaved[b] : &runs[b]);
        if (comparison.relation != Relation::eSame) trial.mismatches.push_back({comparison, a, b});
        return a == b || comparison.relation < Relation::eImprecise;
    };
    if (!job.expectations.empty()) compareWithExpected(comparer, trial);
    if (!job.expectations.empty() || trial.useful.empty()) return;
    const SubgroupSize pivot = trial.clean.nearest(job.reference ? job.reference->value() : 32);
    matches(pivot, pivot);
    const SizeSet rest = trial.clean - SizeSet{pivot};
    const SizeSet others = sizesWhere(rest, [&](SubgroupSize size) { return !matches(size, pivot); });
    for (const SubgroupSize a : rest)
        for (const SubgroupSize b : rest)
            if (a == b || (others.contains(a) && (a < b || !others.contains(b)))) matches(a, b);
}

} // namespace tools::verifier
