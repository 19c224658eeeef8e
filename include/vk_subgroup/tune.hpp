#pragma once

#include "gpu/candidates.hpp"
#include "gpu/queue.hpp"
#include "gpu/workbench.hpp"
#include "vk_subgroup.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

/// Finds the fastest legal plan for a compute shader, by timing the caller's own dispatch.
namespace vksg {

struct TuneJob {
    std::span<const std::uint32_t> spirv{}; ///< The words that the builder was made from.
    vk::PipelineLayout layout{};
    std::vector<Knob> knobs{};

    /// Records, untimed, what makes every run start alike. It must clear the output, or a candidate that does nothing
    /// would pass on the result of the one before.
    std::function<void(vk::CommandBuffer)> reset{};
    /// Records the work to time. The candidate's pipeline is bound.
    std::function<void(vk::CommandBuffer, const Candidate&)> record{};
    /// Whether the output is right. Called when a candidate's first run has finished.
    std::function<bool(const Candidate&)> verify{};
    /// Optional. Called after each run, with the runs done and the most that there can be.
    std::function<void(std::size_t done, std::size_t total)> progress{};

    /// Timed runs of each candidate, after one to warm up. Enough that a passing load on the GPU cannot own a median.
    std::uint32_t repeats = 100;
    /// No further candidate or round starts after this, once one right candidate has been timed.
    std::chrono::steady_clock::duration budget = std::chrono::seconds{10};
};

struct Timing {
    Candidate candidate{};
    double median = 0; ///< In nanoseconds.
    double spread = 0; ///< The interquartile range, which one preempted run does not move.
    std::size_t runs = 0;
};

struct Tuning {
    std::vector<Timing> ranking{};  ///< By median, fastest first. Never empty.
    std::vector<Candidate> wrong{}; ///< Those that verify() turned down.
    std::size_t untried = 0;        ///< Those that the budget left no time for.
    std::uint64_t key = 0;          ///< tuningKey() of this job.

    [[nodiscard]] const Candidate& winner() const { return ranking.front().candidate; }
};

/// What to store a winner under. It changes with the device, the driver, the shader, the request and the knobs.
template <class Dispatch>
[[nodiscard]] std::uint64_t tuningKey(const ComputeQueue<Dispatch>& queue, const StageBuilder& builder,
                                      const TuneJob& job) {
    detail::Hasher hasher;
    const auto addAll = [&](const auto& numbers) {
        hasher.add({std::size(numbers)});
        for (const auto number : numbers) hasher.add({static_cast<std::uint64_t>(number)});
    };
    const VkPhysicalDeviceProperties& device = queue.facts.properties;
    hasher.add({device.vendorID, device.deviceID, device.driverVersion});
    addAll(device.pipelineCacheUUID);
    addAll(job.spirv);

    const Request request = builder.request();
    const detail::Terms& terms = request.terms();
    hasher.add({terms.accepted().smallest().value(), terms.accepted().largest().value(), terms.namesSizes, terms.full,
                terms.clampTo.has_value(), terms.clampTo.value_or(0), terms.sizeConstant.has_value(),
                terms.sizeConstant.value_or(0), request.entryStages(), request.entryName().size(),
                request.constants().mapEntryCount});
    addAll(terms.preferred);
    for (const char letter : request.entryName()) hasher.add({static_cast<unsigned char>(letter)});
    for (const VkSpecializationMapEntry& entry : detail::entriesOf(request.constants())) {
        hasher.add({entry.constantID, detail::valueOf(request.constants(), entry.constantID).value_or(0)});
    }
    for (const Knob& knob : job.knobs) {
        hasher.add({knob.id});
        addAll(knob.values);
    }
    return hasher.value();
}

namespace detail {

/// The counter wraps at `validBits`.
constexpr double nanosecondsBetween(std::uint64_t start, std::uint64_t end, std::uint32_t validBits, float period) {
    const std::uint64_t mask = validBits >= 64 ? UINT64_MAX : (std::uint64_t{1} << validBits) - 1;
    return static_cast<double>((end - start) & mask) * static_cast<double>(period);
}

/// A candidate that passed its check.
struct Runner {
    Candidate candidate;
    VkPipeline pipeline;
    std::vector<double> samples{};

