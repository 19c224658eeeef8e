#pragma once

#include "hpp.hpp"
#include "query.hpp"

namespace vksg {

/// The application's compute queue, which probe() and tune() borrow. Nothing else may use the queue while they run.
template <class Dispatch = VULKAN_HPP_DEFAULT_DISPATCHER_TYPE>
struct ComputeQueue {
    ComputeQueue(vk::PhysicalDevice physicalDevice, vk::Device logicalDevice, vk::Queue borrowed, std::uint32_t index,
                 const Dispatch& dispatcher VULKAN_HPP_DEFAULT_DISPATCHER_ASSIGNMENT)
        : device(logicalDevice), queue(borrowed), familyIndex(index), dispatch(&dispatcher) {
        read(static_cast<VkPhysicalDevice>(physicalDevice), dispatcher);
    }

    /// The queue keeps a pointer to its dispatcher, so a temporary dispatcher is refused.
    ComputeQueue(vk::PhysicalDevice, vk::Device, vk::Queue, unsigned, const Dispatch&&) = delete; // It would dangle.

    ComputeQueue(const detail::RaiiOf<vk::PhysicalDevice> auto& physicalDevice,
                 const detail::RaiiOf<vk::Device> auto& logicalDevice, const detail::HandleOf<vk::Queue> auto& borrowed,
                 std::uint32_t index)
        : device(*logicalDevice), queue(detail::rawHandle<vk::Queue>(borrowed)), familyIndex(index),
          dispatch(logicalDevice.getDispatcher()) {
        read(static_cast<VkPhysicalDevice>(*physicalDevice), *physicalDevice.getDispatcher());
    }

    vk::Device device;
    vk::Queue queue;
    std::uint32_t familyIndex;
    const Dispatch* dispatch;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory{};
    VkQueueFamilyProperties family{}; ///< All zero if the device has no family with `familyIndex`.

private:
    void read(VkPhysicalDevice physicalDevice, const auto& functions) {
        functions.vkGetPhysicalDeviceProperties(physicalDevice, &properties);
        functions.vkGetPhysicalDeviceMemoryProperties(physicalDevice, &memory);
        const auto families = detail::queueFamilies(physicalDevice, functions);
        if (familyIndex < families.size()) family = families[familyIndex];
    }
};

template <detail::RaiiOf<vk::PhysicalDevice> PhysicalDevice, detail::RaiiOf<vk::Device> Device,
          detail::HandleOf<vk::Queue> Queue>
ComputeQueue(const PhysicalDevice&, const Device&, const Queue&, std::uint32_t)
    -> ComputeQueue<std::remove_cvref_t<decltype(*std::declval<const Device&>().getDispatcher())>>;

} // namespace vksg
