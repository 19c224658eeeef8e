#pragma once

/// Finds the fastest legal plan for a compute shader, by timing the caller's own dispatch.

#include "vk_subgroup.hpp"

#if defined(VK_SUBGROUP_VERSION) && !defined(VULKAN_HPP_DISABLE_ENHANCED_MODE)
#include "detail/gpu/workbench.hpp"
#include "vulkan/tune_job.hpp"

namespace vksg {

struct Timing {
    Candidate candidate{};
    double median = 0; ///< In nanoseconds.
    double spread = 0; ///< The interquartile range, which one preempted run does not move.
    std::size_t runs = 0;
};

struct Tuning {
    std::vector<Timing> ranking{};  ///< By median, fastest first. It is never empty.
    std::vector<Candidate> wrong{}; ///< Those that the job's `verify` turned down.
    std::size_t untried = 0;        ///< Those that the budget left no time for. A setting not yet listed counts as one.
    std::uint64_t key = 0;          ///< tuningKey() of this job.

    [[nodiscard]] Candidate winner() const { return ranking.front().candidate; }
};

namespace detail {

/// The counter wraps at `validBits`.
constexpr double nanosecondsBetween(std::uint64_t start, std::uint64_t end, std::uint32_t validBits, float period) {
    const std::uint64_t mask = validBits >= 64 ? UINT64_MAX : (std::uint64_t{1} << validBits) - 1;
    return static_cast<double>((end - start) & mask) * static_cast<double>(period);
}

/// A workbench that times single runs of a job with a pair of timestamps.
template <class Dispatch>
class Stopwatch : public Workbench<Dispatch> {
public:
    Stopwatch(const ComputeQueue<Dispatch>& queue, const TuneJob& job)
        : Workbench<Dispatch>(queue, job.spirv), queue_(queue), job_(job) {
        auto info = zeroed<VkQueryPoolCreateInfo>(VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
        info.queryType = VK_QUERY_TYPE_TIMESTAMP;
        info.queryCount = 2;
        pool_ = this->template own<VkQueryPool>(
            "vkCreateQueryPool",
            [&](auto* out) { return this->api.vkCreateQueryPool(this->device, &info, nullptr, out); },
            [api = &this->api, owner = this->device](auto made) { api->vkDestroyQueryPool(owner, made, nullptr); });
    }

    double time(VkPipeline compiled, const Candidate& candidate) {
        this->run([&](VkCommandBuffer commands) {
            this->api.vkCmdResetQueryPool(commands, pool_, 0, 2);
            job_.reset(vk::CommandBuffer{commands});
            this->barrier();
            this->api.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compiled);
            this->api.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 0);
            job_.record(vk::CommandBuffer{commands}, candidate);
            this->api.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 1);
        });
        std::array<std::uint64_t, 2> ticks{};
        this->call("vkGetQueryPoolResults", [&] {
            return this->api.vkGetQueryPoolResults(this->device, pool_, 0, 2, sizeof ticks, ticks.data(),
                                                   sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
        });
        return nanosecondsBetween(ticks[0], ticks[1], queue_.family.timestampValidBits,
                                  queue_.properties.limits.timestampPeriod);
    }

    /// Whether the output passes the job's check after a reset alone.
    bool passesWithoutWork(const Candidate& candidate) {
        return this->run([&](VkCommandBuffer commands) { job_.reset(vk::CommandBuffer{commands}); }) &&
               (job_.verify)(candidate);
    }

private:
    const ComputeQueue<Dispatch>& queue_;
    const TuneJob& job_;
    VkQueryPool pool_{};
};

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

inline Violation checkJob(const VkQueueFamilyProperties& family, const StageBuilder& builder, const TuneJob& job) {
    if (!job.reset || !job.record || !job.verify || !job.layout || job.repeats == 0) {
        return Error{
            .code = ErrorCode::eContradiction,
            .wording = {"The job lacks its layout, reset, record or verify, or has 0 repeats", "Fill in all of them"}};
    }
    if (Violation violation = builder.mistake()) return violation;
    if (Violation violation = checkFraming(job.spirv)) return violation;
    if (const auto spirv = builder.spirv(); !spirv || !std::ranges::equal(spirv->words(), job.spirv)) {
        return Error{.code = ErrorCode::eContradiction,
                     .wording = {"The job's SPIR-V is not what the builder was made from", "Give both the same words"}};
    }
    if (const Result<Shader> shader = builder.shader(); shader && shader->stage != VK_SHADER_STAGE_COMPUTE_BIT) {
        return Error{.code = ErrorCode::eNotForStage,
                     .wording = {"The tuner makes compute pipelines, and this is a {name} shader",
                                 "Time the result of candidates() yourself"},
                     .name = stageName(shader->stage)};
    }
    if (family.timestampValidBits != 0) return {};
    return Error{.code = ErrorCode::eNoTimestamps,
                 .limit = "timestampValidBits",
                 .wording = {"The queue has no timestamps: its family's {limit} is 0",
                             "Pass a queue of another family, or use the builder untuned"}};
}

template <class Dispatch>
class Tuner {
public:
    Tuner(const ComputeQueue<Dispatch>& queue, const StageBuilder& builder, const TuneJob& job)
        : builder_(builder), job_(job), stopwatch_(queue, job), tuning_{.key = tuningKey(queue, builder, job)} {}

