#pragma once

#include "simulated_device.hpp"

#include <vulkan/vk_icd.h>
#include <vulkan/vulkan_core.h>

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

// The Vulkan objects that several files of the driver share. Vulkan declares each handle as a pointer to a struct, and
// leaves the struct's definition to the driver, so a handle needs no cast.
static_assert(VK_USE_64_BIT_PTR_DEFINES == 1);

namespace vksg::driver {

inline constexpr std::size_t queueFamilies = 2;
inline constexpr std::size_t queuesInFamily = 16;
inline constexpr std::uint32_t maxSets = 32;
inline constexpr std::uint32_t maxDescriptors = 500000; ///< The minimum limit for descriptor indexing in Vulkan.
inline constexpr std::uint32_t maxImageExtent = 16384;
inline constexpr std::uint32_t maxImageDepth = 2048; ///< The limit on all three dimensions of a 3D image.
inline constexpr std::uint32_t maxImageLayers = 2048;
inline constexpr std::uint32_t maxPushConstantBytes = 256;
inline constexpr std::array<std::uint32_t, 3> maxGroups{INT32_MAX, 65535, 65535};
inline constexpr VkDeviceSize heapBytes = VkDeviceSize{8} << 30U;
inline constexpr VkDeviceSize maxBufferBytes = UINT32_MAX; ///< The simulator's offsets into a buffer have 32 bits.
inline constexpr std::uint32_t allMemoryTypes = 0b111;
inline constexpr VkDeviceSize bufferAlignment = 64;
inline constexpr std::array<std::uint8_t, VK_UUID_SIZE> driverUuid{"vk-subgroup"};

using Bytes = std::span<std::byte>;

/// The loader keeps its dispatch table in the first bytes of an instance, device, queue or command buffer.
struct Dispatchable {
    VK_LOADER_DATA loader{.loaderMagic = ICD_LOADER_MAGIC};
};

/// Shared ownership of a VkDeviceMemory's host memory, which stays mapped while any copy of this pointer exists.
using Pages = std::shared_ptr<void>;

/// What buffers and images have in common: they are bound to memory, which the program may free before them.
struct Resource {
    VkDeviceSize length = 0;
    Bytes bytes{}; ///< The memory that the resource is bound to, or empty until it is bound.
    std::shared_ptr<std::weak_ptr<void>> pages = std::make_shared<std::weak_ptr<void>>();
};

/// A weak reference to the memory of a buffer or image, which a program may destroy while a descriptor still names it.
struct WeakPages {
    /// Returns an owning pointer to the memory, or null if the resource was destroyed or its memory was freed.
    [[nodiscard]] Pages lock() const {
        const auto pages = ofResource.lock();
        return pages ? pages->lock() : nullptr;
    }

    std::weak_ptr<std::weak_ptr<void>> ofResource{};
};

/// A command, a wait or a signal on a queue. Calling it returns null if it finished, or else names what it waits for.
using Step = std::function<const char*()>;

/// The state of a fence, an event or a semaphore. The mutex VkDevice_T::state guards it.
struct Counter {
    std::uint64_t value = 0;
};

/// A descriptor set that a command buffer has bound or pushed.
struct BoundSet {
    VkDescriptorSet set = nullptr;
    std::vector<std::uint32_t> dynamicOffsets{};
    std::shared_ptr<const VkDescriptorSet_T> pushed{}; ///< Owns `set` if it is a push descriptor set.
};

/// The pipeline, descriptor sets and push constants that the next dispatch will use.
struct BoundState {
    VkPipeline pipeline = nullptr;
    std::map<std::uint32_t, BoundSet> sets;
    std::array<std::byte, maxPushConstantBytes> pushConstants{};
};

/// The names of the features that a create info turns on. Throws a Failure if one is not offered.
std::vector<std::string_view> requestedFeatures(const Capabilities& device, const VkDeviceCreateInfo& info);

bool offersExtension(const Capabilities& device, std::string_view name);

} // namespace vksg::driver

struct VkPhysicalDevice_T : vksg::driver::Dispatchable {
    vksg::driver::SimulatedDevice simulated;
    std::uint32_t programVersion; ///< The apiVersion that the program gave its instance.
    std::uint64_t stepLimit;
};

