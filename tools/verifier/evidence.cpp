#include "verifier/evidence.hpp"

#include "verifier/footprint.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tools::verifier {
namespace {

using Standing = Agreement::Standing;

std::vector<Twins> twinsOf(const std::vector<const Run*>& runs, const Comparer& comparer, SizeSet holding) {
    std::vector<Twins> all;
    for (const Run* run : runs) {
        auto own =
            std::ranges::find_if(all, [&](const Twins& twins) { return comparer.areIdentical(*twins.run, *run); });
        if (own == all.end()) own = all.insert(own, {run, {}});
        own->sizes = own->sizes | SizeSet{run->way.size()};
        // Only among several subgroups can the order of atomics be seen to matter.
        if (holding.contains(own->run->way.size()) && !holding.contains(run->way.size())) own->run = run;
    }
    return all;
}

std::vector<Twins> singlesOf(const Twins& twins, const std::vector<const Run*>& runs) {
    std::vector<Twins> singles;
    for (const Run* run : runs) {
        if (twins.sizes.contains(run->way.size())) singles.push_back({run, {run->way.size()}});
    }
    return singles;
}

std::string labelOf(SubgroupSize size) { return fmt::format("at size {}", size.value()); }

bool addTo(std::vector<bool>& all, const std::vector<bool>& more) {
    bool grew = false;
    all.resize(std::max(all.size(), more.size()));
    for (std::size_t block = 0; block < more.size(); ++block) {
        grew = grew || (more[block] && !all[block]);
        all[block] = all[block] || more[block];
    }
    return grew;
}

} // namespace

std::set<BufferName> bindingsRead(const Run& run, const sim::Interface& interface) {
    std::set<BufferName> names;
    for (std::size_t index = 0; index < run.outcome.read.size(); ++index) {
        if (run.outcome.read[index]) names.insert({{}, interface.buffers[index].set, interface.buffers[index].binding});
    }
    return names;
}

Evidence::Evidence(Runner& runner, SizeSet sizes)
    : runner_(&runner), sound_(sizes), reached_(runner.subject().interface().blocks.size()) {
    for (const SubgroupSize size : sizes) {
        trials_[size.value()] = {{size.value()}};
        reachedAt_[size.value()] = {};
    }
}

bool Evidence::reachesNewCode(const Experiment& experiment) const {
    return std::ranges::any_of(experiment.runs, [&](const Run& run) {
        std::vector<bool> known = reachedAt_.at(run.way.behaviour.size);
        return addTo(known, run.outcome.reached);
    });
}

bool Evidence::leavesCodeUnreached() const {
    const std::vector<sim::CodeBlock>& blocks = runner_->subject().interface().blocks;
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        if (!reached_[block] && !blocks[block].isEmpty) return true;
    }
    return false;
}

bool Evidence::followsInputs() const {
    const auto isSingle = [](const auto& entry) { return entry.second.size() == 1; };
    const auto varies = [](const auto& entry) {
        return std::ranges::min(entry.second) != std::ranges::max(entry.second);
    };
    return changedAnything_ && (std::ranges::all_of(results_, isSingle) || std::ranges::any_of(results_, varies));
}

void Evidence::noteResult(const Experiment& experiment) {
    std::uint64_t hash = 0;
    for (std::size_t index = 0; index < experiment.input.memory.size(); ++index) {
        if (!runner_->resources().all[index].written) continue;
        hash = scramble(hash ^ hashOf(*experiment.runs[0].memory[index]));
        for (const Run& run : experiment.runs)
            changedAnything_ = changedAnything_ || !sameBytes(run.memory[index], experiment.input.memory[index]);
    }
    results_[experiment.input.recipe.groups].push_back(hash);
}

bool Evidence::coversUnequally(const Experiment& experiment) const {
    for (std::size_t index = 0; index < experiment.input.memory.size(); ++index) {
        std::set<std::size_t> counts;
        for (const Run& run : experiment.runs) {
            if (!hasFault(run, runner_->job())) counts.insert(changedWords(experiment.input, run, index));
        }
        if (counts.size() > 1 && *counts.rbegin() >= *counts.begin() * 5 / 4) return true;
    }
    return false;
}