    Result<Tuning> run() {
        // Listing gets a tenth of the budget, which already lists more than the rest can try.
        const auto list = listCandidates(builder_, job_.knobs, [&](std::size_t settings, std::size_t legal) {
            return settings < patience || !hasSpent(legal == 0 ? 1 : 0.1);
        });
        if (!list) return list.error();
        total_ = list->legal.size() * (std::size_t{job_.repeats} + 1);
        std::size_t tried = 0;
        for (; tried < list->legal.size() && (!hasSpent(1) || (runners_.empty() && tried < patience)); ++tried) {
            if (const auto violation = warmUp(list->legal[tried])) return *violation;
        }
        tuning_.untried = (std::max)(list->settingsLeft, list->settingsLeft + list->legal.size() - tried);
        if (runners_.empty()) {
            return Error{.code = ErrorCode::eNoCorrectCandidate,
                         .wording = {"All {found} candidates that were tried failed the check of their result",
                                     "Check the shader, and that `record` dispatches enough for each workgroup size"},
                         .found = tried};
        }
        for (std::uint32_t round = 0; round < job_.repeats && (round == 0 || !hasSpent(1)); ++round) {
            for (Runner& runner : runners_) runner.samples.push_back(time(runner));
            if (const auto& error = stopwatch_.error()) return *error;
        }
        for (Runner& runner : runners_) tuning_.ranking.push_back(runner.timing());
        std::ranges::sort(tuning_.ranking, {}, &Timing::median);
        return std::move(tuning_);
    }

private:
    using Clock = std::chrono::steady_clock;
    /// With no right candidate yet, this many settings and candidates are tried however small the budget.
    static constexpr std::size_t patience = 64;

    /// The first round of timing is owed whatever the budget, so it counts as spent.
    [[nodiscard]] bool hasSpent(double share) const { return Clock::now() - start_ + owed_ >= share * job_.budget; }

    double time(const Runner& runner) {
        const double nanoseconds = stopwatch_.time(runner.pipeline, runner.candidate);
        if (job_.progress && !stopwatch_.error()) job_.progress(++done_, total_);
        return nanoseconds;
    }

    Violation warmUp(const Candidate& candidate) {
        const Result<Stage> stage = candidate.applyTo(builder_).build();
        const Runner runner{candidate,
                            stopwatch_.pipeline(stage->createInfo({}), static_cast<VkPipelineLayout>(job_.layout))};
        if (runners_.empty() && tuning_.wrong.empty()) checksOutput_ = !stopwatch_.passesWithoutWork(candidate);
        const std::chrono::duration<double, std::nano> took{time(runner)};
        if (stopwatch_.error()) return stopwatch_.error();
        if (!(job_.verify)(candidate)) {
            tuning_.wrong.push_back(candidate);
            return {};
        }
        owed_ += took;
        runners_.push_back(runner);
        if (runners_.size() > 1 || !checksOutput_ || !stopwatch_.passesWithoutWork(candidate))
            return stopwatch_.error();
        return Error{.code = ErrorCode::eContradiction,
                     .wording = {"The job's `reset` leaves a right result in place, so a candidate that does nothing "
                                 "would pass",
                                 "Clear the output there"}};
    }

    Clock::time_point start_ = Clock::now();
    const StageBuilder& builder_;
    const TuneJob& job_;
    Stopwatch<Dispatch> stopwatch_;
    Tuning tuning_;
    std::vector<Runner> runners_;
    std::chrono::duration<double> owed_{};
    std::size_t done_ = 0;
    std::size_t total_ = 0;
    bool checksOutput_ = false; // The job's check fails before any work, so it can tell whether a reset clears.
};

} // namespace detail

/// Warms up and checks each of candidates(), then times those that pass in interleaved rounds, so that a drifting
/// clock affects all alike. It blocks until it is done, and writes no files.
template <class Dispatch>
Result<Tuning> tune(const ComputeQueue<Dispatch>& queue, const StageBuilder& builder, const TuneJob& job) {
    if (const auto violation = detail::checkJob(queue.family, builder, job)) return *violation;
    return detail::Tuner{queue, builder, job}.run();
}

} // namespace vksg
#endif
