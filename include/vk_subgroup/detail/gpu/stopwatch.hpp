#pragma once

#include "../../vulkan/tune_job.hpp"
#include "workbench.hpp"

namespace vksg::detail {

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

} // namespace vksg::detail