bool Evidence::add(const Experiment& experiment) {
    const MadeUp input = runner_->maker().describe(experiment.input.recipe);
    // Under a fill of equal values, every race looks harmless and every index repeats.
    const bool withRaceNotes =
        reachesNewCode(experiment) || experiment.input.recipe.fill.nature == Fill::Nature::eArbitrary;
    noteResult(experiment);
    bool isNews = false;
    std::vector<const Run*> comparable;
    for (const Run& run : experiment.runs) {
        if (experiment.spared.contains(run.way.size())) continue;
        isNews = addRun(run, input, withRaceNotes) || isNews;
        if (!run.outcome.finished) unfinished_ = unfinished_ | SizeSet{run.way.size()};
        if (sound_.contains(run.way.size()) && run.outcome.finished) comparable.push_back(&run);
    }
    const bool hasExpectations = !runner_->job().expectations.empty();
    return (hasExpectations ? compareWithExpected(experiment, comparable) : compareSizes(experiment, comparable)) ||
           isNews;
}

bool Evidence::addRun(const Run& run, const MadeUp& input, bool withRaceNotes) {
    const std::uint32_t size = run.way.behaviour.size;
    bool isNews = addTo(reachedAt_[size], run.outcome.reached);
    addTo(reached_, run.outcome.reached);
    trials_[size].blocksReached = static_cast<std::size_t>(std::ranges::count(reachedAt_[size], true));
    read_.merge(bindingsRead(run, runner_->subject().interface(size)));
    for (const sim::Fault& fault : run.outcome.faults) {
        if (withRaceNotes || !fault.note || fault.kind != sim::FaultKind::eRace || isFault(fault, runner_->job()))
            isNews = addSighting(run.way.size(), {tools::findingOf(fault), input}) || isNews;
    }
    return isNews;
}

bool Evidence::addSighting(SubgroupSize size, const Sighting& sighting) {
    findings_.add(sighting.finding);
    if (runner_->job().waivers.isFault(sighting.finding)) sound_ = sound_ - SizeSet{size};
    std::vector<Sighting>& known = trials_[size.value()].sightings;
    const auto isSame = [&](const Sighting& other) { return other.finding.identity == sighting.finding.identity; };
    if (std::ranges::any_of(known, isSame)) return false;
    known.push_back(sighting);
    return true;
}

bool Evidence::compareWithExpected(const Experiment& experiment, const std::vector<const Run*>& runs) {
    Comparer comparer{*runner_, experiment.input};
    const std::vector<Twins> twins = twinsOf(runs, comparer, {});
    std::vector<Comparison> comparisons(twins.size());
    runner_->inParallel(twins.size(), experiment.input, [&](std::size_t index) {
        comparisons[index] = comparer.compareWithExpected(*twins[index].run);
    });
    bool isNews = false;
    for (std::size_t index = 0; index < twins.size(); ++index) {
        for (const SubgroupSize size :
             comparisons[index].relation == Relation::eSame ? SizeSet{} : twins[index].sizes) {
            const Finding finding =
                findingOf(comparisons[index], {labelOf(size), "in the expected file"}, runner_->resources());
            isNews = addSighting(size, {finding, runner_->maker().describe(experiment.input.recipe)}) || isNews;
        }
    }
    return isNews;
}

std::vector<Evidence::Rivals> Evidence::compareRivals(std::vector<Rivals> all, Comparer& comparer, const Input& input) {
    std::erase_if(all, [&](const Rivals& rivals) {
        return std::ranges::all_of(rivals.ours.sizes, [&](SubgroupSize size) {
            return agreement_.withStanding(size, rivals.theirs.sizes, Standing::eDiffers) == rivals.theirs.sizes;
        });
    });
    runner_->inParallel(all.size(), input, [&](std::size_t index) {
        all[index].comparison = comparer.compare(*all[index].ours.run, *all[index].theirs.run);
    });
    return all;
}

