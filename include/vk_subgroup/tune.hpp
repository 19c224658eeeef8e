#pragma once

/// Finds a compute shader's fastest subgroup size and specialization constants, by timing the caller's own dispatch.

#include "vk_subgroup.hpp"

#if defined(VK_SUBGROUP_VERSION) && !defined(VULKAN_HPP_DISABLE_ENHANCED_MODE)
#include "vulkan/compute_queue.hpp"

#include <chrono>

namespace vksg {

/// A 32-bit specialization constant that the tuner may vary. The shader must have it, as an integer or a bool.
struct Knob {
    std::uint32_t id = 0;
    std::vector<std::uint32_t> values{};
};

/// A subgroup size and constant values for the tuner to try. Store `size` and `constants`, and reuse them by applyTo().
struct Candidate {
    struct Constant {
        std::uint32_t id = 0;
        std::uint32_t value = 0;

        friend constexpr bool operator==(Constant, Constant) = default;
    };

    std::optional<SubgroupSize> size{}; ///< The subgroup size to require; empty to let the driver choose.
    std::vector<Constant> constants{};  ///< One value for each tuned specialization constant, in the job's order.
    Plan plan{};

    [[nodiscard]] StageBuilder applyTo(StageBuilder builder) const {
        for (const Constant& constant : constants) builder.specialize(constant.id, constant.value);
        if (size) builder.requireSize(*size);
        return builder;
    }

    friend bool operator==(const Candidate&, const Candidate&) = default;
};

struct TuneJob {
    detail::BorrowedWords spirv{}; ///< The SPIR-V to tune, which must equal that of the StageBuilder.
    vk::PipelineLayout layout{};
    std::vector<Knob> knobs{};

    /// Your callback that records untimed commands before each run, to restore the inputs and clear the output.
    std::function<void(vk::CommandBuffer)> reset{};
    /// Your callback that records the dispatch to time. The pipeline for the configuration under test is already bound.
    std::function<void(vk::CommandBuffer, const Candidate&)> record{};
    /// Your check of the output after each configuration's first run. Tuning also calls it after only `reset`, up to
    /// twice, and then it should fail.
    std::function<bool(const Candidate&)> verify{};
    /// An optional callback after each run, with the number of runs so far and the most that there can be.
    std::function<void(std::size_t done, std::size_t total)> progress{};

    /// How often each configuration is timed. With the default, a brief load from elsewhere does not move the median.
    std::uint32_t repeats = 100;
    /// The time limit for tuning. It can be exceeded until one configuration with correct output has been timed.
    std::chrono::duration<double> budget = std::chrono::seconds{10};
};

/// A hash under which to cache a tuning result. It covers the device, the driver, the shader, its requirements and the
/// tuned constants. Applications store it, so later releases must give the same key for the same inputs.
template <class Dispatch>
[[nodiscard]] std::uint64_t tuningKey(const ComputeQueue<Dispatch>& queue, const StageBuilder& builder,
                                      const TuneJob& job) {
    detail::Hasher hasher;
    const auto addAll = [&](const auto& numbers) {
        hasher.add({std::size(numbers)});
        for (const auto number : numbers) hasher.add({static_cast<std::uint64_t>(number)});
    };
    hasher.add({queue.properties.vendorID, queue.properties.deviceID, queue.properties.driverVersion});
    addAll(queue.properties.pipelineCacheUUID);
    addAll(job.spirv);

    const Terms terms = builder.terms();
    std::vector<std::uint32_t> sizeConstants;
    std::vector<Constant> values;
    for (const Constant& constant : builder.constants()) {
        if (constant.isSize()) sizeConstants.push_back(constant.id);
        else values.push_back(constant);
    }
    hasher.add({terms.sizes.smallest().value(), terms.sizes.largest().value(), terms.namesSizes, terms.full,
                terms.clampTo.has_value(), terms.clampTo.value_or(0), terms.hasSizeConstant,
                sizeConstants.empty() ? 0 : sizeConstants.back(), builder.entryStages(), builder.entryName().size(),
                values.size()});
    addAll(terms.preferred);
    hasher.addText(builder.entryName());
    for (const Constant& constant : values) hasher.add({constant.id, constant.bits});
    for (const Knob& knob : job.knobs) {
        hasher.add({knob.id});
        addAll(knob.values);
    }

    // Options that were added in later releases are hashed only if they are used, so that stored keys stay valid.
    if (sizeConstants.size() > 1) addAll(sizeConstants);
    if (terms.sizes.hasGaps()) hasher.addText(terms.sizes.toList());
    if (terms.guardedClusters) hasher.addText("guardedClusters");
    if (terms.defaultSize) hasher.addText("requireDefaultSize");
    return hasher.value();
}

struct Timing {
    Candidate candidate{};
    double median = 0; ///< The median time of a run, in nanoseconds.
    double spread = 0; ///< The interquartile range of the times, in nanoseconds.
    std::size_t runs = 0;
};

struct Tuning {
    std::vector<Timing> ranking{};  ///< The configurations with correct output, fastest first; never empty.
    std::vector<Candidate> wrong{}; ///< The configurations whose output failed the caller's check.
    std::size_t untried = 0;        ///< How many configurations were skipped because the time limit was reached.
    std::uint64_t key = 0;          ///< A hash of the device, shader and options, under which to cache the winner.