struct VkQueue_T : vksg::driver::Dispatchable {
    VkDevice device = nullptr;
    std::deque<vksg::driver::Step> pending;
};

/// A device has no worker thread. Work runs inside the call that submits it, or that signals what it waits for.
struct VkDevice_T : vksg::driver::Dispatchable {
    VkResult submit(VkQueue queue, std::vector<vksg::driver::Step> steps);
    /// Executes the pending commands, waits and signals of all queues, until each queue is empty or has to wait.
    VkResult advance();
    /// Marks the device as lost and drops pending work. Every later submission and wait gives VK_ERROR_DEVICE_LOST.
    void lose();
    /// Calls `change` with the mutex `state` locked, and wakes the waiting threads.
    void update(const std::function<void()>& change);
    void set(vksg::driver::Counter& counter, std::uint64_t value) {
        update([&] { counter.value = value; });
    }
    /// Waits until `condition` holds under the mutex `state`. Returns VK_SUCCESS, VK_TIMEOUT or VK_ERROR_DEVICE_LOST,
    /// the last also if the device stays idle after an unsupported command. `what` names the awaited object in reports.
    VkResult wait(const char* what, std::uint64_t nanoseconds, const std::function<bool()>& condition);
    /// Erases the private data of a destroyed object, since a new object may get the same handle.
    void erasePrivateData(const void* object);

    VkPhysicalDevice physical = nullptr;
    std::set<std::string, std::less<>> enabled; ///< The names of the features and extensions that are enabled.

    std::mutex running; ///< Guards the queues, and is held while their commands run. Lock it before `state`.
    std::array<VkQueue_T, vksg::driver::queueFamilies * vksg::driver::queuesInFamily> queues;

    std::mutex state; ///< Guards the members below, and every fence, event, semaphore, query and debug name.
    std::condition_variable changed;
    std::atomic<bool> lost = false;
    bool isBusy = false;         ///< Whether a thread is executing the queues' commands.
    bool refusedCommand = false; ///< Whether a command failed, so the program may wait for work that never runs.
    /// The time at which a wait first found the device idle after a failed command. Cleared when the device changes.
    std::optional<std::chrono::steady_clock::time_point> stalledSince;
    std::set<VkBuffer> addressedBuffers; ///< The buffers whose address the program has taken.
    std::map<std::uint64_t, std::map<VkPrivateDataSlot, std::uint64_t>> privateData; ///< Each object's data, by slot.
};

struct VkDeviceMemory_T {
    vksg::driver::Bytes bytes;
    vksg::driver::Pages pages;
};

struct VkBuffer_T : vksg::driver::Resource {
    /// Throws a Failure unless the buffer has memory for the whole range. `size` may be VK_WHOLE_SIZE.
    [[nodiscard]] vksg::driver::Bytes range(VkDeviceSize offset, VkDeviceSize size) const;
};

struct VkFence_T : vksg::driver::Counter {};
struct VkEvent_T : vksg::driver::Counter {};
struct VkSemaphore_T : vksg::driver::Counter {
    bool isTimeline = false;
    std::optional<std::uint64_t> lastRead{}; ///< The value that vkGetSemaphoreCounterValue last returned.
};

struct VkCommandBuffer_T : vksg::driver::Dispatchable {
    /// Records a command that always completes at once, unlike a wait for an event.
    void add(auto command) {
        steps.emplace_back([command = std::move(command)] {
            command();
            return nullptr;
        });
    }
    /// Records a wait until `isReady()`, called under the device's lock. `what` names the awaited object in reports.
    void addWait(const char* what, auto isReady) {
        steps.emplace_back([=, &state = device->state] {
            const std::scoped_lock lock{state};
            return isReady() ? nullptr : what;
        });
    }
    void addSignal(vksg::driver::Counter& counter, std::uint64_t value) {
        add([device = device, &counter, value] { device->set(counter, value); });
    }

    VkDevice device = nullptr;
    std::vector<vksg::driver::Step> steps{};
    vksg::driver::BoundState bound{};
    VkResult error = VK_SUCCESS; ///< The error of a command that could not be recorded.
};
