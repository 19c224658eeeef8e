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

// A submission's waits, commands and signals are recorded into one command buffer, `work`, which then joins the queue.
void addWait(VkCommandBuffer_T& work, VkSemaphore semaphore, std::uint64_t value) {
    work.addWait("a semaphore", [=] {
        return semaphore->isTimeline ? semaphore->value >= value : std::exchange(semaphore->value, 0) != 0;
    });
}

void addCommands(VkCommandBuffer_T& work, VkCommandBuffer commands) {
    // The program ignored vkEndCommandBuffer's error. Lose the device, so that it cannot assume that the work ran.
    if (commands->error != VK_SUCCESS) work.device->lose();
    vkCmdExecuteCommands(&work, 1, &commands);
}

void addSignal(VkCommandBuffer_T& work, VkSemaphore semaphore, std::uint64_t value) {
    work.addSignal(*semaphore, semaphore->isTimeline ? value : 1);
}

VkResult submit(VkQueue queue, VkCommandBuffer_T work, Counter* fence) {
    if (fence != nullptr) work.addSignal(*fence, 1);
    return queue->device->submit(queue, std::move(work.steps));
}

VkResult vkQueueSubmit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
    VkCommandBuffer_T work{.device = queue->device};
    for (const VkSubmitInfo& batch : std::span{batches, count}) {
        const auto values = copyFrom<vk::TimelineSemaphoreSubmitInfo>(batch.pNext);
        for (std::uint32_t index = 0; index < batch.waitSemaphoreCount; ++index) {
            addWait(work, batch.pWaitSemaphores[index],
                    index < values.waitSemaphoreValueCount ? values.pWaitSemaphoreValues[index] : 0);
        }
        for (VkCommandBuffer commands : std::span{batch.pCommandBuffers, batch.commandBufferCount})
            addCommands(work, commands);
        for (std::uint32_t index = 0; index < batch.signalSemaphoreCount; ++index) {
            addSignal(work, batch.pSignalSemaphores[index],
                      index < values.signalSemaphoreValueCount ? values.pSignalSemaphoreValues[index] : 0);
        }
    }
    return submit(queue, std::move(work), fence);
}

VkResult vkQueueSubmit2(VkQueue queue, std::uint32_t count, const VkSubmitInfo2* batches, VkFence fence) {
    VkCommandBuffer_T work{.device = queue->device};
    for (const VkSubmitInfo2& batch : std::span{batches, count}) {
        for (const auto& wait : std::span{batch.pWaitSemaphoreInfos, batch.waitSemaphoreInfoCount})
            addWait(work, wait.semaphore, wait.value);
        for (const auto& commands : std::span{batch.pCommandBufferInfos, batch.commandBufferInfoCount})
            addCommands(work, commands.commandBuffer);
        for (const auto& signal : std::span{batch.pSignalSemaphoreInfos, batch.signalSemaphoreInfoCount})
            addSignal(work, signal.semaphore, signal.value);
    }
    return submit(queue, std::move(work), fence);
}

VkResult vkQueueWaitIdle(VkQueue queue) {
    Counter fence;
    submit(queue, {.device = queue->device}, &fence);
    return queue->device->wait("a queue to become idle", UINT64_MAX, [&] { return fence.value != 0; });
}

VkResult vkDeviceWaitIdle(VkDevice device) {
    for (VkQueue_T& queue : device->queues)
        if (const VkResult result = vkQueueWaitIdle(&queue); result != VK_SUCCESS) return result;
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
