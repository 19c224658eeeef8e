#include "entry_points.hpp"

#include <utility>

struct VkCommandPool_T {
    std::map<VkCommandBuffer, std::unique_ptr<VkCommandBuffer_T>> buffers;
};

namespace vksg::driver {
namespace {

void vkResetCommandBuffer(VkCommandBuffer commands, VkCommandBufferResetFlags /*flags*/) {
    commands->steps.clear();
    commands->bound = {};
    commands->error = VK_SUCCESS;
}

void vkResetCommandPool(VkDevice /*device*/, VkCommandPool pool, VkCommandPoolResetFlags /*flags*/) {
    for (const auto& [commands, owner] : pool->buffers) vkResetCommandBuffer(commands, 0);
}

void vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo* info, VkCommandBuffer* buffers) {
    for (VkCommandBuffer& commands : std::span{buffers, info->commandBufferCount}) {
        auto made = std::make_unique<VkCommandBuffer_T>();
        made->device = device;
        commands = made.get();
        device->erasePrivateData(commands);
        info->commandPool->buffers.emplace(commands, std::move(made));
    }
}

void vkFreeCommandBuffers(VkDevice /*device*/, VkCommandPool pool, std::uint32_t count,
                          const VkCommandBuffer* buffers) {
    for (VkCommandBuffer commands : std::span{buffers, count}) pool->buffers.erase(commands);
}

void vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo* /*info*/) {
    vkResetCommandBuffer(commands, 0);
}

VkResult vkEndCommandBuffer(VkCommandBuffer commands) { return commands->error; }

void vkCmdExecuteCommands(VkCommandBuffer commands, std::uint32_t count, const VkCommandBuffer* secondaries) {
    for (VkCommandBuffer secondary : std::span{secondaries, count}) {
        commands->steps.insert(commands->steps.end(), secondary->steps.begin(), secondary->steps.end());
        if (secondary->error != VK_SUCCESS) commands->error = secondary->error;
    }
}

/// Collects the waits, commands and signals of one call of vkQueueSubmit or vkQueueSubmit2.
class Submission {
public:
    explicit Submission(VkQueue queue) : queue_(queue), work_{.device = queue->device} {}

    void wait(VkSemaphore semaphore, std::uint64_t value) {
        work_.addWait("a semaphore", [=] {
            return semaphore->isTimeline ? semaphore->value >= value : std::exchange(semaphore->value, 0) != 0;
        });
    }

    void execute(VkCommandBuffer commands) {
        // The program ignored vkEndCommandBuffer's error. Lose the device, so that it cannot assume that the work ran.
        if (commands->error != VK_SUCCESS) queue_->device->lose();
        vkCmdExecuteCommands(&work_, 1, &commands);
    }

    void signal(VkSemaphore semaphore, std::uint64_t value) {
        work_.addSignal(*semaphore, semaphore->isTimeline ? value : 1);
    }

    VkResult submit(Counter* fence) {
        if (fence != nullptr) work_.addSignal(*fence, 1);
        return queue_->device->submit(queue_, std::move(work_.steps));
    }

private:
    VkQueue queue_;
    VkCommandBuffer_T work_;
};

VkResult vkQueueSubmit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
    Submission submission{queue};
    for (const VkSubmitInfo& batch : std::span{batches, count}) {
        const auto values = copyFrom<vk::TimelineSemaphoreSubmitInfo>(batch.pNext);
        for (std::uint32_t index = 0; index < batch.waitSemaphoreCount; ++index) {
            submission.wait(batch.pWaitSemaphores[index],
                            index < values.waitSemaphoreValueCount ? values.pWaitSemaphoreValues[index] : 0);
        }
        for (VkCommandBuffer commands : std::span{batch.pCommandBuffers, batch.commandBufferCount})
            submission.execute(commands);
        for (std::uint32_t index = 0; index < batch.signalSemaphoreCount; ++index) {
            submission.signal(batch.pSignalSemaphores[index],
                              index < values.signalSemaphoreValueCount ? values.pSignalSemaphoreValues[index] : 0);
        }
    }
    return submission.submit(fence);
}

VkResult vkQueueSubmit2(VkQueue queue, std::uint32_t count, const VkSubmitInfo2* batches, VkFence fence) {
    Submission submission{queue};
    for (const VkSubmitInfo2& batch : std::span{batches, count}) {
        for (const auto& wait : std::span{batch.pWaitSemaphoreInfos, batch.waitSemaphoreInfoCount})
            submission.wait(wait.semaphore, wait.value);
        for (const auto& commands : std::span{batch.pCommandBufferInfos, batch.commandBufferInfoCount})
            submission.execute(commands.commandBuffer);
        for (const auto& signal : std::span{batch.pSignalSemaphoreInfos, batch.signalSemaphoreInfoCount})
            submission.signal(signal.semaphore, signal.value);
    }
    return submission.submit(fence);
}

VkResult vkQueueWaitIdle(VkQueue queue) {
    Counter fence;
    Submission{queue}.submit(&fence);
    return queue->device->wait("a queue to become idle", UINT64_MAX, [&] { return fence.value != 0; });
}

VkResult vkDeviceWaitIdle(VkDevice device) {
    for (VkQueue_T& queue : device->queues) {
        if (const VkResult result = vkQueueWaitIdle(&queue); result != VK_SUCCESS) return result;
    }
    return VK_SUCCESS;
}

const Chapter commandBufferChapter{
    VKSG_ENTRIES(vkResetCommandPool, vkAllocateCommandBuffers, vkFreeCommandBuffers, vkResetCommandBuffer,
                 vkBeginCommandBuffer, vkEndCommandBuffer, vkCmdExecuteCommands, vkQueueSubmit, vkQueueSubmit2,
                 vkQueueWaitIdle, vkDeviceWaitIdle),
    VKSG_ENTRIES_AS(create, vkCreateCommandPool), VKSG_ENTRIES_AS(destroy, vkDestroyCommandPool),
    VKSG_ENTRIES_AS(doNothing, vkTrimCommandPool, vkCmdSetDeviceMask)};

} // namespace
} // namespace vksg::driver
