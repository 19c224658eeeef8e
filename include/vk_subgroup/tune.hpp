#pragma once

/// Finds the fastest legal plan for a compute shader, by timing the caller's own dispatch.

#include "vk_subgroup.hpp"

#if defined(VK_SUBGROUP_VERSION) && !defined(VULKAN_HPP_DISABLE_ENHANCED_MODE)
#include "detail/gpu/runner.hpp"
#include "vulkan/tune_job.hpp"

namespace vksg {

struct Timing {
    Candidate candidate{};
    double median = 0; ///< The median time of a run, in nanoseconds.
    double spread = 0; ///< The interquartile range of the times, in nanoseconds.
    std::size_t runs = 0;
};

struct Tuning {
    std::vector<Timing> ranking{};  ///< The candidates with correct output, fastest first; never empty.
    std::vector<Candidate> wrong{}; ///< The candidates for which the job's `verify` returned false.
    std::size_t untried = 0;        ///< How many candidates and knob settings were skipped for lack of time.
    std::uint64_t key = 0;          ///< The job's tuningKey(), under which to store the winner.

    [[nodiscard]] Candidate winner() const { return ranking.front().candidate; }
};

namespace detail {

/// The time between two GPU timestamps, whose counter wraps around after `validBits` bits.
constexpr double nanosecondsBetween(std::uint64_t start, std::uint64_t end, std::uint32_t validBits, float period) {
    const std::uint64_t mask = validBits >= 64 ? UINT64_MAX : (std::uint64_t{1} << validBits) - 1;
    return static_cast<double>((end - start) & mask) * static_cast<double>(period);
}

/// A candidate whose output was right, with its pipeline and the times measured so far.
struct TimedCandidate {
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

inline Violation checkJob(const VkQueueFamilyProperties& family, const StageBuilder& builder, const TuneJob& job) {
    if (!job.reset || !job.record || !job.verify || !job.layout || job.repeats == 0) {
        return errorOf({eContradiction},
                       {"The job lacks its layout, reset, record or verify, or has 0 repeats", "Fill in all of them"});
    }
    if (Violation violation = builder.mistake()) return violation;
    if (Violation violation = checkFraming(job.spirv)) return violation;
    if (const auto spirv = builder.spirv(); !spirv || !std::ranges::equal(spirv->words(), job.spirv)) {
        return errorOf({eContradiction},
                       {"The job's SPIR-V is not what the builder was made from", "Give both the same words"});
    }
    if (const Result<Shader> shader = builder.shader(); shader && shader->stage != VK_SHADER_STAGE_COMPUTE_BIT) {
        return errorOf({eNotForStage},
                       {"The tuner makes compute pipelines, and this is a {name} shader",
                        "Time the result of candidates() yourself"},
                       {.name = stageName(shader->stage)});
    }
    if (family.timestampValidBits != 0) return {};
    return errorOf({eNoTimestamps, {}, "timestampValidBits"},
                   {"The queue has no timestamps: its family's {limit} is 0",
                    "Pass a queue of another family, or use the builder untuned"});
}

/// Checks and times the candidates of one job. Each run is timed with a pair of GPU timestamps.
template <class Dispatch>
class Tuner {
public:
    Tuner(const ComputeQueue<Dispatch>& queue, const StageBuilder& builder, const TuneJob& job)
        : queue_(queue), builder_(builder), job_(job), runner_(queue, job.spirv),
          tuning_{.key = tuningKey(queue, builder, job)} {
        runner_.create(
            pool_, "vkCreateQueryPool", &Dispatch::vkCreateQueryPool, &Dispatch::vkDestroyQueryPool,
            VkQueryPoolCreateInfo{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, {}, 0, VK_QUERY_TYPE_TIMESTAMP, 2, 0});
    }

