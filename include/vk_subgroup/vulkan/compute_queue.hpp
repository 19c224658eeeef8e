#pragma once

#include "../detail/gpu/device_offer.hpp"
#include "hpp.hpp"

namespace vksg {

/// The application's compute queue, lent to probe() or tune(). It owns nothing, and nothing else may use the queue
/// while they run.
template <class Dispatch = VULKAN_HPP_DEFAULT_DISPATCHER_TYPE>
struct ComputeQueue {
    ComputeQueue(vk::PhysicalDevice physicalDevice, vk::Device logicalDevice, vk::Queue lent, std::uint32_t index,
                 const Dispatch& dispatcher VULKAN_HPP_DEFAULT_DISPATCHER_ASSIGNMENT)
        : device(logicalDevice), queue(lent), familyIndex(index), dispatch(&dispatcher) {
        read(static_cast<VkPhysicalDevice>(physicalDevice), dispatcher);
    }

    ComputeQueue(vk::PhysicalDevice, vk::Device, vk::Queue, unsigned, const Dispatch&&) = delete; // It would dangle.

    template <detail::RaiiOf<vk::PhysicalDevice> PhysicalDevice, detail::RaiiOf<vk::Device> Device,
              detail::HandleOf<vk::Queue> Queue>
    ComputeQueue(const PhysicalDevice& physicalDevice, const Device& logicalDevice, const Queue& lent,
                 std::uint32_t index)
        : device(*logicalDevice), queue(detail::rawHandle<vk::Queue>(lent)), familyIndex(index),
          dispatch(logicalDevice.getDispatcher()) {
        read(static_cast<VkPhysicalDevice>(*physicalDevice), *physicalDevice.getDispatcher());
    }

    vk::Device device;
    vk::Queue queue;
    std::uint32_t familyIndex;
    const Dispatch* dispatch;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory{};
    VkQueueFamilyProperties family{}; ///< Zero if there is no such family.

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
