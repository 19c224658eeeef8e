#include "entry_points.hpp"

namespace vksg::driver {
namespace {

void set(VkDevice device, Counter& counter, std::uint64_t value) {
    device->update([&] { counter.value = value; });
}

/// Waits until `isDone` holds for all `count` fences or semaphores or, if `all` is false, for any one of them.
VkResult waitFor(VkDevice device, const char* what, std::uint32_t count, bool all, std::uint64_t timeout,
                 const auto& isDone) {
    return device->wait(what, timeout, [&] {
        std::uint32_t done = 0;
        for (std::uint32_t index = 0; index < count; ++index) done += isDone(index) ? 1U : 0U;
        return all ? done == count : done > 0;
    });
}

VkResult vkCreateFence(VkDevice /*device*/, const VkFenceCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                       VkFence* fence) {
    *fence = new VkFence_T{{info->flags & VK_FENCE_CREATE_SIGNALED_BIT}};
    return VK_SUCCESS;
}

VkResult vkResetFences(VkDevice device, std::uint32_t count, const VkFence* fences) {
    for (VkFence fence : std::span{fences, count}) set(device, *fence, 0);
    return VK_SUCCESS;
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

VkResult vkCreateSemaphore(VkDevice /*device*/, const VkSemaphoreCreateInfo* info,
                           const VkAllocationCallbacks* /*allocator*/, VkSemaphore* semaphore) {
    const auto* type =
        findIn<const VkSemaphoreTypeCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    const bool isTimeline = type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    *semaphore = new VkSemaphore_T{{isTimeline ? type->initialValue : 0}, isTimeline};
    return VK_SUCCESS;
}

/// Reading the same value twice in a row counts as a wait, so that a polling program is also detected as stalled.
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

VkResult vkSignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo* info) {
    set(device, *info->semaphore, info->value);
    device->advance(); // If the work that this unblocks loses the device, the next wait reports the loss.
    return VK_SUCCESS;
}

VkResult vkGetEventStatus(VkDevice device, VkEvent event) {
    const VkResult result = device->wait("an event", 0, [&] { return event->value != 0; });
    if (result == VK_ERROR_DEVICE_LOST) return result;
    return result == VK_TIMEOUT ? VK_EVENT_RESET : VK_EVENT_SET;
}

VkResult vkSetEvent(VkDevice device, VkEvent event) {
    set(device, *event, 1);
    device->advance();
    return VK_SUCCESS;
}

VkResult vkResetEvent(VkDevice device, VkEvent event) {
    set(device, *event, 0);
    return VK_SUCCESS;
}

// Commands run one after another in coherent memory, so pipeline stages and memory dependencies can be ignored.

template <std::uint64_t value, class Scope>
void cmdSetEvent(VkCommandBuffer commands, VkEvent event, Scope /*scope*/) {
    commands->add([device = commands->device, event] { set(device, *event, value); });
}

template <class... Scopes>
void cmdWaitEvents(VkCommandBuffer commands, std::uint32_t count, const VkEvent* events, Scopes... /*scopes*/) {
    for (VkEvent event : std::span{events, count}) {
        commands->steps.emplace_back([device = commands->device, event] {
            const std::scoped_lock lock{device->state};
            return event->value != 0 ? nullptr : "an event";
        });
    }
}

const Chapter synchronizationChapter{VKSG_ENTRY(vkCreateFence),
                                     VKSG_ENTRY_AS(vkDestroyFence, destroy),
                                     VKSG_ENTRY(vkResetFences),
                                     VKSG_ENTRY(vkWaitForFences),
                                     VKSG_ENTRY(vkGetFenceStatus),
                                     VKSG_ENTRY(vkCreateSemaphore),
                                     VKSG_ENTRY_AS(vkDestroySemaphore, destroy),
                                     VKSG_ENTRY(vkGetSemaphoreCounterValue),
                                     VKSG_ENTRY(vkWaitSemaphores),
                                     VKSG_ENTRY(vkSignalSemaphore),
                                     VKSG_ENTRY_AS(vkCreateEvent, create),
                                     VKSG_ENTRY_AS(vkDestroyEvent, destroy),
                                     VKSG_ENTRY(vkGetEventStatus),
                                     VKSG_ENTRY(vkSetEvent),
                                     VKSG_ENTRY(vkResetEvent),
                                     VKSG_ENTRY_AS(vkCmdSetEvent, cmdSetEvent<1>),
                                     VKSG_ENTRY_AS(vkCmdSetEvent2, cmdSetEvent<1>),
                                     VKSG_ENTRY_AS(vkCmdResetEvent, cmdSetEvent<0>),
                                     VKSG_ENTRY_AS(vkCmdResetEvent2, cmdSetEvent<0>),
                                     VKSG_ENTRY_AS(vkCmdWaitEvents, cmdWaitEvents),
                                     VKSG_ENTRY_AS(vkCmdWaitEvents2, cmdWaitEvents),
                                     VKSG_NOTHING_TO_DO(vkCmdPipelineBarrier),
                                     VKSG_NOTHING_TO_DO(vkCmdPipelineBarrier2)};

} // namespace
} // namespace vksg::driver
