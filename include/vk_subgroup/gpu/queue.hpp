#pragma once

#include "../vulkan/hpp.hpp"
#include "../vulkan/query.hpp"

#include <cstdint>
#include <type_traits>
#include <utility>

namespace vksg {
namespace detail {

/// What probing and tuning must know of the physical device.
struct QueueFacts {
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory{};
    VkQueueFamilyProperties family{}; // Zero if there is no such family.

    template <class Dispatch>
    static QueueFacts read(vk::PhysicalDevice physicalDevice, std::uint32_t familyIndex, const Dispatch& dispatch) {
        auto* const device = static_cast<VkPhysicalDevice>(physicalDevice);
        QueueFacts facts;
        dispatch.vkGetPhysicalDeviceProperties(device, &facts.properties);
        dispatch.vkGetPhysicalDeviceMemoryProperties(device, &facts.memory);
        const auto families = queueFamilies(device, dispatch);
        if (familyIndex < families.size()) facts.family = families[familyIndex];
        return facts;
    }
};

} // namespace detail

/// The application's compute queue, lent to probe() or tune(). It owns nothing, and nothing else may use the queue
/// while they run.
template <class Dispatch = VULKAN_HPP_DEFAULT_DISPATCHER_TYPE>
struct ComputeQueue {
    ComputeQueue(vk::PhysicalDevice physicalDevice, vk::Device logicalDevice, vk::Queue lent, std::uint32_t family,
                 const Dispatch& dispatcher VULKAN_HPP_DEFAULT_DISPATCHER_ASSIGNMENT)
        : device(logicalDevice), queue(lent), familyIndex(family), dispatch(&dispatcher),
          facts(detail::QueueFacts::read(physicalDevice, family, dispatcher)) {}

    template <detail::RaiiOf<vk::PhysicalDevice> PhysicalDevice, detail::RaiiOf<vk::Device> Device>
    ComputeQueue(const PhysicalDevice& physicalDevice, const Device& logicalDevice, detail::AnyHandle<vk::Queue> lent,
                 std::uint32_t family)
        : device(*logicalDevice), queue(lent.handle), familyIndex(family), dispatch(logicalDevice.getDispatcher()),
          facts(detail::QueueFacts::read(*physicalDevice, family, *physicalDevice.getDispatcher())) {}

    vk::Device device;
    vk::Queue queue;
    std::uint32_t familyIndex;
    const Dispatch* dispatch;
    detail::QueueFacts facts;
};

template <detail::RaiiOf<vk::PhysicalDevice> PhysicalDevice, detail::RaiiOf<vk::Device> Device, class Queue,
          class Index>
ComputeQueue(const PhysicalDevice&, const Device&, const Queue&, Index)
    -> ComputeQueue<std::remove_cvref_t<decltype(*std::declval<const Device&>().getDispatcher())>>;

} // namespace vksg
