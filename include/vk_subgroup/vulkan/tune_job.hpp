#pragma once

#include "candidates.hpp"
#include "compute_queue.hpp"

#include <chrono>
#include <functional>

namespace vksg {

struct TuneJob {
    BorrowedWords spirv{}; ///< The words that the builder was made from.
    vk::PipelineLayout layout{};
    std::vector<Knob> knobs{};

    /// Records, untimed, what makes every run start alike, which includes clearing the output.
    std::function<void(vk::CommandBuffer)> reset{};
    /// Records the work to time. The candidate's pipeline is bound.
    std::function<void(vk::CommandBuffer, const Candidate&)> record{};
    /// Whether the output is right. It is called after each candidate's first run, and twice to test `reset`.
    std::function<bool(const Candidate&)> verify{};
    /// Optional. It is called after each run, with the runs done and the most that there can be.
    std::function<void(std::size_t done, std::size_t total)> progress{};

    /// Timed runs of each candidate, after one to warm up. Enough that a passing load on the GPU cannot own a median.
    std::uint32_t repeats = 100;
    /// No further candidate or round starts after this, once one right candidate has been timed.
    std::chrono::duration<double> budget = std::chrono::seconds{10};
};

/// What to store a winner under. It changes with the device, the driver, the shader, the request and the knobs.
/// Applications store it, so what it hashes for a given request never changes.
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
    hasher.addLetters(builder.entryName());
    for (const Constant& constant : values) hasher.add({constant.id, constant.bits});
    for (const Knob& knob : job.knobs) {
        hasher.add({knob.id});
        addAll(knob.values);
    }

    // Each of these counts only where it is used, so that it moves no other request's key.
    if (sizeConstants.size() > 1) addAll(sizeConstants);
    if (terms.accepted().hasGaps()) hasher.addLetters(terms.accepted().toList());
    if (terms.guardedClusters) hasher.addLetters("guardedClusters");
    return hasher.value();
}

} // namespace vksg
