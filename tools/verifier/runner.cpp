#include "verifier/runner.hpp"

#include <fmt/core.h>

#include <future>
#include <thread>

namespace tools::verifier {
namespace {

/// Returns the workgroup count at a subgroup size. With groupsFollowSize, it is scaled to keep the total work equal.
Groups groupsAt(SubgroupSize size, const Choices& choices, const Subject& subject) {
    if (!choices.groupsFollowSize) return choices.groups;
    const auto invocations = [&](SubgroupSize at) { return std::max(subject.invocations(at, choices.constants), 1U); };
    const auto subgroups = [&](SubgroupSize at) { return (invocations(at) - 1) / at.value() + 1; };
    const std::uint32_t factor = std::max(subgroups(subject.sizes().smallest()) / subgroups(size),
                                          invocations(subject.sizes().largest()) / invocations(size));
    return {choices.groups[0] * factor, choices.groups[1], choices.groups[2]};
}

sim::Dispatch dispatchOf(const Runner& runner, const Input& input, const Run& run) {
    const auto [behaviour, stepLimit, schedule, traced, unrounded] = run.settings;
    sim::Dispatch dispatch = runner.job.features;
    std::tie(dispatch.groups, dispatch.stepLimit, dispatch.schedule, dispatch.traced, dispatch.unrounded) =
        std::tie(run.groups, stepLimit, schedule, traced, unrounded);
    dispatch.totalStepLimit =
        tuning::dispatchFactor * std::max(stepLimit, runner.job.groups ? sim::defaultStepLimit : 0);
    if (!runner.maker.madeUp().empty() && runner.job.waivers.needless({}).empty())
        dispatch.slowStepsOfFaultyRun = tuning::slowStepsOfFaultyRun;
    dispatch.pushConstants = *run.memory[Resources::pushConstants];
    dispatch.pushSources = runner.maker.taintOf(Resources::pushConstants);
    std::map<BufferName, sim::Binding> bindings;
    for (std::size_t index = 0; index < run.memory.size(); ++index) {
        const Resource& resource = runner.resources.all[index];
        const std::span memory{*run.memory[index]};
        sim::Binding binding{0, 0, 0, memory, runner.maker.taintOf(index)};
        if (const std::optional<Image>& image = resource.image)
            binding.image = std::make_shared<const sim::ImageView>(
                sim::ImageView{image->format, memory, image->levels(input.extents[index]), image->swizzle});
        for (const auto& [name, block, offset, bytes] : resource.views)
            (bindings[name] = binding).memory = memory.subspan(offset, bytes.value_or(std::dynamic_extent));
        if (resource.address) dispatch.addresses.push_back({*resource.address, memory, binding.sources});
    }
    for (const auto& [name, sampler] : runner.resources.samplers)
        bindings[name].sampler = std::make_shared<const sim::Sampler>(sampler);
    for (const auto& [name, x] : bindings)
        dispatch.bindings.push_back(
            {name.set, name.binding, name.element.value_or(0), x.memory, x.sources, x.image, x.sampler});
    return dispatch;
}

/// Records in `run` the size that a generated buffer or image needs to avoid overruns. `bytes` is a known lower bound.
void noteOverrun(const Resource& resource, std::size_t index, std::uint64_t bytes, Run& run) {
    const std::optional<Image>& image = resource.image;
    if (resource.given || (image && image->givenExtent)) return;
    const auto isOwn = [&](std::size_t buffer) { return resource.isBoundTo(run.kernel->interface().buffers[buffer]); };
    for (const auto& [buffer, needed] : run.outcome.overruns) bytes = std::max(bytes, isOwn(buffer) ? needed : 0);
    for (const auto& [buffer, reach] : run.outcome.imageReach) {
        if (!image || reach.outside == 0 || !isOwn(buffer)) continue;
        if (image->type.isTexelBuffer) bytes = std::max(bytes, image->bytes({std::max(reach.extent[0], 1U), 1, 1}));
        // Enlarging an image whose size the shader queries would not stop the overrun.
        else if (!image->type.isMeasured) run.overruns.images[index] = reach;
    }
    if (bytes != 0) run.overruns.buffers[index] = bytes;
}

} // namespace

Runner::Runner(const Job& asked, const sim::Shader& shader)
    : job(asked), subject(asked, shader), resources(planResources(asked, subject)) {
    constexpr std::uint64_t fewestSteps = 64;
    const auto most = tuning::dispatchFactor * std::max(job.stepLimit.value_or(0), sim::defaultStepLimit) / fewestSteps;
    const auto [x, y, z] = job.groups.value_or(Groups{1, 1, 1});
    if (static_cast<double>(subject.invocations()) * x * y * z > static_cast<double>(most))
        throw TooMuchWork{fmt::format("The dispatch has more than {} invocations.", most)};
}

std::uint64_t Runner::stepLimitBeside(const Run& finished, std::uint32_t lanes) const {
    const std::uint64_t plausible = finished.outcome.steps * std::max(finished.settings.behaviour.size / lanes, 1U);
    const std::uint64_t usual = std::clamp(tuning::endlessFactor * plausible, tuning::shortRun, sim::defaultStepLimit);
    return std::max(2 * plausible, job.stepLimit.value_or(usual));
}

std::size_t Runner::writableBytes(const Input& input) const {
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < input.memory.size(); ++index)
        bytes += resources.all[index].written ? input.memory[index]->size() : 0;
    return bytes;
}