    [[nodiscard]] Candidate winner() const { return ranking.front().candidate; }
};

namespace detail {

/// The number of combinations of the tuned constants' values, saturating at SIZE_MAX; or why `knobs` is invalid.
inline Result<std::size_t> countSettings(std::span<const Knob> knobs) {
    std::size_t count = 1;
    for (const Knob& knob : knobs) {
        const bool repeated = std::ranges::count(knobs, knob.id, &Knob::id) > 1;
        if (repeated || knob.values.empty()) {
            return errorOf({eContradiction}, {.id = knob.id},
                           repeated ? "Specialization constant {id} has two knobs"
                                    : "The knob for specialization constant {id} has no values",
                           "Give each constant one knob with at least one value");
        }
        count = count > SIZE_MAX / knob.values.size() ? SIZE_MAX : count * knob.values.size();
    }
    return count;
}

inline Candidate knobSetting(std::span<const Knob> knobs, std::size_t number) {
    Candidate setting{.constants = std::vector<Candidate::Constant>(knobs.size())};
    for (std::size_t index = knobs.size(); index-- > 0; number /= knobs[index].values.size())
        setting.constants[index] = {knobs[index].id, knobs[index].values[number % knobs[index].values.size()]};
    return setting;
}

struct CandidateList {
    std::vector<Candidate> legal{};
    std::size_t settingsLeft = 0;
};

/// Lists the legal pairs of subgroup size and tuned constants' values, until `shouldContinue` returns false.
Result<CandidateList> listCandidates(const StageBuilder& builder, std::span<const Knob> knobs, auto shouldContinue) {
    const Result<std::size_t> settings = countSettings(knobs);
    if (!settings) return settings.error();
    const EnabledCapabilities caps = builder.capabilities();
    const Request request{builder.terms()};
    CandidateList list{.settingsLeft = *settings};
    for (std::size_t number = 0; list.settingsLeft > 0 && shouldContinue(number, list.legal.size());
         ++number, --list.settingsLeft) {
        const Candidate setting = knobSetting(knobs, number);
        const Result<Shader> shader = setting.applyTo(builder).shader();
        if (!shader && shader.error().code == eInvalidWorkgroup) continue;
        if (!shader) return shader.error();
        const Result<Plan> anySize = choose(caps, *shader, request);
        if (anySize && !anySize->size()) list.legal.push_back({std::nullopt, setting.constants, *anySize});
        for (const SubgroupSize size : possibleSizes(caps, *shader, request))
            list.legal.push_back({size, setting.constants, *choose(caps, *shader, Request{request}.requireSize(size))});
    }
    if (list.legal.empty()) return knobSetting(knobs, 0).applyTo(builder).build().error();
    return list;
}

/// The time between two GPU timestamps, whose counter wraps around after `validBits` bits.
constexpr double nanosecondsBetween(std::uint64_t start, std::uint64_t end, std::uint32_t validBits, float period) {
    const std::uint64_t mask = validBits >= 64 ? UINT64_MAX : (std::uint64_t{1} << validBits) - 1;
    return static_cast<double>((end - start) & mask) * static_cast<double>(period);
}

/// A tuning configuration whose output was right, with its pipeline and the times measured so far.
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
        return errorOf({eContradiction}, "The job lacks its layout, reset, record or verify, or has 0 repeats",
                       "Fill in all of them");
    }
    if (Violation violation = builder.mistake()) return violation;
    if (Violation violation = checkFraming(job.spirv)) return violation;
    if (const auto spirv = builder.spirv(); !spirv || !std::ranges::equal(spirv->words(), job.spirv)) {
        return errorOf({eContradiction}, "The job's SPIR-V is not what the builder was made from",
                       "Give both the same words");
    }
    if (const Result<Shader> shader = builder.shader(); shader && shader->stage != VK_SHADER_STAGE_COMPUTE_BIT) {
        return errorOf({eNotForStage}, {.name = stageName(shader->stage)},
                       "The tuner makes compute pipelines, and this is a {name} shader",
                       "Time the result of candidates() yourself");
    }
    if (family.timestampValidBits != 0) return {};
    return errorOf({eNoTimestamps, {}, "timestampValidBits"}, "The queue has no timestamps: its family's {limit} is 0",
                   "Pass a queue of another family, or use the builder untuned");
}

