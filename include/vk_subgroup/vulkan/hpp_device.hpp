#pragma once

#include "device_setup.hpp"
#include "hpp.hpp"
#include "query.hpp"

namespace vksg {

/// Turns on the subgroup features in a copy of a vk::DeviceCreateInfo or of a vk::StructureChain that starts with one.
using DeviceSetup = detail::BasicDeviceSetup<vk::DeviceCreateInfo>;

/// Queries a vk::PhysicalDevice's subgroup capabilities. `instanceVersion` is the instance's apiVersion.
template <class Dispatch = VULKAN_HPP_DEFAULT_DISPATCHER_TYPE>
[[nodiscard]] Capabilities query(vk::PhysicalDevice physicalDevice, std::uint32_t instanceVersion,
                                 const Dispatch& dispatch VULKAN_HPP_DEFAULT_DISPATCHER_ASSIGNMENT) {
    return query(static_cast<VkPhysicalDevice>(physicalDevice), instanceVersion, dispatch);
}

[[nodiscard]] Capabilities query(const detail::RaiiOf<vk::PhysicalDevice> auto& gpu, std::uint32_t instanceVersion) {
    return query(*gpu, instanceVersion, *gpu.getDispatcher());
}

/// A structure chain of the subgroup property structs, followed by the caller's `Extras`.
template <Extends<vk::PhysicalDeviceProperties2>... Extras>
    requires EachOnce<vk::PhysicalDeviceSubgroupProperties, vk::PhysicalDeviceSubgroupSizeControlProperties, Extras...>
using PropertiesChain = vk::StructureChain<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties,
                                           vk::PhysicalDeviceSubgroupSizeControlProperties, Extras...>;

/// Fills the subgroup property structs and the caller's `Extras` in one query. A struct that the device lacks stays
/// zero, and is also unlinked if the library knows which version or extension it needs.
template <Extends<vk::PhysicalDeviceProperties2>... Extras, class Dispatch = VULKAN_HPP_DEFAULT_DISPATCHER_TYPE>
[[nodiscard]] PropertiesChain<Extras...>
queryProperties(vk::PhysicalDevice physicalDevice, std::uint32_t instanceVersion,
                const Dispatch& dispatch VULKAN_HPP_DEFAULT_DISPATCHER_ASSIGNMENT) {
    auto* const device = static_cast<VkPhysicalDevice>(physicalDevice);
    const detail::DeviceSupport support{device, instanceVersion, dispatch};
    PropertiesChain<Extras...> chain;
    [&]<class... Structs>(vk::StructureChain<vk::PhysicalDeviceProperties2, Structs...>& all) {
        const auto mayQuery = [&](auto sType) { return support.mayQuery(static_cast<std::uint32_t>(sType)); };
        ((mayQuery(Structs::structureType) ? void() : all.template unlink<Structs>()), ...);
    }(chain);
    VkPhysicalDeviceProperties2& head = chain.template get<vk::PhysicalDeviceProperties2>();
    head.properties = support.properties;
    if (head.pNext != nullptr) dispatch.vkGetPhysicalDeviceProperties2(device, &head);
    return chain; // NOLINT(clang-analyzer-core.StackAddressEscape): a copy links its own structs.
}

template <Extends<vk::PhysicalDeviceProperties2>... Extras, detail::RaiiOf<vk::PhysicalDevice> PhysicalDevice>
[[nodiscard]] PropertiesChain<Extras...> queryProperties(const PhysicalDevice& physicalDevice,
                                                         std::uint32_t instanceVersion) {
    // NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): a copy links its own structs.
    return queryProperties<Extras...>(*physicalDevice, instanceVersion, *physicalDevice.getDispatcher());
}

} // namespace vksg