    Result<Tuning> run() {
        // Stop listing after a tenth of the time budget, as no more could be timed; use all of it if none is legal.
        const auto list = listCandidates(builder_, job_.knobs, [&](std::size_t settings, std::size_t legal) {
            return settings < minimumAttempts || !hasSpent(legal == 0 ? 1 : 0.1);
        });
        if (!list) return list.error();
        total_ = list->legal.size() * (std::size_t{job_.repeats} + 1);
        std::size_t tried = 0;
        for (; tried < list->legal.size() && (!hasSpent(1) || (passed_.empty() && tried < minimumAttempts)); ++tried) {
            if (const auto violation = warmUp(list->legal[tried])) return *violation;
        }
        tuning_.untried = (std::max)(list->settingsLeft, list->settingsLeft + list->legal.size() - tried);
        if (passed_.empty()) {
            return errorOf({eNoCorrectCandidate},
                           {"All {found} candidates that were tried failed the check of their result",
                            "Check the shader, and that `record` dispatches enough for each workgroup size"},
                           {.found = tried});
        }
        for (std::uint32_t round = 0; round < job_.repeats && (round == 0 || !hasSpent(1)); ++round) {
            for (TimedCandidate& timed : passed_) timed.samples.push_back(time(timed));
            if (const auto& error = runner_.error()) return *error;
        }
        for (TimedCandidate& timed : passed_) tuning_.ranking.push_back(timed.timing());
        std::ranges::sort(tuning_.ranking, {}, &Timing::median);
        return std::move(tuning_);
    }

private:
    using Clock = std::chrono::steady_clock;
    /// Until some candidate gives correct output, this many candidates are tried even if the time budget has run out.
    static constexpr std::size_t minimumAttempts = 64;

    /// Whether the time so far, plus an estimate for timing each passed candidate once, reaches `share` of the budget.
    [[nodiscard]] bool hasSpent(double share) const {
        return Clock::now() - start_ + firstRound_ >= share * job_.budget;
    }

    double time(const TimedCandidate& timed) {
        runner_.run([&](VkCommandBuffer commands) {
            runner_.api.vkCmdResetQueryPool(commands, pool_, 0, 2);
            job_.reset(vk::CommandBuffer{commands});
            runner_.barrier();
            runner_.api.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, timed.pipeline);
            runner_.api.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 0);
            job_.record(vk::CommandBuffer{commands}, timed.candidate);
            runner_.api.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 1);
        });
        std::array<std::uint64_t, 2> ticks{};
        runner_.call("vkGetQueryPoolResults", [&] {
            return runner_.api.vkGetQueryPoolResults(runner_.device, pool_, 0, 2, sizeof ticks, ticks.data(),
                                                     sizeof ticks[0],
                                                     VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
        });
        if (job_.progress && !runner_.error()) job_.progress(++done_, total_);
        return nanosecondsBetween(ticks[0], ticks[1], queue_.family.timestampValidBits,
                                  queue_.properties.limits.timestampPeriod);
    }

    /// Whether the job's `verify` accepts the output when only `reset` has run, and no dispatch.
    bool passesWithoutWork(const Candidate& candidate) {
        return runner_.run([&](VkCommandBuffer commands) { job_.reset(vk::CommandBuffer{commands}); }) &&
               (job_.verify)(candidate);
    }

    Violation warmUp(const Candidate& candidate) {
        const Result<Stage> stage = candidate.applyTo(builder_).build();
        const TimedCandidate timed{candidate,
                                   runner_.pipeline(stage->createInfo({}), static_cast<VkPipelineLayout>(job_.layout))};
        if (passed_.empty() && tuning_.wrong.empty()) checksOutput_ = !passesWithoutWork(candidate);
        const std::chrono::duration<double, std::nano> took{time(timed)};
        if (runner_.error()) return runner_.error();
        if (!(job_.verify)(candidate)) {
            tuning_.wrong.push_back(candidate);
            return {};
        }
        firstRound_ += took;
        passed_.push_back(timed);
        if (passed_.size() > 1 || !checksOutput_ || !passesWithoutWork(candidate)) return runner_.error();
        return errorOf({eContradiction},
                       {"The job's `reset` leaves a right result in place, so a candidate that does nothing would pass",
                        "Clear the output there"});
    }

    Clock::time_point start_ = Clock::now();
    const ComputeQueue<Dispatch>& queue_;
    const StageBuilder& builder_;
    const TuneJob& job_;
    Runner<Dispatch> runner_;
    VkQueryPool pool_{};
    Tuning tuning_;
    std::vector<TimedCandidate> passed_;
    std::chrono::duration<double> firstRound_{};
    std::size_t done_ = 0;
    std::size_t total_ = 0;
    bool checksOutput_ = false; // Whether `verify` failed before any dispatch, and so really reads the output.
};

} // namespace detail

/// Runs each of the builder's candidates() once and checks its output, then times those that pass in interleaved
/// rounds, so that a drifting GPU clock affects all alike. It blocks until it is done, and writes no files.
template <class Dispatch>
Result<Tuning> tune(const ComputeQueue<Dispatch>& queue, const StageBuilder& builder, const TuneJob& job) {
    if (const auto violation = detail::checkJob(queue.family, builder, job)) return *violation;
    return detail::Tuner{queue, builder, job}.run();
}

} // namespace vksg
#endif