/// All are compared with the first, and with each other only if that shows a difference: within rounding, two results
/// that differ may both agree with a third. Equal bits may have unequal errors, so a difference is confirmed size by
/// size.
bool Evidence::compareSizes(const Experiment& experiment, const std::vector<const Run*>& runs) {
    Comparer comparer{*runner_, experiment.input};
    const std::vector<Twins> twins = twinsOf(runs, comparer, runner_->subject().sizesHoldingWorkgroup());
    const MadeUp input = runner_->maker().describe(experiment.input.recipe);
    bool isNews = false;
    bool allAgree = true;
    std::vector<Rivals> singles;
    for (std::size_t first = 0; first + 1 < twins.size() && (first == 0 || !allAgree); ++first) {
        std::vector<Rivals> all;
        for (const Twins& other : std::span{twins}.subspan(first + 1)) all.push_back({twins[first], other});
        const std::vector<Rivals> open = compareRivals(all, comparer, experiment.input);
        allAgree = allAgree && open.size() == all.size();
        for (const auto& [ours, theirs, comparison] : open) {
            allAgree = allAgree && comparison.relation < Relation::eUnknown;
            if (comparison.relation != Relation::eDiffers || (ours.sizes | theirs.sizes).size() == 2) {
                isNews = record(ours.sizes, theirs.sizes, comparison, input) || isNews;
                continue;
            }
            for (const Twins& one : singlesOf(ours, runs))
                for (const Twins& other : singlesOf(theirs, runs)) singles.push_back({one, other});
        }
    }
    for (const auto& [ours, theirs, comparison] : compareRivals(singles, comparer, experiment.input))
        isNews = record(ours.sizes, theirs.sizes, comparison, input) || isNews;
    if (!allAgree && isNews) noteLayouts(experiment, runs);
    return isNews;
}

bool Evidence::record(SizeSet ours, SizeSet theirs, const Comparison& comparison, const MadeUp& input) {
    if (comparison.relation == Relation::eSame) return false;
    const Finding finding = findingOf(comparison, {}, runner_->resources());
    findings_.add(finding);
    Standing standing = Standing::eDiffers;
    if (comparison.relation == Relation::eUnknown) standing = Standing::eUnknown;
    if (comparison.relation == Relation::eRelaid) standing = Standing::eRelaid;
    if (!runner_->job().waivers.isFault(finding)) standing = Standing::eSame;
    bool isNews = false;
    for (const SubgroupSize a : ours) {
        for (const SubgroupSize b : theirs) {
            agreement_.record(a, b, standing);
            Contrast& known = contrasts_[{std::min(a, b).value(), std::max(a, b).value()}];
            if (known.comparison.relation >= comparison.relation) continue;
            known = {comparison, input};
            if (b < a) std::ranges::reverse(known.comparison.difference.values);
            isNews = true;
        }
    }
    return isNews;
}

/// Twice the lanes then change half as much.
void Evidence::noteLayouts(const Experiment& experiment, const std::vector<const Run*>& runs) {
    for (std::size_t index = 0; index < experiment.input.memory.size(); ++index) {
        std::map<std::uint32_t, std::size_t> counts;
        for (const Run* run : runs) counts[run->way.behaviour.size] = changedWords(experiment.input, *run, index);
        const auto halves = std::ranges::count_if(counts, [&](const auto& entry) {
            const auto wider = counts.find(2 * entry.first);
            return wider != counts.end() && entry.second != 0 && 2 * wider->second == entry.second;
        });
        if (halves >= 2) followingSize_.insert(index);
    }
}

std::optional<Sighting> Evidence::contrast(SubgroupSize size, SubgroupSize other) const {
    const auto found = contrasts_.find({std::min(size, other).value(), std::max(size, other).value()});
    if (found == contrasts_.end()) return std::nullopt;
    Comparison comparison = found->second.comparison;
    if (other < size) std::ranges::reverse(comparison.difference.values);
    return Sighting{findingOf(comparison, {labelOf(size), labelOf(other)}, runner_->resources()), found->second.input,
                    other};
}

std::vector<std::string> Evidence::resourcesWith(Relation relation, SizeSet sizes) const {
    std::set<std::string> labels;
    for (const auto& [pair, contrast] : contrasts_) {
        const SizeSet both{SizeSet::all().nearest(pair.first), SizeSet::all().nearest(pair.second)};
        if (contrast.comparison.relation != relation || !sizes.containsAll(both)) continue;
        for (const std::size_t index : contrast.comparison.resources)
            labels.insert(runner_->resources().all[index].label);
    }
    return {labels.begin(), labels.end()};
}

std::vector<std::string> Evidence::resourcesFollowingSize() const {
    std::vector<std::string> labels;
    labels.reserve(followingSize_.size());
    for (const std::size_t index : followingSize_) labels.push_back(runner_->resources().all[index].label);
    return labels;
}

} // namespace tools::verifier
