#pragma once

#include "compute_queue.hpp"
#include "hpp_stage.hpp"

#include <chrono>
#include <functional>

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

    std::optional<SubgroupSize> size{}; ///< Empty if the driver chooses the size.
    std::vector<Constant> constants{};  ///< One value for each tuned constant (Knob), in the same order.
    Plan plan{};

    [[nodiscard]] StageBuilder applyTo(StageBuilder builder) const {
        for (const Constant& constant : constants) builder.specialize(constant.id, constant.value);
        if (size) builder.requireSize(*size);
        return builder;
    }

    friend bool operator==(const Candidate&, const Candidate&) = default;
};

namespace detail {

/// The number of combinations of the tuned constants' values, saturating at SIZE_MAX; or why `knobs` is invalid.
inline Result<std::size_t> countSettings(std::span<const Knob> knobs) {
    std::size_t count = 1;
    for (const Knob& knob : knobs) {
        const bool repeated = std::ranges::count(knobs, knob.id, &Knob::id) > 1;
        if (repeated || knob.values.empty()) {
            return errorOf({eContradiction},
                           {repeated ? "Specialization constant {id} has two knobs"
                                     : "The knob for specialization constant {id} has no values",
                            "Give each constant one knob with at least one value"},
                           {.id = knob.id});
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

/// Lists the legal candidates of each setting of the knobs, while `shouldContinue(settings, candidates)` holds.
inline Result<CandidateList> listCandidates(const StageBuilder& builder, std::span<const Knob> knobs,
                                            auto shouldContinue) {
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
        if (anySize && anySize->minSize != anySize->maxSize)
            list.legal.push_back({std::nullopt, setting.constants, *anySize});
        for (const SubgroupSize size : possibleSizes(caps, *shader, request))
            list.legal.push_back({size, setting.constants, *choose(caps, *shader, Request{request}.requireSize(size))});
    }
    if (list.legal.empty()) return knobSetting(knobs, 0).applyTo(builder).build().error();
    return list;
}

} // namespace detail

/// Lists each legal combination of the tuned constants' values at every subgroup size that it can run at, and at the
/// driver's choice where allowed. If none is legal, it returns the first combination's error. It needs no device.
inline Result<std::vector<Candidate>> candidates(const StageBuilder& builder, std::span<const Knob> knobs) {
    auto list = detail::listCandidates(builder, knobs, [](std::size_t, std::size_t) { return true; });
    if (!list) return list.error();
    return std::move(list->legal);
}

struct TuneJob {
    detail::BorrowedWords spirv{}; ///< The words that the builder was made from.
    vk::PipelineLayout layout{};
    std::vector<Knob> knobs{};

    /// Records the commands that make every run start alike, which must clear the output. They are not timed.
    std::function<void(vk::CommandBuffer)> reset{};
    /// Records the work to time. The candidate's pipeline is already bound.
    std::function<void(vk::CommandBuffer, const Candidate&)> record{};
    /// Returns whether the output is right. It is called after each candidate's first run, and twice to test `reset`.
    std::function<bool(const Candidate&)> verify{};
    /// An optional callback after each run, with the number of runs so far and the most that there can be.
    std::function<void(std::size_t done, std::size_t total)> progress{};

    /// How many times each candidate is timed. With the default, a brief load from elsewhere does not move the median.
    std::uint32_t repeats = 100;
    /// The tuner's time limit. After it no new candidate or round starts, once one correct candidate has been timed.
    std::chrono::duration<double> budget = std::chrono::seconds{10};
};

/// The key under which to store a tuning's winner. It changes with the device, the driver, the shader, the request and
/// the knobs. Applications store it, so later releases must give the same key for the same inputs.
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
    hasher.add({terms.accepted().smallest().value(), terms.accepted().largest().value(), terms.namesSizes, terms.full,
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
    if (terms.accepted().hasGaps()) hasher.addText(terms.accepted().toList());
    if (terms.guardedClusters) hasher.addText("guardedClusters");
    if (terms.defaultSize) hasher.addText("requireDefaultSize");
    return hasher.value();
}

} // namespace vksg
