#include "entry_points.hpp"

namespace vksg::driver {
namespace {

/// Waits until `isDone` holds for all `count` fences or semaphores or, if `all` is false, for any one of them.
VkResult waitFor(VkDevice device, const char* what, std::uint32_t count, bool all, std::uint64_t timeout,
                 const auto& isDone) {
    return device->wait(what, timeout, [&] {
        std::uint32_t done = 0;
        for (std::uint32_t index = 0; index < count; ++index) done += isDone(index) ? 1U : 0U;
        return all ? done == count : done > 0;
    });
}

void vkCreateFence(VkDevice /*device*/, const VkFenceCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                   VkFence* fence) {
    *fence = new VkFence_T{{info->flags & VK_FENCE_CREATE_SIGNALED_BIT}};
}

void vkResetFences(VkDevice device, std::uint32_t count, const VkFence* fences) {
    for (VkFence fence : std::span{fences, count}) device->set(*fence, 0);
}

VkResult vkWaitForFences(VkDevice device, std::uint32_t count, const VkFence* fences, VkBool32 all,
                         std::uint64_t timeout) {
    return waitFor(device, "a fence", count, all != VK_FALSE, timeout,
                   [&](std::uint32_t index) { return fences[index]->value != 0; });
}

VkResult vkGetFenceStatus(VkDevice device, VkFence fence) {
    const VkResult result = vkWaitForFences(device, 1, &fence, VK_TRUE, 0);
    return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

void vkCreateSemaphore(VkDevice /*device*/, const VkSemaphoreCreateInfo* info,
                       const VkAllocationCallbacks* /*allocator*/, VkSemaphore* semaphore) {
    const auto type = copyFrom<vk::SemaphoreTypeCreateInfo>(info->pNext);
    const bool isTimeline = type.semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    *semaphore = new VkSemaphore_T{{isTimeline ? type.initialValue : 0}, isTimeline};
}

/// Reading the same value twice in a row counts as a wait, so that polling for work that never runs is detected too.
VkResult vkGetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, std::uint64_t* value) {
    device->wait("a semaphore", 0,
                 [&] { return std::exchange(semaphore->lastRead, semaphore->value) != semaphore->value; });
    const std::scoped_lock lock{device->state};
    *value = semaphore->value;
    return device->lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

VkResult vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo* info, std::uint64_t timeout) {
    return waitFor(device, "a semaphore", info->semaphoreCount, (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT) == 0, timeout,
                   [&](std::uint32_t index) { return info->pSemaphores[index]->value >= info->pValues[index]; });
}

void vkSignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo* info) {
    device->set(*info->semaphore, info->value);
    device->advance(); // Run the unblocked work. If the device is lost meanwhile, the next wait reports it.
}

VkResult vkGetEventStatus(VkDevice device, VkEvent event) {
    const VkResult result = device->wait("an event", 0, [&] { return event->value != 0; });
    if (result == VK_ERROR_DEVICE_LOST) return result;
    return result == VK_TIMEOUT ? VK_EVENT_RESET : VK_EVENT_SET;
}

void vkSetEvent(VkDevice device, VkEvent event) {
    device->set(*event, 1);
    device->advance();
}

void vkResetEvent(VkDevice device, VkEvent event) { device->set(*event, 0); }

// Commands run one after another in coherent memory, so pipeline stages and memory dependencies can be ignored.

template <std::uint64_t value>
void cmdSetEvent(VkCommandBuffer commands, VkEvent event, auto /*scope*/) {
    commands->addSignal(*event, value);
}

void cmdWaitEvents(VkCommandBuffer commands, std::uint32_t count, const VkEvent* events, auto... /*scopes*/) {
    for (VkEvent event : std::span{events, count}) commands->addWait("an event", [=] { return event->value != 0; });
}

const Chapter synchronizationChapter{VKSG_ENTRIES(vkCreateFence, vkResetFences, vkWaitForFences, vkGetFenceStatus,
                                                  vkCreateSemaphore, vkGetSemaphoreCounterValue, vkWaitSemaphores,
                                                  vkSignalSemaphore, vkGetEventStatus, vkSetEvent, vkResetEvent),
                                     VKSG_ENTRIES_AS(create, vkCreateEvent),
                                     VKSG_ENTRIES_AS(destroy, vkDestroyFence, vkDestroySemaphore, vkDestroyEvent),
                                     VKSG_ENTRIES_AS(cmdSetEvent<1>, vkCmdSetEvent, vkCmdSetEvent2),
                                     VKSG_ENTRIES_AS(cmdSetEvent<0>, vkCmdResetEvent, vkCmdResetEvent2),
                                     VKSG_ENTRIES_AS(cmdWaitEvents, vkCmdWaitEvents, vkCmdWaitEvents2),
                                     VKSG_ENTRIES_AS(doNothing, vkCmdPipelineBarrier, vkCmdPipelineBarrier2)};

} // namespace
} // namespace vksg::driver
