#pragma once

#include <vulkan/vk_icd.h>
#include <vulkan/vulkan_core.h>

#include <array>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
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
inline constexpr std::uint32_t maxDescriptors = 500000; ///< What Vulkan demands of descriptor indexing.
inline constexpr std::uint32_t maxImageExtent = 16384;
inline constexpr std::uint32_t maxImageDepth = 2048; ///< Also the width and height of a 3D image.
inline constexpr std::uint32_t maxImageLayers = 2048;
inline constexpr std::uint32_t maxPushConstantBytes = 256;
inline constexpr std::array<std::uint32_t, 3> maxGroups{INT32_MAX, 65535, 65535};
inline constexpr VkDeviceSize heapBytes = VkDeviceSize{8} << 30U;
inline constexpr std::uint32_t allMemoryTypes = 0b111;
inline constexpr VkDeviceSize bufferAlignment = 64;
inline constexpr std::array<std::uint8_t, VK_UUID_SIZE> driverUuid{"vk-subgroup"};

using Bytes = std::span<std::byte>;

/// The loader keeps its dispatch table in the first bytes of an instance, device, queue or command buffer.
struct Dispatchable {
    VK_LOADER_DATA loader{.loaderMagic = ICD_LOADER_MAGIC};
};

/// A command, a wait or a signal. It returns false if it has to wait, and is then tried again.
using Step = std::function<bool()>;

/// A fence, event or semaphore. The device's `state` guards it.
struct Counter {
    std::uint64_t value = 0;
};

/// The sets that a command buffer has bound or pushed.
struct BoundSet {
    VkDescriptorSet set = nullptr;
    std::vector<std::uint32_t> dynamicOffsets{};
    std::shared_ptr<const VkDescriptorSet_T> pushed{}; ///< Owns `set` if that was pushed.
};

/// What a dispatch uses.
struct BoundState {
    VkPipeline pipeline = nullptr;
    std::map<std::uint32_t, BoundSet> sets;
    std::array<std::byte, maxPushConstantBytes> pushConstants{};
};

} // namespace vksg::driver

struct VkQueue_T : vksg::driver::Dispatchable {
    VkDevice device = nullptr;
    std::deque<vksg::driver::Step> pending;
};

/// It has no thread of its own. The call that submits work, or that ends its wait, runs it.
struct VkDevice_T : vksg::driver::Dispatchable {
    /// Queues `steps`, and runs all that can run.
    VkResult submit(VkQueue queue, std::vector<vksg::driver::Step> steps);
    /// Runs all that can run.
    VkResult advance();
    /// Drops the work that is left. From then on every submission and wait gives VK_ERROR_DEVICE_LOST.
    void lose();
    /// Makes a change under `state`, and wakes the threads that wait.
    void update(const std::function<void()>& change);
    /// VK_SUCCESS once `condition` holds under `state`, or else VK_TIMEOUT or VK_ERROR_DEVICE_LOST.
    VkResult wait(std::uint64_t nanoseconds, const std::function<bool()>& condition);
    /// Drops the private data of an object, whose handle the next object may get.
    void forget(const void* object);

    VkPhysicalDevice physical = nullptr;
    std::set<std::string, std::less<>> enabled; ///< Features and extensions.

    std::mutex running; ///< Held while steps run. It guards the queues, and is taken before `state`.
    std::array<VkQueue_T, vksg::driver::queueFamilies * vksg::driver::queuesInFamily> queues;

    std::mutex state; ///< Guards what follows, and every counter, query and object name.
    std::condition_variable changed;
    bool lost = false;
    std::set<VkBuffer> addressedBuffers; ///< Those whose address the program has taken.
    std::set<VkPrivateDataSlot> slots;
};

struct VkDeviceMemory_T {
    vksg::driver::Bytes bytes;
};

struct VkBuffer_T {
    /// Throws a Failure unless the buffer has memory for the whole range. `size` may be VK_WHOLE_SIZE.
    [[nodiscard]] vksg::driver::Bytes range(VkDeviceSize offset, VkDeviceSize size) const;

    VkDeviceSize length = 0;
    vksg::driver::Bytes bytes{}; ///< Empty until it is bound.
};

struct VkFence_T : vksg::driver::Counter {};
struct VkEvent_T : vksg::driver::Counter {};
struct VkSemaphore_T : vksg::driver::Counter {
    bool isTimeline = false;
};

struct VkCommandBuffer_T : vksg::driver::Dispatchable {
    /// Records a command that never waits.
    void add(auto command) {
        steps.emplace_back([command = std::move(command)] {
            command();
            return true;
        });
    }

    VkDevice device = nullptr;
    std::vector<vksg::driver::Step> steps{};
    vksg::driver::BoundState bound{};
    VkResult error = VK_SUCCESS; ///< Of a command that could not be recorded.
};
