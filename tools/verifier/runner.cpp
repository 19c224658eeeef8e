#include "verifier/runner.hpp"

#include <fmt/core.h>

#include <future>
#include <thread>

namespace tools::verifier {
namespace {

/// Plans the shader's buffers and images, but first throws TooMuchWork if the dispatch has too many invocations.
Resources planIfFeasible(const Job& job, const Subject& subject) {
    constexpr std::uint64_t fewestSteps = 64;
    const std::uint64_t most =
        tuning::dispatchFactor * std::max(job.stepLimit.value_or(0), sim::defaultStepLimit) / fewestSteps;
    auto invocations = static_cast<double>(subject.invocations(subject.sizes().nearest(32)));
    for (const std::uint32_t count : job.groups.value_or(Groups{1, 1, 1})) invocations *= count;
    if (invocations > static_cast<double>(most))
        throw TooMuchWork{fmt::format("The dispatch has more than {} invocations.", most)};
    return planResources(job, subject);
}

/// Returns the workgroup count for a subgroup size, scaled if requested so that every size does the same work.
Groups groupsAt(SubgroupSize size, const Choices& choices, const Subject& subject) {
    if (!choices.groupsFollowSize) return choices.groups;
    const auto invocations = [&](SubgroupSize at) {
        return std::max<std::uint64_t>(subject.invocations(at, choices.constants), 1);
    };
    const auto subgroups = [&](SubgroupSize at) { return (invocations(at) - 1) / at.value() + 1; };
    const SubgroupSize narrowest = subject.sizes().smallest();
    const std::uint64_t factor =
        std::max(subgroups(narrowest) / subgroups(size), invocations(subject.sizes().largest()) / invocations(size));
    return {choices.groups[0] * static_cast<std::uint32_t>(factor), choices.groups[1], choices.groups[2]};
}

/// Notes how far a run reached outside an image. For a texel buffer, returns the bytes that it needed instead.
std::uint64_t noteReach(const Resource& resource, const Image& image, std::size_t index, Run& run) {
    std::uint64_t needed = 0;
    for (const auto& [buffer, reach] : run.outcome.imageReach) {
        if (reach.outside == 0 || !resource.isBoundTo(run.kernel->interface().buffers[buffer])) continue;
        if (image.type.isTexelBuffer) needed = std::max(needed, image.bytes({std::max(reach.extent[0], 1U), 1, 1}));
        // Enlarging an image whose size the shader queries would not stop the overrun.
        else if (!image.type.isMeasured) run.reaches[index] = reach;
    }
    return needed;
}

/// Notes how far a run went past the end of each made-up buffer and image.
void noteOverruns(const Resources& resources, Run& run) {
    const std::vector<sim::Buffer>& declared = run.kernel->interface().buffers;
    std::size_t range = 0;
    for (std::size_t index = 0; index < resources.all.size(); ++index) {
        const Resource& resource = resources.all[index];
        std::uint64_t needed = resource.address ? run.outcome.addressOverruns[range++] : 0;
        const std::optional<Image>& image = resource.image;
        if (resource.given || (image && image->givenExtent)) continue;
        for (const auto& [buffer, bytes] : run.outcome.overruns)
            needed = std::max(needed, resource.isBoundTo(declared[buffer]) ? bytes : 0);
        if (image) needed = std::max(needed, noteReach(resource, *image, index, run));
        if (needed != 0) run.neededBytes[index] = needed;
    }
}

} // namespace

Runner::Runner(const Job& asked, const sim::Shader& shader)
    : job(asked), subject(asked, shader), resources(planIfFeasible(asked, subject)) {}

bool Runner::isClean(const Run& run) const {
    return run.outcome.finished && std::ranges::none_of(run.outcome.faults, [&](const auto& x) { return isFault(x); });
}

std::uint64_t Runner::stepLimitBeside(const Run& finished, std::uint32_t lanes) const {
    const std::uint64_t plausible = finished.outcome.steps * std::max(finished.way.behaviour.size / lanes, 1U);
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
    std::uint64_t work = tuning::workPerRun + steps * (run.way.traced ? tuning::tracedFactor : 1);
    for (const sim::Fault& fault : run.outcome.faults) work += fault.count * tuning::workPerFault;
    return work + run.outcome.slowSteps * tuning::workPerSlowStep;
}

double Runner::budgetLeft() const {
    return job.budget * tuning::budget - static_cast<double>(work_ + maker.work() + subject.work());
}

bool Runner::isOverdrawn() const {
    return budgetLeft() < -tuning::overdraft * std::max(job.budget, 1.0) && !maker.targetsOf(UINT16_MAX).empty();
}

sim::Dispatch Runner::dispatchOf(const Input& input, const Run& run) const {
    sim::Dispatch dispatch;
    dispatch.groups = run.groups;
    dispatch.pushConstants = *run.memory[Resources::pushConstants];
    dispatch.pushSources = input.sources[Resources::pushConstants];
    dispatch.robust = job.robust;
    dispatch.nullDescriptor = job.nullDescriptor;
    dispatch.maintenance8 = job.maintenance8;
    dispatch.stepLimit = run.way.stepLimit;
    dispatch.totalStepLimit =
        tuning::dispatchFactor * std::max(run.way.stepLimit, job.groups ? sim::defaultStepLimit : 0);
    dispatch.schedule = run.way.schedule;
    dispatch.traced = run.way.traced;
    dispatch.unrounded = run.way.unrounded;
    std::map<BufferName, sim::Sampler> unbound = resources.samplers;
    const auto samplerOf = [&](const BufferName& name) {
        const auto entry = unbound.extract(name);
        return entry ? std::make_shared<const sim::Sampler>(entry.mapped()) : nullptr;
    };
    for (std::size_t index = 0; index < run.memory.size(); ++index) {
        const Resource& resource = resources.all[index];
        const std::span memory{*run.memory[index]};
        std::shared_ptr<const sim::ImageView> view;
        if (const std::optional<Image>& image = resource.image)
            view = std::make_shared<const sim::ImageView>(
                sim::ImageView{image->format, memory, image->levels(input.extents[index]), image->swizzle});
        for (const auto& [name, block, offset, bytes] : resource.views) {
            dispatch.bindings.push_back({name.set, name.binding, name.element.value_or(0),
                                         memory.subspan(offset, bytes.value_or(std::dynamic_extent)),
                                         input.sources[index], view, samplerOf(name)});
        }
        if (resource.address) dispatch.addresses.push_back({*resource.address, memory, input.sources[index]});
    }
    while (!unbound.empty()) {
        const BufferName name = unbound.begin()->first;
        dispatch.bindings.push_back({name.set, name.binding, name.element.value_or(0), {}, 0, {}, samplerOf(name)});
    }
    return dispatch;
}

void Runner::execute(const Input& input, Run& run) const {
    for (std::size_t index = 0; index < run.memory.size(); ++index)
        if (resources.all[index].written) run.memory[index] = std::make_shared<Bytes>(*input.memory[index]);
    run.outcome = run.kernel->run(dispatchOf(input, run), run.way.behaviour);
    noteOverruns(resources, run);
    for (std::size_t number = 0; number < resources.parameters.size(); ++number) {
        const Parameter& parameter = resources.parameters[number];
        if (resources.all[parameter.resource].written &&
            run.outcome.written(&(*run.memory[parameter.resource])[parameter.offset]).bytes != 0)
            run.writtenParameters.push_back(number);
    }
    if (!run.way.traced) run.outcome.written = nullptr;
    if (job.runs != nullptr) ++*job.runs;
}

std::vector<Run> Runner::run(const Input& input, std::span<const Way> ways) {
    constexpr std::size_t writableBytesAtOnce = 100'000'000; // The checks take up to twenty times as much.
    constexpr std::uint64_t stepsWorthAThread = 1U << 20;
    std::vector<Run> runs;
    for (const Way& way : ways)
        runs.push_back({way, subject.find(way.size(), input.choices.constants),
                        groupsAt(way.size(), input.choices, subject), input.memory});
    const std::size_t atOnce = std::clamp<std::size_t>(writableBytesAtOnce / (writableBytes(input) + 1), 1,
                                                       std::max(std::thread::hardware_concurrency(), 1U));
    std::vector<std::future<void>> started;
    try {
        for (std::size_t i = 0; i < runs.size(); ++i) {
            if (isOverdrawn()) throw TooMuchWork{"The runs of one input take more work than the budget allows."};
            while (started.size() < std::min(i + atOnce, runs.size())) {
                started.push_back(
                    std::async(lastSteps_ > stepsWorthAThread ? std::launch::async : std::launch::deferred,
                               [&, next = started.size()] { execute(input, runs[next]); }));
            }
            started[i].get();
            lastSteps_ = runs[i].outcome.totalSteps;
            spend(workOf(runs[i], ways[i].lanes()) + writableBytes(input));
        }
    } catch (const sim::Refusal& refusal) {
        if (refusal.cause != sim::Refusal::Cause::eTooLarge) throw;
        spend(tuning::dispatchFactor * ways[0].stepLimit);
        throw TooMuchWork{refusal.what()};
    }
    return runs;
}

} // namespace tools::verifier