std::uint64_t Runner::workOf(const Run& run, std::uint32_t lanes) {
    const std::uint64_t steps = run.outcome.totalSteps + run.outcome.totalSteps * tuning::workPerRow / lanes;
    std::uint64_t total = tuning::workPerRun + steps * (run.settings.traced ? tuning::tracedFactor : 1);
    for (const sim::Fault& fault : run.outcome.faults) total += fault.count * tuning::workPerFault;
    return total + run.outcome.slowSteps * tuning::workPerSlowStep;
}

double Runner::budgetLeft() const {
    return job.budget * tuning::budget - static_cast<double>(work + maker.work + subject.work());
}

bool Runner::isOverdrawn() const {
    return budgetLeft() < -tuning::overdraft * std::max(job.budget, 1.0) && !maker.madeUp().empty();
}

Run Runner::execute(const Input& input, Run run) const {
    for (std::size_t index = 0; index < run.memory.size(); ++index)
        if (resources.all[index].written) run.memory[index] = std::make_shared<Bytes>(*input.memory[index]);
    sim::Outcome& outcome = run.outcome = run.kernel->run(dispatchOf(*this, input, run), run.settings.behaviour);
    run.isClean = outcome.finished && std::ranges::none_of(outcome.faults, [&](const auto& x) {
                      return job.waivers.isFault(tools::findingOf(x));
                  });
    for (std::size_t index = 0, range = 0; index < run.memory.size(); ++index)
        noteOverrun(resources.all[index], index, resources.all[index].address ? outcome.addressOverruns[range++] : 0,
                    run);
    for (std::size_t number = 0; number < resources.parameters.size(); ++number)
        if (const Parameter& x = resources.parameters[number];
            resources.all[x.resource].written && outcome.written(&(*run.memory[x.resource])[x.offset]).bytes != 0)
            run.writtenParameters.insert(number);
    if (!run.settings.traced) outcome.written = nullptr;
    if (job.runs != nullptr) ++*job.runs;
    return run;
}

std::vector<Run> Runner::run(const Input& input, std::span<const RunSettings> settings) try {
    const std::size_t atOnce = std::clamp<std::size_t>(tuning::writableBytesAtOnce / (writableBytes(input) + 1), 1,
                                                       std::max(std::thread::hardware_concurrency(), 1U));
    std::vector<Run> runs;
    for (std::vector<std::future<Run>> started; runs.size() < settings.size();) {
        if (isOverdrawn()) throw TooMuchWork{"The runs of one input take more work than the budget allows."};
        while (started.size() < std::min(runs.size() + atOnce, settings.size())) {
            const RunSettings& next = settings[started.size()];
            const Run run{next, subject.find(next.size(), input.choices.constants),
                          groupsAt(next.size(), input.choices, subject), input.memory};
            const auto launch = lastSteps_ > tuning::stepsWorthAThread ? std::launch::async : std::launch::deferred;
            started.push_back(std::async(launch, &Runner::execute, this, std::cref(input), run));
        }
        const Run& run = runs.emplace_back(started[runs.size()].get());
        lastSteps_ = run.outcome.totalSteps;
        work += workOf(run, run.settings.lanes()) + writableBytes(input);
    }
    return runs;
} catch (const sim::Refusal& refusal) {
    if (refusal.cause != sim::Refusal::Cause::eTooLarge) throw;
    work += tuning::dispatchFactor * settings[0].stepLimit;
    throw TooMuchWork{refusal.what()};
}

} // namespace tools::verifier
