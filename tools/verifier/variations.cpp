#include "verifier/variations.hpp"

#include "verifier/search.hpp"

#include <vk_subgroup/devices.hpp>

#include <algorithm>

namespace tools::verifier {
namespace {

std::vector<std::string_view> driversThat(vksg::Habit habit) {
    std::vector<std::string_view> names;
    for (const auto& row : vksg::driverHabits) {
        if (row.habits.contains(habit)) names.push_back(row.who);
    }
    return names;
}

void addShortSubgroups(std::vector<Variation>& variations, const Runner& runner, SubgroupSize size, SizeSet unfit) {
    const Job& job = runner.job();
    const Subject& subject = runner.subject();
    const SizeSet known = vksg::shortWidths(size, subject.spirvVersion());
    // From SPIR-V 1.6 on, the specification leaves no subgroup short that the workgroup can fill.
    const bool mayHalve = size.value() >= 8 && subject.spirvVersion() < vksg::spirvVersion(1, 6);
    // A size that the library is asked for is one that really runs.
    const bool isPinned = job.claimed || !job.sizeConstants.empty();
    for (const SubgroupSize lanes :
         (known | (mayHalve ? SizeSet{SizeSet::all().nearest(size.value() / 2)} : known)) - unfit) {
        if (subject.invocations(size.value()) <= lanes.value()) continue;
        Variation& variation = variations.emplace_back(Variation{{{size.value(), lanes.value()}}});
        if (known.contains(lanes)) variation.drivers = driversThat(vksg::Habit::eRunsShort);
        const bool isClaimed = job.mayBeShort && job.claimed && job.claimed->contains(lanes);
        variation.counts = !job.full && (job.waivers.isStrict() || isClaimed || (known.contains(lanes) && !isPinned));
    }
}

void addLaneOrders(std::vector<Variation>& variations, const Runner& runner, SubgroupSize size) {
    const std::uint64_t invocations = runner.subject().invocations(size.value());
    const std::uint32_t width = runner.subject().interface(size.value()).workgroupSize[0];
    if (size.value() > 2 && width > 1 && width < invocations)
        variations.push_back(
            {{{size.value(), 0, sim::LaneOrder::eTiles}}, driversThat(vksg::Habit::eFillsInTiles), true});
    if (size.value() > 1 && invocations > size.value())
        variations.push_back({{{size.value(), 0, sim::LaneOrder::eRoundRobin}}, {}, runner.job().waivers.isStrict()});
}

void tryOne(Variation& variation, Runner& runner, Comparer& comparer, const Input& input, const Run& plain) {
    const Job& job = runner.job();

    const Run run =
        runner.run(input, {variation.behaviour, stepLimitBeside(plain, Way{variation.behaviour}.lanes(), job)});
    std::vector<Finding> findings;
    for (const sim::Fault& fault : run.outcome.faults) {
        if (!fault.note || isFault(fault, job)) findings.push_back(tools::findingOf(fault));
    }
    if (run.outcome.finished && !hasFault(run, job)) {
        if (const Comparison comparison = comparer.compare(run, plain); comparison.relation == Relation::eDiffers)
            findings.push_back(findingOf(comparison, {"this way", "otherwise"}, runner.resources()));
    }
    for (const Finding& finding : findings) {
        const auto isSame = [&](const Sighting& other) { return other.finding.identity == finding.identity; };
        if (std::ranges::none_of(variation.sightings, isSame))
            variation.sightings.push_back({finding, runner.maker().describe(input.recipe)});
        variation.failed = variation.failed || job.waivers.isFault(finding);
    }
}

} // namespace

std::vector<Variation> tryVariations(Runner& runner, std::span<const Input> inputs, SizeSet right, SizeSet unfit) {
    std::vector<Variation> variations;
    for (const SubgroupSize size : right) {
        addShortSubgroups(variations, runner, size, unfit);
        addLaneOrders(variations, runner, size);
    }
    const std::vector<SubgroupSize> sizes = byDistanceFrom32(right);
    const std::uint64_t start = runner.work();
    for (const Input& input : inputs) {
        if (runner.work() - start > searchBudget / 2) break;
        Comparer comparer{runner, input};
        runner.inParallel(sizes.size(), input, [&](std::size_t index) {
            std::optional<Run> plain;
            for (Variation& variation : variations) {
                if (variation.behaviour.size != sizes[index].value() || variation.failed) continue;
                // This run is known to end.
                if (!plain) plain = runner.run(input, {{sizes[index].value()}, std::uint64_t{1} << 56});
                tryOne(variation, runner, comparer, input, *plain);
            }
        });
    }
    return variations;
}

} // namespace tools::verifier
