#include "verifier/evidence.hpp"

#include <vk_subgroup/devices.hpp>

namespace tools::verifier {
namespace {

std::vector<std::string_view> driversThat(vksg::Habit habit) {
    std::vector<std::string_view> names;
    for (const auto& row : vksg::driverHabits)
        if (row.habits.contains(habit)) names.push_back(row.who);
    return names;
}

std::vector<Variation> variationsAt(SubgroupSize size, const Runner& runner, bool withRoundRobin) {
    const Job& job = runner.job;
    const std::uint64_t invocations = runner.subject.invocations(size);
    const std::uint32_t spirv = job.module.words()[1];
    const SizeSet known = vksg::shortWidths(size, spirv);
    // From SPIR-V 1.6 on, a subgroup may be partly filled only if the workgroup has too few invocations.
    const bool mayHalve = size.value() >= 8 && spirv < vksg::spirvVersion(1, 6);
    // If the user names subgroup sizes or a constant that holds the size, the application is taken to require a size.
    const bool isPinned = job.claimed || !job.sizeConstants.empty();
    std::vector<Variation> all;
    for (const SubgroupSize lanes : known | (mayHalve ? SizeSet{SizeSet::all().nearest(size.value() / 2)} : known)) {
        if (invocations <= lanes.value()) continue;
        Variation& variation = all.emplace_back(Variation{{size.value(), lanes.value()}});
        if (known.contains(lanes)) variation.drivers = driversThat(vksg::Habit::eRunsShort);
        const bool isClaimed = job.mayBeShort && job.claimed && job.claimed->contains(lanes);
        variation.counts = !job.full && (job.waivers.isStrict() || isClaimed || (known.contains(lanes) && !isPinned));
    }
    const std::uint32_t width = runner.subject.kernel(size).interface().workgroupSize[0];
    if (size.value() > 2 && width > 1 && width < invocations)
        all.push_back({{size.value(), 0, sim::LaneOrder::eTiles}, driversThat(vksg::Habit::eFillsInTiles), true});
    if (withRoundRobin && size.value() > 1 && invocations > size.value())
        all.push_back({{size.value(), 0, sim::LaneOrder::eRoundRobin}, {}, job.waivers.isStrict()});
    return all;
}

void tryOne(Variation& variation, Runner& runner, Comparer& comparer, const Input& input, const Run& plain) {
    const Run run = runner.run(
        input, {variation.behaviour, runner.stepLimitBeside(plain, RunSettings{variation.behaviour}.lanes())});
    std::vector<Finding> findings;
    for (const sim::Fault& fault : run.outcome.faults)
        if (!fault.note || runner.job.waivers.isFault(tools::findingOf(fault)))
            findings.push_back(tools::findingOf(fault));
    const Comparison comparison = run.isClean ? comparer.compare(run, &plain) : Comparison{};
    if (comparison.relation == Relation::eDiffers) findings.push_back(findingOf(comparison, {"this way", "otherwise"}));
    for (const Finding& finding : findings) {
        variation.findings.push_back({finding, runner.maker.describe(input.choices)});
        variation.failed |= runner.job.waivers.isFault(finding);
    }
}

} // namespace

std::vector<Variation> tryVariations(Runner& runner, std::span<const Input> inputs, SizeSet sizes) {
    // No known GPU assigns invocations to subgroups round-robin, so by default only one subgroup size tests that.
    const SubgroupSize roundRobinSize = (sizes - runner.subject.sizesWithOneSubgroup()).nearest(32);
    std::vector<Variation> variations;
    for (const SubgroupSize size : inputs.empty() ? SizeSet{} : sizes)
        std::ranges::move(variationsAt(size, runner, size == roundRobinSize || runner.job.waivers.isStrict()),
                          std::back_inserter(variations));
    const double end = runner.budgetLeft() - tuning::workForVariations;
    for (const Input& input : inputs) {
        Comparer comparer{runner, input};
        std::optional<Run> plain;
        for (Variation& variation : variations) {
            const SubgroupSize size = RunSettings{variation.behaviour}.size();
            if (variation.failed || runner.subject.find(size, input.choices.constants) == nullptr) continue;
            if (!plain || plain->settings.size() != size)
                plain = runner.run(input, {{size.value()}, runner.job.stepLimit.value_or(sim::defaultStepLimit)});
            if (plain->isClean) tryOne(variation, runner, comparer, input, *plain);
        }
        if (runner.budgetLeft() < end) break;
    }
    return variations;
}

} // namespace tools::verifier
