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

// The objects that several chapters share. Vulkan declares each handle as a pointer to a struct, and leaves the struct
// to the driver, so a handle needs no cast.
static_assert(VK_USE_64_BIT_PTR_DEFINES == 1);

namespace vksg::driver {

inline constexpr std::size_t queueFamilies = 2;
inline constexpr std::size_t queuesInFamily = 16;
inline constexpr std::uint32_t maxSets = 32;
inline constexpr std::uint32_t maxDescriptors = 500000; ///< The least that Vulkan demands with descriptor indexing.
inline constexpr std::uint32_t maxImageExtent = 16384;
inline constexpr std::uint32_t maxImageDepth = 2048; ///< This also limits the width and height of a 3D image.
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

/// Keeps the pages of a VkDeviceMemory mapped.
using Pages = std::shared_ptr<void>;

/// What buffers and images have in common: they are bound to memory, which the program may free before them.
struct Resource {
    VkDeviceSize length = 0;
    Bytes bytes{}; ///< Empty until the resource is bound.
    std::shared_ptr<std::weak_ptr<void>> pages = std::make_shared<std::weak_ptr<void>>();
};

/// Refers to a resource's memory without owning either. Vulkan lets a program destroy what no shader will access.
struct WeakPages {
    /// Gives null if the resource was destroyed, or its memory was freed.
    [[nodiscard]] Pages lock() const {
        const auto pages = ofResource.lock();
        return pages ? pages->lock() : nullptr;
    }

    std::weak_ptr<std::weak_ptr<void>> ofResource{};
};

/// A command, a wait or a signal on a queue. It returns null when it is done, and otherwise names what it waits for.
using Step = std::function<const char*()>;

/// The state of a fence, an event or a semaphore. The mutex VkDevice_T::state guards it.
struct Counter {
    std::uint64_t value = 0;
};

/// A descriptor set that a command buffer has bound or pushed.
struct BoundSet {
    VkDescriptorSet set = nullptr;
    std::vector<std::uint32_t> dynamicOffsets{};
    std::shared_ptr<const VkDescriptorSet_T> pushed{}; ///< Owns `set` if that was pushed.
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
    /// Appends `steps` to the queue, and calls advance().
    VkResult submit(VkQueue queue, std::vector<vksg::driver::Step> steps);
    /// Runs the steps of all queues, until each queue is empty or has to wait.
    VkResult advance();
    /// Drops the work that is left. From then on every submission and wait gives VK_ERROR_DEVICE_LOST.
    void lose();
    /// Makes a change under `state`, and wakes the threads that wait.
    void update(const std::function<void()>& change);
    /// Waits for `what`, and gives VK_SUCCESS once `condition` holds under `state`, or else VK_TIMEOUT or
    /// VK_ERROR_DEVICE_LOST. If a command was refused and the device stays idle, it is lost, which ends the wait.
    VkResult wait(const char* what, std::uint64_t nanoseconds, const std::function<bool()>& condition);
    /// Drops the private data of an object, whose handle the next object may get.
    void forget(const void* object);

    VkPhysicalDevice physical = nullptr;
    std::set<std::string, std::less<>> enabled; ///< The names of the features and extensions that are enabled.

    std::mutex running; ///< This mutex guards the queues, and is held while steps run. Lock it before `state`.
    std::array<VkQueue_T, vksg::driver::queueFamilies * vksg::driver::queuesInFamily> queues;

    std::mutex state; ///< Guards what follows, and every counter, query and object name.
    std::condition_variable changed;
    std::atomic<bool> lost = false;
    bool isBusy = false;         ///< A thread is running steps.
    bool refusedCommand = false; ///< The program may never submit that work, nor signal what it was to signal.
    std::optional<std::chrono::steady_clock::time_point> stalledSince; ///< The first failed wait since any change.
    std::set<VkBuffer> addressedBuffers; ///< The buffers whose address the program has taken.
    std::set<VkPrivateDataSlot> slots;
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
    std::optional<std::uint64_t> lastRead{}; ///< What vkGetSemaphoreCounterValue gave last.
};

struct VkCommandBuffer_T : vksg::driver::Dispatchable {
    /// Records a command that never waits.
    void add(auto command) {
        steps.emplace_back([command = std::move(command)] {
            command();
            return nullptr;
        });
    }

    VkDevice device = nullptr;
    std::vector<vksg::driver::Step> steps{};
    vksg::driver::BoundState bound{};
    VkResult error = VK_SUCCESS; ///< The error of a command that could not be recorded.
};
