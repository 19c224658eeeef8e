#include "cli/verify/workload.hpp"

#include "support/files.hpp"

#include <algorithm>
#include <bit>

namespace tools {
namespace {

using Fill = BufferInput::Fill;

/// A whole dispatch may take this many times the steps of one workgroup.
constexpr std::uint64_t dispatchFactor = 16;
constexpr std::size_t largestMadeUpBuffer = std::size_t{1} << 24;

void checkDispatch(const sim::Interface& interface, const Settings& settings) {
    constexpr std::uint64_t fewestSteps = 64;
    const std::uint64_t most = dispatchFactor * std::max(settings.stepLimit, sim::defaultStepLimit) / fewestSteps;
    double invocations = 1;
    for (std::size_t i = 0; i < 3; ++i) invocations *= 1.0 * settings.groups.at(i) * interface.workgroupSize.at(i);
    if (invocations > static_cast<double>(most))
        throw BadInput{"--groups", "The dispatch has more than " + std::to_string(most) +
                                       " invocations. Use fewer workgroups, or raise --max-steps."};
}

bool goesAstray(const sim::Outcome& outcome) {
    return !outcome.finished ||
           std::ranges::count(outcome.faults, sim::FaultKind::eOutOfBounds, &sim::Fault::kind) != 0;
}

bool binds(const sim::Buffer& declared, const BufferInput& buffer) {
    return declared.set == buffer.name.set && declared.binding == buffer.name.binding;
}

} // namespace

Workload::Workload(const ShaderFile& file, const VerifyOptions& options, const Settings& settings)
    : file_(&file), settings_(&settings), reference_(settings.reference.value()) {
    vksg::SizeSet untried = options.reference ? vksg::SizeSet{} : settings.sizes;
    while (breaksFullClaim(reference_) && !untried.empty()) {
        const vksg::SubgroupSize next = untried.nearest(reference_);
        untried = untried - vksg::SizeSet{next};
        reference_ = next.value();
    }
    const sim::Interface& shader = interface(reference_);
    static_cast<void>(makePipeline(file, settings.claim)); // Refuses what `check` would, such as an absent constant.
    checkDispatch(shader, settings);
    push_ = makePushConstants(file.path, shader, options.push);
    buffers_ = makeBuffers(shader, push_.addressed, options, settings);
}

const sim::Kernel& Workload::kernel(std::uint32_t size) {
    const Claim& claim = settings_->claim;
    const std::uint32_t key = claim.sizeConstants.empty() ? 0 : size;
    const std::scoped_lock lock{loading_};
    if (kernels_.contains(key)) return kernels_.at(key);
    sim::Specialization constants = constantBits(*file_, claim);
    for (const std::uint32_t id : claim.sizeConstants) constants[id] = size;
    return kernels_.try_emplace(key, file_->words, claim.entry, constants).first->second;
}

bool Workload::breaksFullClaim(std::uint32_t size) {
    const auto [x, y, z] = interface(size).workgroupSize;
    return settings_->claim.full && x * y * z % size != 0;
}

Results Workload::run(const sim::Behaviour& behaviour, std::uint64_t stepLimit, Variant variant) {
    Results results{"at size " + std::to_string(behaviour.size), std::vector<Bytes>(buffers_.size()), {}};
    sim::Dispatch dispatch;
    dispatch.groups = settings_->groups;
    dispatch.pushConstants = push_.bytes;
    dispatch.rescheduled = variant == Variant::eRescheduled;
    dispatch.unrounded = variant == Variant::eUnrounded;
    dispatch.stepLimit = stepLimit;
    dispatch.totalStepLimit = dispatchFactor * std::max(stepLimit, sim::defaultStepLimit);
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
        BufferInput& buffer = buffers_[i];
        // All runs share what none can write.
        const bool own = buffer.written || buffer.expected;
        if (own) results.buffers[i] = buffer.bytes;
        const std::span memory{own ? results.buffers[i] : buffer.bytes};
        dispatch.bindings.push_back({buffer.name.set, buffer.name.binding, buffer.name.element.value_or(0), memory});
        if (buffer.addressable) dispatch.addresses.push_back({buffer.name.address(), memory});
    }
    results.outcome = kernel(behaviour.size).run(dispatch, behaviour);
    return results;
}

Results Workload::settle() {
    const auto attempt = [&] {
        Results results = run({reference_}, settings_->stepLimit);
        for (int round = 0; round < 4 && grow(results.outcome); ++round)
            results = run({reference_}, settings_->stepLimit);
        return results;
    };
    Results results = attempt();
    if (!goesAstray(results.outcome) || !changeFill(Fill::eRandom, Fill::eSmallRandom)) return results;
    results = attempt();
    if (!goesAstray(results.outcome)) return results;
    changeFill(Fill::eSmallRandom, Fill::eRandom);
    return attempt();
}

bool Workload::grow(const sim::Outcome& outcome) {
    bool grew = false;
    for (const auto& [index, needed] : outcome.overruns) {
        for (BufferInput& buffer : buffers_) {
            if (!buffer.madeUp || buffer.expected || needed <= buffer.bytes.size() || needed > largestMadeUpBuffer ||
                !binds(interface(reference_).buffers[index], buffer))
                continue;
            buffer.generate(std::bit_ceil(needed), settings_->seed);
            grew = true;
        }
    }
    return grew;
}

bool Workload::changeFill(Fill from, Fill to) {
    bool changed = false;
    for (BufferInput& buffer : buffers_) {
        if (!buffer.madeUp || buffer.fill != from) continue;
        const Bytes before = buffer.bytes;
        buffer.fill = to;
        buffer.generate(before.size(), settings_->seed);
        if (buffer.bytes == before) buffer.fill = Fill::eRandom; // It holds only floats.
        else changed = true;
    }
    return changed;
}

const BufferInput* Workload::overrun(const sim::Outcome& outcome, std::uint32_t size) {
    if (!goesAstray(outcome)) return nullptr;
    for (const auto& [index, needed] : outcome.overruns)
        for (const BufferInput& buffer : buffers_)
            if (buffer.madeUp && !buffer.expected && binds(interface(size).buffers[index], buffer)) return &buffer;
    return nullptr;
}

std::optional<Results> Workload::expected() const {
    if (std::ranges::none_of(buffers_, [](const BufferInput& buffer) { return buffer.expected.has_value(); }))
        return std::nullopt;
    Results results{"in the expected file", {}, {}};
    for (const BufferInput& buffer : buffers_) results.buffers.push_back(buffer.expected.value_or(Bytes{}));
    return results;
}

} // namespace tools