/// Checks and times a shader at each subgroup size and set of constants. Each run is timed with two GPU timestamps.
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
        // Stop listing after a tenth of the time limit, as no more could be timed. Go on to the limit if none is legal.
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
            return errorOf({eNoCorrectCandidate}, {.found = tried},
                           "All {found} candidates that were tried failed the check of their result",
                           "Check the shader, and that `record` dispatches enough for each workgroup size");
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
    /// While no configuration has given correct output, up to this many are tried even after the time limit.
    static constexpr std::size_t minimumAttempts = 64;

    /// Whether the elapsed time, plus one more run of each correct configuration, reaches `share` of the time limit.
    [[nodiscard]] bool hasSpent(double share) const { return Clock::now() - start_ + oneRound_ >= share * job_.budget; }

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
        runner_.call("vkGetQueryPoolResults", &Dispatch::vkGetQueryPoolResults, runner_.device, pool_, 0U, 2U,
                     sizeof ticks, ticks.data(), sizeof ticks[0],
                     VkFlags{VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT});
        if (job_.progress && !runner_.error()) job_.progress(++done_, total_);
        return nanosecondsBetween(ticks[0], ticks[1], queue_.family.timestampValidBits,
                                  queue_.properties.limits.timestampPeriod);
    }

    /// Whether the caller's output check passes after only the caller's reset commands have run, with no dispatch.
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
        oneRound_ += took;
        passed_.push_back(timed);
        if (passed_.size() > 1 || !checksOutput_ || !passesWithoutWork(candidate)) return runner_.error();
        return errorOf({eContradiction},
                       "The job's `reset` leaves a right result in place, so a candidate that does nothing would pass",
                       "Clear the output there");
    }

    Clock::time_point start_ = Clock::now();
    const ComputeQueue<Dispatch>& queue_;
    const StageBuilder& builder_;
    const TuneJob& job_;
    Runner<Dispatch> runner_;
    VkQueryPool pool_{};
    Tuning tuning_;
    std::vector<TimedCandidate> passed_;
    std::chrono::duration<double> oneRound_{};
    std::size_t done_ = 0;
    std::size_t total_ = 0;
    bool checksOutput_ = false; // Whether the caller's check failed before any dispatch, as a real check should.
};

} // namespace detail

/// Lists each legal combination of the tuned constants' values at every subgroup size that it can run at, and at the
/// driver's choice where allowed. If none is legal, it returns the first combination's error. It needs no device.
inline Result<std::vector<Candidate>> candidates(const StageBuilder& builder, std::span<const Knob> knobs) {
    auto list = detail::listCandidates(builder, knobs, [](std::size_t, std::size_t) { return true; });
    if (!list) return list.error();
    return std::move(list->legal);
}

/// Runs the shader at each legal subgroup size and set of constants, and checks its output. It then times those that
/// pass in interleaved rounds, so that a drifting GPU clock affects all alike. It blocks, and writes no files.
template <class Dispatch>
Result<Tuning> tune(const ComputeQueue<Dispatch>& queue, const StageBuilder& builder, const TuneJob& job) {
    if (const auto violation = detail::checkJob(queue.family, builder, job)) return *violation;
    return detail::Tuner{queue, builder, job}.run();
}

} // namespace vksg
#endif
