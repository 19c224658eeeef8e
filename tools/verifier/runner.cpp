#include "verifier/runner.hpp"

#include "verifier/verifier.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>

namespace tools::verifier {
namespace {

/// A row of few lanes costs nearly as much as a full one.
std::uint64_t workOf(const Run& run) {
    const std::uint64_t lanes = run.way.lanes();
    return run.outcome.totalSteps * (run.way.traced ? 24 + 24 / lanes : 1 + 16 / lanes);
}

bool shows(const Resource& resource, const sim::Buffer& declared) {
    const BufferName name{{}, declared.set, declared.binding};
    return std::ranges::any_of(resource.views, [&](const View& view) { return name.covers(view.name); });
}

std::uint64_t overrunOfRange(const sim::Outcome& outcome, std::size_t range) {
    const auto overrun = outcome.addressOverruns.find(range);
    return overrun == outcome.addressOverruns.end() ? 0 : overrun->second;
}

} // namespace

std::size_t Runner::writableBytes(const Input& input) const {
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < input.memory.size(); ++index)
        bytes += resources_->all[index].written ? input.memory[index]->size() : 0;
    return bytes;
}

void Runner::countInput(const Input& input) {
    constexpr std::uint64_t workPerMadeUpByte = 16;
    for (std::size_t index = 0; index < input.memory.size(); ++index)
        work_ += resources_->all[index].given ? 0 : workPerMadeUpByte * input.memory[index]->size();
    ++inputs_;
}

bool Runner::isSmall(const Input& input) const { return writableBytes(input) <= std::size_t{1} << 22; }

sim::Dispatch Runner::dispatchOf(const Input& input, const Run& run) const {
    sim::Dispatch dispatch;
    dispatch.groups = input.recipe.groups;
    dispatch.pushConstants = *run.memory[Resources::pushConstants];
    dispatch.pushSources = input.sources[Resources::pushConstants];
    if (job_->robust) dispatch.robust = {sim::BufferRobustness::eAccess2, sim::BufferRobustness::eAccess2, true};
    dispatch.nullDescriptor = job_->nullDescriptor;
    dispatch.maintenance8 = job_->maintenance8;
    dispatch.stepLimit = run.way.stepLimit;
    dispatch.totalStepLimit = dispatchFactor * std::max(run.way.stepLimit, sim::defaultStepLimit);
    dispatch.schedule = run.way.schedule;
    dispatch.traced = run.way.traced;
    dispatch.unrounded = run.way.unrounded;
    std::map<BufferName, sim::Sampler> unbound = resources_->samplers;
    const auto samplerOf = [&](const BufferName& name) {
        const auto entry = unbound.extract(name);
        return entry ? std::make_shared<const sim::Sampler>(entry.mapped()) : nullptr;
    };
    for (std::size_t index = 0; index < run.memory.size(); ++index) {
        const Resource& resource = resources_->all[index];
        const std::span memory{*run.memory[index]};
        std::shared_ptr<const sim::ImageView> image;
        if (const std::optional<Picture>& picture = resource.picture)
            image = std::make_shared<const sim::ImageView>(
                sim::ImageView{picture->format, memory, picture->levels(input.extents[index]), picture->swizzle});
        for (const auto& [name, block, offset, bytes] : resource.views) {
            dispatch.bindings.push_back({.set = name.set,
                                         .binding = name.binding,
                                         .element = name.element.value_or(0),
                                         .memory = memory.subspan(offset, bytes.value_or(std::dynamic_extent)),
                                         .sources = input.sources[index],
                                         .image = image,
                                         .sampler = samplerOf(name)});
        }
        if (resource.address) dispatch.addresses.push_back({*resource.address, memory, input.sources[index]});
    }
    for (const auto& [name, sampler] : unbound) {
        dispatch.bindings.push_back({name.set,
                                     name.binding,
                                     name.element.value_or(0),
                                     {},
                                     0,
                                     nullptr,
                                     std::make_shared<const sim::Sampler>(sampler)});
    }
    return dispatch;
}

