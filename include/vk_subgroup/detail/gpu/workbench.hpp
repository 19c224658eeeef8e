#pragma once

#include "../../vulkan/compute_queue.hpp"
#include "stage_state.hpp"

#include <functional>
#include <span>

namespace vksg::detail {

template <class Struct>
Struct zeroed(VkStructureType sType) {
    Struct result{};
    result.sType = sType;
    return result;
}

/// Runs compute work on a lent queue and destroys all that it made. After the first failure it does nothing more, so
/// a caller checks error() once, before using a result.
template <class Dispatch>
class Workbench {
public:
    Workbench(const ComputeQueue<Dispatch>& lent, std::span<const std::uint32_t> spirv)
        : api(*lent.dispatch), device(static_cast<VkDevice>(lent.device)), queue_(static_cast<VkQueue>(lent.queue)) {
        if (!has(lent.family.queueFlags, VK_QUEUE_COMPUTE_BIT)) {
            error_ = Error{.code = ErrorCode::eNotSupported,
                           .wording = {"Queue family {found} cannot run compute shaders",
                                       "Pass a queue of a family with VK_QUEUE_COMPUTE_BIT"},
                           .found = lent.familyIndex};
        }
        auto moduleInfo = zeroed<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
        moduleInfo.codeSize = spirv.size_bytes();
        moduleInfo.pCode = spirv.data();
        module_ = own<VkShaderModule>(
            "vkCreateShaderModule",
            [&](auto* out) { return api.vkCreateShaderModule(device, &moduleInfo, nullptr, out); },
            [this](auto made) { api.vkDestroyShaderModule(device, made, nullptr); });

        const auto fenceInfo = zeroed<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO);
        fence_ = own<VkFence>(
            "vkCreateFence", [&](auto* out) { return api.vkCreateFence(device, &fenceInfo, nullptr, out); },
            [this](auto made) { api.vkDestroyFence(device, made, nullptr); });

        auto poolInfo = zeroed<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
        poolInfo.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
        poolInfo.queueFamilyIndex = lent.familyIndex;
        auto bufferInfo = zeroed<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
        bufferInfo.commandBufferCount = 1;
        bufferInfo.commandPool = own<VkCommandPool>(
            "vkCreateCommandPool", [&](auto* out) { return api.vkCreateCommandPool(device, &poolInfo, nullptr, out); },
            [this](auto made) { api.vkDestroyCommandPool(device, made, nullptr); });
        call("vkAllocateCommandBuffers", [&] { return api.vkAllocateCommandBuffers(device, &bufferInfo, &commands_); });
    }
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;
    ~Workbench() {
        for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
    }

    [[nodiscard]] const std::optional<Error>& error() const { return error_; }

    /// Makes the Vulkan call unless an earlier one failed, and says whether all is still well.
    template <class Call>
    bool call(std::string_view command, Call make) {
        if (error_) return false;
        const VkResult result = make();
        if (result != VK_SUCCESS) error_ = vulkanFailure(command, result);
        return result == VK_SUCCESS;
    }

    template <class Handle, class Create, class Destroy>
    Handle own(std::string_view command, Create create, Destroy destroy) {
        Handle handle{};
        if (!call(command, [&] { return create(&handle); })) return {};
        cleanups_.emplace_back([destroy, handle] { destroy(handle); });
        return handle;
    }

    /// `stage` needs no module: the workbench has its own.
    VkPipeline pipeline(const VkPipelineShaderStageCreateInfo& stage, VkPipelineLayout layout) {
        auto info = zeroed<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
        info.stage = stage;
        info.stage.module = module_;
        info.layout = layout;
        return own<VkPipeline>(
            "vkCreateComputePipelines",
            [&](auto* out) { return api.vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, out); },
            [this](auto made) { api.vkDestroyPipeline(device, made, nullptr); });
    }

    /// Records, submits and waits. All that was written is then visible to the host.
    template <class Record>
    bool run(Record record) {
        const auto begin = zeroed<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
        if (!call("vkBeginCommandBuffer", [&] { return api.vkBeginCommandBuffer(commands_, &begin); })) return false;
        barrier();
        record(commands_);
        barrier();
        auto submit = zeroed<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
        submit.commandBufferCount = 1;
        submit.pCommandBuffers = &commands_;
        call("vkEndCommandBuffer", [&] { return api.vkEndCommandBuffer(commands_); });
        if (!call("vkQueueSubmit", [&] { return api.vkQueueSubmit(queue_, 1, &submit, fence_); })) return false;
        if (!call("vkWaitForFences", [&] { return api.vkWaitForFences(device, 1, &fence_, VK_TRUE, UINT64_MAX); })) {
            api.vkQueueWaitIdle(queue_); // The work may still use what the destructor is about to destroy.
        }
        return call("vkResetFences", [&] { return api.vkResetFences(device, 1, &fence_); });
    }

    /// Within run(): all that came before finishes before all that follows.
    void barrier() {
        auto memory = zeroed<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
        memory.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
        memory.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT;
        api.vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0,
                                 nullptr, 0, nullptr);
    }

    const Dispatch& api;
    VkDevice device;

private:
    VkQueue queue_;
    VkShaderModule module_{};
    VkFence fence_{};
    VkCommandBuffer commands_{};
    std::optional<Error> error_;
    std::vector<std::function<void()>> cleanups_;
};

} // namespace vksg::detail