    [[nodiscard]] Timing timing() {
        std::ranges::sort(samples);
        const std::size_t count = samples.size();
        const double median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
        return {candidate, median, samples[count - 1 - count / 4] - samples[count / 4], count};
    }
};

/// Times single runs of a job with a pair of timestamps.
template <class Dispatch>
class Stopwatch {
public:
    Stopwatch(Workbench<Dispatch>& bench, const QueueFacts& facts, const TuneJob& job)
        : bench_(bench), facts_(facts), job_(job) {
        auto info = zeroed<VkQueryPoolCreateInfo>(VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
        info.queryType = VK_QUERY_TYPE_TIMESTAMP;
        info.queryCount = 2;
        pool_ = bench.template own<VkQueryPool>(
            "vkCreateQueryPool",
            [&](auto* out) { return bench.api.vkCreateQueryPool(bench.device, &info, nullptr, out); },
            [&bench](auto made) { bench.api.vkDestroyQueryPool(bench.device, made, nullptr); });
    }

    double time(const Runner& runner) {
        const Dispatch& api = bench_.api;
        bench_.run([&](VkCommandBuffer commands) {
            api.vkCmdResetQueryPool(commands, pool_, 0, 2);
            job_.reset(vk::CommandBuffer{commands});
            bench_.barrier();
            api.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, runner.pipeline);
            api.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 0);
            job_.record(vk::CommandBuffer{commands}, runner.candidate);
            api.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 1);
        });
        std::array<std::uint64_t, 2> ticks{};
        bench_.call("vkGetQueryPoolResults", [&] {
            return api.vkGetQueryPoolResults(bench_.device, pool_, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                             VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
        });
        return nanosecondsBetween(ticks[0], ticks[1], facts_.family.timestampValidBits,
                                  facts_.properties.limits.timestampPeriod);
    }

private:
    Workbench<Dispatch>& bench_;
    const QueueFacts& facts_;
    const TuneJob& job_;
    VkQueryPool pool_{};
};

inline Verdict checkJob(const QueueFacts& facts, const StageBuilder& builder, const TuneJob& job) {
    if (!job.reset || !job.record || !job.verify || !job.layout || job.repeats == 0) {
        return Obstacle{.code = ErrorCode::eContradiction,
                        .problem = "The job lacks its layout, reset, record or verify, or has 0 repeats",
                        .remedy = "Fill in all of them"};
    }
    if (auto obstacle = checkHeader(job.spirv)) return obstacle;
    if (const Result<Shader> shader = builder.shader(); shader && shader->stage != VK_SHADER_STAGE_COMPUTE_BIT) {
        return Obstacle{.code = ErrorCode::eNotForStage,
                        .problem = "The tuner makes compute pipelines, and this is a {name} shader",
                        .remedy = "Time the result of candidates() yourself",
                        .name = nameOfBit(stageNames, shader->stage)};
    }
    if (facts.family.timestampValidBits == 0) {
        return Obstacle{.code = ErrorCode::eNoTimestamps,
                        .limit = "timestampValidBits",
                        .problem = "The queue has no timestamps: its family's {limit} is 0",
                        .remedy = "Pass a queue of another family, or use the builder untuned"};
    }
    return {};
}

} // namespace detail

/// Warms up and checks each of candidates(), then times those that pass in interleaved rounds, so that a drifting
/// clock affects all alike. Blocks until done, and writes no files.
template <class Dispatch>
Result<Tuning> tune(const ComputeQueue<Dispatch>& queue, const StageBuilder& builder, const TuneJob& job) {
    const auto start = std::chrono::steady_clock::now();
    const auto outOfTime = [&] { return std::chrono::steady_clock::now() - start >= job.budget; };
    if (const auto obstacle = detail::checkJob(queue.facts, builder, job)) return *obstacle;
    const Result<std::vector<Candidate>> legal = candidates(builder, job.knobs);
    if (!legal) return legal.error();

    detail::Workbench bench{queue, job.spirv};
    detail::Stopwatch stopwatch{bench, queue.facts, job};
    std::size_t done = 0;
    const auto time = [&](const detail::Runner& runner) {
        const double nanoseconds = stopwatch.time(runner);
        if (job.progress && !bench.error()) job.progress(++done, legal->size() * (std::size_t{job.repeats} + 1));
        return nanoseconds;
    };

    Tuning tuning{.untried = legal->size(), .key = tuningKey(queue, builder, job)};
    std::vector<detail::Runner> runners;
    for (const Candidate& candidate : *legal) {
        if (!runners.empty() && outOfTime()) break;
        const Result<Stage> stage = candidate.applyTo(builder).build();
        const detail::Runner runner{candidate,
                                    bench.pipeline(stage->createInfo({}), static_cast<VkPipelineLayout>(job.layout))};
        time(runner);
        if (const auto& error = bench.error()) return *error;
        if (job.verify(candidate)) runners.push_back(runner);
        else tuning.wrong.push_back(candidate);
        --tuning.untried;
    }
    if (runners.empty()) {
        return detail::Obstacle{
            .code = ErrorCode::eNoCorrectCandidate,
            .problem = "All {found} legal candidates failed the check of their result",
            .remedy = "Check the shader, and that record() dispatches enough for each candidate's workgroup",
            .found = legal->size()};
    }
    for (std::uint32_t round = 0; round < job.repeats && (round == 0 || !outOfTime()); ++round) {
        for (detail::Runner& runner : runners) runner.samples.push_back(time(runner));
        if (const auto& error = bench.error()) return *error;
    }
    for (detail::Runner& runner : runners) tuning.ranking.push_back(runner.timing());
    std::ranges::sort(tuning.ranking, {}, &Timing::median);
    return tuning;
}

} // namespace vksg
