#include "entry_points.hpp"

using vksg::driver::recordActivity;
using vksg::driver::Step;

VkResult VkDevice_T::submit(VkQueue queue, std::vector<Step> steps) {
    {
        const std::scoped_lock lock{running};
        std::ranges::move(steps, std::back_inserter(queue->pending));
    }
    return advance();
}

VkResult VkDevice_T::advance() {
    const std::scoped_lock lock{running};
    update([&] { isBusy = true; });
    try {
        for (bool progressed = true; progressed;) {
            progressed = false;
            for (VkQueue_T& queue : queues) {
                for (; !queue.pending.empty() && !lost; progressed = true) {
                    const char* awaited = queue.pending.front()();
                    recordActivity(awaited == nullptr ? "" : fmt::format("A queue was waiting for {}.", awaited),
                                   &queue);
                    if (awaited != nullptr) break;
                    queue.pending.pop_front();
                }
            }
        }
    } catch (...) {
        vksg::driver::recordFailure();
        lose();
    }
    update([&] { isBusy = false; });
    return lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

void VkDevice_T::lose() {
    update([&] { lost = true; });
    vksg::driver::record({.lostWork = true});
}

void VkDevice_T::update(const std::function<void()>& change) {
    const std::scoped_lock lock{state};
    change();
    stalledSince.reset();
    changed.notify_all();
}

VkResult VkDevice_T::wait(const char* what, std::uint64_t nanoseconds, const std::function<bool()>& condition) {
    using Clock = std::chrono::steady_clock;
    constexpr std::uint64_t forever = std::uint64_t{1} << 60U; // About 36 years, which cannot overflow the clock.
    // After a command has failed, a wait on an idle device gives VK_ERROR_DEVICE_LOST if no work arrives for this long.
    constexpr std::chrono::seconds longestStall{2};
    const Clock::time_point deadline = Clock::now() + std::chrono::nanoseconds{std::min(nanoseconds, forever)};
    std::unique_lock lock{state};
    while (!lost && !condition()) {
        recordActivity(fmt::format("A thread was waiting for {}.", what));
        const Clock::time_point now = Clock::now();
        if (refusedCommand && !isBusy && !stalledSince) stalledSince = now;
        if (stalledSince && now >= *stalledSince + longestStall) {
            const std::string message =
                fmt::format("After a command was refused, the program waits for {} while no work runs. The device is "
                            "now lost, so that the wait ends.",
                            what);
            vksg::driver::record({.findings = {tools::findingAbout("stall", tools::refusedKind, message)}});
            lock.unlock();
            lose();
            break;
        }
        if (now >= deadline) return VK_TIMEOUT;
        changed.wait_until(lock, stalledSince ? std::min(deadline, *stalledSince + longestStall) : deadline);
    }
    recordActivity("");
    return lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

namespace vksg::driver {
namespace {

/// Offers one queue family with graphics and one without, since compute programs may insist on either kind. The
/// graphics family cannot really draw: draw calls are refused.
std::vector<VkQueueFamilyProperties> allFamilies() {
    constexpr VkQueueFlags compute = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
    return {{compute | VK_QUEUE_GRAPHICS_BIT, queuesInFamily, 64, {1, 1, 1}}, {compute, queuesInFamily, 64, {1, 1, 1}}};
}

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice /*physical*/, std::uint32_t* count,
                                              VkQueueFamilyProperties* families) {
    enumerate(allFamilies(), count, families);
}

void vkGetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice /*physical*/, std::uint32_t* count,
                                               VkQueueFamilyProperties2* families) {
    if (families == nullptr || *count > queueFamilies) *count = queueFamilies;
    for (std::uint32_t index = 0; families != nullptr && index < *count; ++index) {
        families[index].queueFamilyProperties = allFamilies()[index];
        if (auto* priorities = findIn<vk::QueueFamilyGlobalPriorityPropertiesKHR>(families[index].pNext)) {
            priorities->priorityCount = 1;
            priorities->priorities[0] = VK_QUEUE_GLOBAL_PRIORITY_MEDIUM_KHR;
        }
    }
}

void vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                    const VkAllocationCallbacks* /*allocator*/, VkDevice* device) {
    const Capabilities& facts = physical->simulated.capabilities;
    auto made = std::make_unique<VkDevice_T>();
    made->physical = physical;
    for (VkQueue_T& queue : made->queues) queue.device = made.get();
    for (const VkDeviceQueueCreateInfo& queues : std::span{info->pQueueCreateInfos, info->queueCreateInfoCount}) {
        if (queues.queueFamilyIndex < queueFamilies && queues.queueCount <= queuesInFamily) continue;
        throw Failure{VK_ERROR_INITIALIZATION_FAILED,
                      "The program asks for a queue that does not exist. A simulated device has {} families of {}.",
                      queueFamilies, queuesInFamily};
    }
    for (const std::string name : std::span{info->ppEnabledExtensionNames, info->enabledExtensionCount}) {
        if (!offersExtension(facts, name))
            throw Failure{VK_ERROR_EXTENSION_NOT_PRESENT, "The simulated device lacks the extension {}.", name};
        made->enabled.insert(name);
    }
    for (const std::string_view name : requestedFeatures(facts, *info)) made->enabled.emplace(name);
    record({.progress = Progress::eDevice});
    *device = made.release();
}

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks* /*allocator*/) { delete device; }

void vkGetDeviceQueue(VkDevice device, std::uint32_t family, std::uint32_t index, VkQueue* queue) {
    *queue = &device->queues.at(family * queuesInFamily + index);
}

void vkGetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2* info, VkQueue* queue) {
    vkGetDeviceQueue(device, info->queueFamilyIndex, info->queueIndex, queue);
}

const Chapter deviceChapter{VKSG_ENTRIES(vkGetPhysicalDeviceQueueFamilyProperties,
                                         vkGetPhysicalDeviceQueueFamilyProperties2, vkCreateDevice, vkDestroyDevice,
                                         vkGetDeviceQueue, vkGetDeviceQueue2)};

} // namespace
} // namespace vksg::driver
