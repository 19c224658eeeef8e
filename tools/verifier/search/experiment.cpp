#include "verifier/search/experiment.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <ranges>

namespace tools::verifier {
namespace {

bool neverEnded(const sim::Fault& fault) {
    return fault.kind == sim::FaultKind::eEndless || fault.kind == sim::FaultKind::eProgress;
}

bool hasProbe(const sim::Survey& survey, sim::Probe::Kind kind, std::uint32_t instruction) {
    return std::ranges::any_of(survey.probes,
                               [&](const sim::Probe& x) { return x.kind == kind && x.instruction == instruction; });
}

/// Calls `visit` with the offset of each word that a run changed in a resource, until it returns false.
void forEachChange(const Bytes& before, const Bytes& after, const auto& visit) {
    constexpr std::size_t chunk = 256;
    for (std::size_t start = 0; &before != &after && start < before.size(); start += chunk) {
        const std::size_t end = std::min(start + chunk, before.size());
        if (std::memcmp(&before[start], &after[start], end - start) == 0) continue;
        for (std::size_t offset = start; offset < end; offset += 4)
            if (std::memcmp(&before[offset], &after[offset], std::min<std::size_t>(4, end - offset)) != 0 &&
                !visit(offset))
                return;
    }
}

} // namespace

std::uint64_t Experiment::stepLimitAt(SubgroupSize size) const {
    const auto finished =
        std::ranges::find_if(runs | std::views::reverse, [](const auto& x) { return x.second.outcome.finished; });
    if (finished.base() != runs.begin()) return runner_->stepLimitBeside(finished->second, size.value());
    const bool isMadeUp = stepLimit_ != runner_->job.stepLimit.value_or(sim::defaultStepLimit);
    const auto hasOtherFaults = [](const auto& x) {
        return !std::ranges::all_of(x.second.outcome.faults,
                                    [](const sim::Fault& y) { return y.note || neverEnded(y); });
    };
    if (isMadeUp && std::ranges::all_of(runs, hasOtherFaults)) return tuning::firstLook;
    // If every run so far hit the default step limit, further subgroup sizes get a lower limit to save time.
    return isMadeUp || runner_->job.stepLimit || runs.empty() ? stepLimit_ : tuning::shortRun;
}

/// Returns the runs still needed: sizes that have not run, and those stopped at a lower step limit than now applies.
std::vector<Way> Experiment::waysDue(SizeSet sizes) const {
    std::vector<Way> ways;
    for (const SubgroupSize size : SizeSet::all()) {
        const auto known = runs.find(size);
        if (known == runs.end() ? sizes.contains(size)
                                : !known->second.outcome.finished && known->second.way.stepLimit < stepLimitAt(size))
            ways.push_back({{size.value()}, stepLimitAt(size)});
    }
    return ways;
}

void Experiment::run(SizeSet sizes) {
    for (int growths = 0;;) {
        const std::vector<Way> ways = waysDue(sizes);
        if (ways.empty()) return;
        bool isStale = false;
        const Choices before = input.choices;
        for (Run& run : runner_->run(input, ways)) {
            for (const std::size_t parameter : run.writtenParameters) runner_->maker.markCounter(parameter);
            isStale |= run.outcome.finished && growths < tuning::mostGrowths &&
                       runner_->maker.grow(input, run.neededBytes, run.reaches);
            // To save memory, a result buffer that equals the smallest subgroup size's is shared with it.
            for (std::size_t index = 0; !runs.empty() && index < run.memory.size(); ++index)
                if (const SharedBytes& other = runs.begin()->second.memory[index];
                    other != run.memory[index] && *other == *run.memory[index])
                    run.memory[index] = other;
            runs[run.way.size()] = std::move(run);
        }
        if (const Choices settled = runner_->maker.settled(before); settled != before)
            input = runner_->maker.make(settled);
        else if (!isStale) continue;
        ++growths;
        for (const auto& [size, run] : std::exchange(runs, {})) sizes = sizes | SizeSet{size};
    }
}

void Experiment::interleave() {
    std::vector<Way> ways;
    for (const auto& [size, run] : runs) {
        const sim::Interface& interface = run.kernel->interface();
        if (runner_->isClean(run) && (interface.hasAtomics || interface.synchronizes))
            ways.push_back({{size.value()}, runner_->stepLimitBeside(run, size.value()), sim::interleaved});
    }
    for (Run& run : runner_->run(input, ways)) interleaved[run.way.size()] = std::move(run);
}

Trial::Result Experiment::resultOf(const Run& run) const {
    constexpr std::size_t enough = 1024;
    const bool isMostlyOutside = std::ranges::any_of(run.reaches, [&](const auto& entry) {
        const auto& [index, reach] = entry;
        return !std::ranges::equal(reach.extent, input.extents[index], std::less_equal{}) &&
               reach.outside > reach.accesses / 4 * 3;
    });
    if (isMostlyOutside) return Trial::Result::eOutsideImage;
    std::size_t changed = 0;
    std::size_t notFinite = 0;
    bool hasMadeUpData = false;
    for (std::size_t index = 0; index < run.memory.size(); ++index) {
        const Resource& resource = runner_->resources.all[index];
        hasMadeUpData |= resource.hasMadeUpData;
        if (resource.scratch) continue;
        const Contents after{resource, index, run, {}};
        forEachChange(*input.memory[index], *run.memory[index], [&](std::size_t offset) {
            const Sample sample = after.around(offset);
            notFinite += sample.type.kind == ScalarType::Kind::eFloat &&
                                 !std::isfinite(floatValue(sample.bits, sample.type.bytes))
                             ? 1U
                             : 0U;
            return ++changed % enough != 0;
        });
    }
    if (!runner_->job.expectations.empty()) return Trial::Result::eUseful;
    if (2 * notFinite > changed && input.isFinite) return Trial::Result::eNotFinite;
    return changed != 0 || (run.outcome.wrote && !hasMadeUpData) ? Trial::Result::eUseful : Trial::Result::eUnchanged;
}

bool Experiment::coversUnequally() const {
    std::set<std::vector<std::size_t>> footprints;
    for (const auto& [size, run] : runs) {
        std::vector<std::size_t> footprint(2 * run.memory.size());
        for (std::size_t index = 0; index < run.memory.size(); ++index) {
            forEachChange(*input.memory[index], *run.memory[index], [&](std::size_t offset) {
                footprint[2 * index] = offset;
                return ++footprint[2 * index + 1] != 0;
            });
        }
        // Counts and offsets are compared on a log scale, since writes that leave a value unchanged are not seen.
        for (std::size_t& amount : footprint)
            amount = static_cast<std::size_t>(std::lround(std::log2(static_cast<double>(amount) * 0.9 + 1)));
        if (runner_->isClean(run)) footprints.insert(footprint);
    }
    return footprints.size() > 1;
}

/// Finds the generated values behind a fault: taint tracing gives the resources, and static analysis the parameters.
Targets Experiment::causesOf(const Run& run, const sim::Fault& fault, std::map<std::uint64_t, Targets>& known) {
    const sim::Survey& survey = run.kernel->survey();
    const InputMaker& maker = runner_->maker;
    if (neverEnded(fault)) return maker.targetsOf(*run.kernel, originsOf(survey, sim::Probe::Kind::eLoop));
    const std::uint64_t identity = tools::findingOf(fault).identity;
    if (known.contains(identity) || maker.targetsOf(UINT16_MAX).empty()) return known[identity];
    Way way = run.way;
    way.traced = true;
    for (const sim::Fault& traced : runner_->run(input, way).outcome.faults) {
        sim::Origins origins;
        for (const std::uint32_t instruction : {traced.place.instruction, traced.origin})
            if (survey.controls.contains(instruction)) origins |= survey.controls.at(instruction);
        Targets targets = maker.targetsOf(traced.sources);
        const Targets possible = maker.targetsOf(*run.kernel, origins);
        // Taint tracking misses an out-of-range vector index, so the scalars that may feed the index are blamed.
        if (traced.sources == 0 && hasProbe(survey, sim::Probe::Kind::eComparison, traced.origin) &&
            survey.controls.contains(traced.origin))
            targets.parameters = possible.parameters;
        if (std::ranges::any_of(possible.parameters, [&](std::size_t x) { return targets.parameters.contains(x); }))
            std::erase_if(targets.parameters, [&](std::size_t x) { return !possible.parameters.contains(x); });
        known.emplace(tools::findingOf(traced).identity, targets);
    }
    return known[identity];
}

void Experiment::classify(const Run& run, const sim::Fault& fault, Incident& incident) const {
    const bool anyEnded = std::ranges::any_of(runs, [](const auto& x) { return x.second.outcome.finished; });
    const std::uint64_t fullLimit = runner_->job.stepLimit.value_or(sim::defaultStepLimit);
    const sim::Survey& survey = run.kernel->survey();
    incident.isOfVariable = fault.origin != 0 && !survey.controls.contains(fault.origin);
    incident.isOfLanes = hasProbe(survey, sim::Probe::Kind::eCritical, fault.origin);
    incident.hasFixedIndex =
        survey.controls.contains(fault.place.instruction) && (survey.controls.at(fault.place.instruction) >> 1).none();
    incident.mayBeOfLayout =
        fault.betweenWrites || (fault.kind == sim::FaultKind::eOutOfBounds && !run.neededBytes.empty());
    if (fault.kind == sim::FaultKind::eEndless)
        incident.isOverLimit = !anyEnded && run.outcome.steps > run.way.stepLimit && run.way.stepLimit < fullLimit;
    // A made-up buffer counts as too short if 1 GiB would hold the access, or if every subgroup size overruns one.
    for (const auto& [index, bytes] : run.neededBytes)
        incident.isOverLimit |= fault.kind == sim::FaultKind::eOutOfBounds &&
                                (bytes <= 4 * maxBufferBytes || std::ranges::all_of(runs, [](const auto& x) {
                                     return !x.second.neededBytes.empty();
                                 }));
}

Trial Experiment::summarize(std::map<std::uint64_t, Targets>& causes, bool withRaceNotes) {
    Trial trial{.choices = input.choices, .input = runner_->maker.describe(input.choices), .isFinite = input.isFinite};
    // Large subgroup sizes come first, since they are the quickest to rerun when finding a fault's causes.
    for (const auto& [size, first] : runs | std::views::reverse) {
        const Run& run =
            interleaved.contains(size) && !runner_->isClean(interleaved.at(size)) ? interleaved.at(size) : first;
        for (const sim::Fault& fault : run.outcome.faults) {
            Incident incident{{tools::findingOf(fault), trial.input},
                              size,
                              runner_->isFault(fault),
                              false,
                              fault.betweenWorkgroups,
                              fault.betweenWrites};
            if (!incident.isFault && !withRaceNotes && fault.note && fault.kind == sim::FaultKind::eRace) continue;
            if (incident.isFault)
                incident.causes =
                    runner_->maker.describe(causes[incident.finding.identity] = causesOf(run, fault, causes));
            classify(run, fault, incident);
            trial.incidents.push_back(std::move(incident));
        }
        trial.ran = trial.ran | SizeSet{size};
        if (!runner_->isClean(run)) continue;
        trial.clean = trial.clean | SizeSet{size};
        trial.result = resultOf(first);
        if (trial.result == Trial::Result::eUseful) trial.useful = trial.useful | SizeSet{size};
    }
    return trial;
}

void Experiment::compareWithExpected(Comparer& comparer, Trial& trial) {
    for (const SubgroupSize size : trial.clean) {
        for (const Run* run : {&runs.at(size), interleaved.contains(size) ? &interleaved.at(size) : nullptr}) {
            const Comparison comparison = run != nullptr ? comparer.compare(*run, nullptr) : Comparison{};
            if (comparison.relation == Relation::eSame) continue;
            const Finding finding =
                findingOf(comparison, {fmt::format("at size {}", size.value()), "in the expected file"});
            trial.incidents.push_back({{finding, trial.input}, size, runner_->job.waivers.isFault(finding)});
            break;
        }
    }
}

/// Compares every subgroup size with one chosen size. Two sizes that both match it are taken to match each other.
void Experiment::compare(Trial& trial, bool withSchedules,
                         const std::function<bool(SubgroupSize, SubgroupSize)>& isSettled) {
    const Job& job = runner_->job;
    Comparer comparer{*runner_, input};
    const auto matches = [&](SubgroupSize a, SubgroupSize b, const Run& other) {
        const Comparison comparison = comparer.compare(runs.at(a), &other);
        if (comparison.relation != Relation::eSame) trial.contrasts.push_back({a, b, comparison});
        return comparison.relation < Relation::eImprecise;
    };
    if (!job.expectations.empty()) compareWithExpected(comparer, trial);
    if (!job.expectations.empty() || trial.useful.empty()) return;
    const SubgroupSize pivot = trial.clean.nearest(job.reference ? job.reference->value() : 32);
    if (withSchedules && interleaved.contains(pivot)) comparer.findRanges(runs.at(pivot), interleaved.at(pivot));
    const SizeSet withPivot = sizesWhere(trial.clean, [&](SubgroupSize size) {
        return size == pivot || (!isSettled(size, pivot) && matches(size, pivot, runs.at(pivot)));
    });
    for (const SubgroupSize a : trial.clean - withPivot)
        for (const SubgroupSize b : trial.clean - SizeSet{pivot, a})
            if ((withPivot.contains(b) || a < b) && !isSettled(a, b)) matches(a, b, runs.at(b));
    for (const SubgroupSize size : withSchedules ? trial.clean : SizeSet{})
        if (interleaved.contains(size)) matches(size, size, interleaved.at(size));
}

} // namespace tools::verifier