void Runner::noteOverruns(Run& run, const sim::Interface& interface) const {
    std::size_t range = 0;
    for (std::size_t index = 0; index < resources_->all.size(); ++index) {
        const Resource& resource = resources_->all[index];
        std::uint64_t needed = 0;
        if (resource.address) needed = overrunOfRange(run.outcome, range++);
        const std::optional<Picture>& picture = resource.picture;
        if (resource.given || (picture && picture->givenExtent)) continue;
        for (const auto& [declared, bytes] : run.outcome.overruns)
            needed = std::max(needed, shows(resource, interface.buffers[declared]) ? bytes : 0);
        for (const auto& [declared, reach] : run.outcome.imageReach) {
            if (!picture || reach.outside == 0 || !shows(resource, interface.buffers[declared])) continue;
            if (picture->type.isTexelBuffer)
                needed = std::max(needed, picture->bytes({std::max(reach.extent[0], 1U), 1, 1}));
            // A shader that knows an image's extent would reach past any.
            else if (!picture->type.isMeasured) run.reaches[index] = reach;
        }
        if (needed != 0) run.neededBytes[index] = needed;
    }
}

Run Runner::run(const Input& input, const Way& way, const sim::Kernel* kernel) {
    if (kernel == nullptr) kernel = &subject_->kernel(way.behaviour.size);
    Run run{.way = way, .memory = input.memory, .extents = input.extents};
    for (std::size_t index = 0; index < run.memory.size(); ++index) {
        if (resources_->all[index].written) run.memory[index] = std::make_shared<Bytes>(*input.memory[index]);
    }
    const sim::Dispatch dispatch = dispatchOf(input, run);
    try {
        run.outcome = kernel->run(dispatch, way.behaviour);
    } catch (const sim::Refusal& refusal) {
        if (refusal.cause != sim::Refusal::Cause::eTooLarge) throw;
        work_ += dispatch.totalStepLimit / 16;
        throw TooMuchWork{refusal.what()};
    }
    noteOverruns(run, kernel->interface());
    for (const Parameter& parameter : resources_->parameters) {
        const std::byte* place = &(*run.memory[parameter.resource])[parameter.offset];
        run.wroteParameter.push_back(parameter.mayBeCounter && run.outcome.written(place).bytes != 0);
    }
    if (!way.traced) run.outcome.written = nullptr;
    work_ += workOf(run) + writableBytes(input);
    ++runs_;
    return run;
}

void Runner::inParallel(std::size_t count, const Input& input, const std::function<void(std::size_t)>& task) {
    using namespace std::chrono_literals;
    constexpr std::size_t memoryBudget = std::size_t{1} << 31;
    constexpr std::size_t bytesPerWritableByte = 20;
    std::atomic<std::size_t> next = 0;
    std::vector<std::exception_ptr> failures(count);
    // Every task runs even after a failure, so that the work that is counted does not depend on timing.
    const auto work = [&] {
        for (std::size_t number = next++; number < count; number = next++) {
            try {
                task(number);
            } catch (...) {
                failures[number] = std::current_exception();
            }
        }
    };
    const std::size_t affordable = memoryBudget / (bytesPerWritableByte * writableBytes(input) + 1);
    const std::size_t cores = std::thread::hardware_concurrency();
    std::vector<std::future<void>> threads(std::min(count, std::max<std::size_t>(std::min(cores, affordable), 1)));
    for (std::future<void>& thread : threads) thread = std::async(std::launch::async, work);
    for (const std::future<void>& thread : threads) {
        for (bool isDone = false; !isDone;) {
            isDone = thread.wait_for(250ms) == std::future_status::ready;
            if (job_->showProgress) job_->showProgress({inputs_, runs_});
        }
    }
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

} // namespace tools::verifier
