#pragma once

#include "device_setup.hpp"
#include "query.hpp"

#include <vulkan/vulkan.hpp>

/// Handles, devices and queries in the types of Vulkan-Hpp, under any of its configuration macros.
namespace vksg {

namespace vk = ::VULKAN_HPP_NAMESPACE;

namespace detail {

/// A vk::raii object or a unique handle that owns a `Handle`.
template <class Owner, class Handle>
concept OwnerOf = std::same_as<std::remove_cvref_t<decltype(*std::declval<const Owner&>())>, Handle>;

/// A vk::raii object, which carries a dispatcher of its own.
template <class Owner, class Handle>
concept RaiiOf = OwnerOf<Owner, Handle> && requires(const Owner& owner) { owner.getDispatcher(); };

/// A handle of the C API or of Vulkan-Hpp, or a unique handle or vk::raii object that owns one.
template <class Any, class Handle>
concept HandleOf = std::constructible_from<Handle, const Any&> || OwnerOf<Any, Handle>;

template <class Handle>
typename Handle::CType rawHandle(const HandleOf<Handle> auto& any) {
    if constexpr (OwnerOf<std::remove_cvref_t<decltype(any)>, Handle>) return static_cast<typename Handle::CType>(*any);
    else return static_cast<typename Handle::CType>(Handle(any));
}

template <class Dispatch = VULKAN_HPP_DEFAULT_DISPATCHER_TYPE>
const Dispatch& givenOrDefault(const Dispatch& given VULKAN_HPP_DEFAULT_DISPATCHER_ASSIGNMENT) {
    return given; // NOLINT(bugprone-return-const-ref-from-parameter): the default dispatcher is static.
}

/// The dispatcher that is `given`, if there is one. Otherwise that of a vk::raii object, or Vulkan-Hpp's default one.
const auto& dispatcherOf(const auto& handle, const auto&... given) {
    if constexpr (sizeof...(given) == 0 && requires { handle.getDispatcher(); }) return *handle.getDispatcher();
    else return givenOrDefault(given...);
}

template <class Type, class... Types>
inline constexpr int timesAmong = (0 + ... + (std::is_same_v<Type, Types> ? 1 : 0));

} // namespace detail

/// Satisfied if Vulkan allows `Struct` in the pNext chain of `Base`.
template <class Struct, class Base>
concept Extends = static_cast<bool>(vk::StructExtends<Struct, Base>::value);

template <class... Structs>
concept EachOnce = ((detail::timesAmong<Structs, Structs...> == 1) && ...);

/// Turns on the subgroup features in a copy of a vk::DeviceCreateInfo or of a vk::StructureChain that starts with one.
using DeviceSetup = detail::BasicDeviceSetup<vk::DeviceCreateInfo>;

/// Queries a GPU's subgroup capabilities. `instanceVersion` is the instance's apiVersion. A plain handle may be
/// followed by a dispatcher, as the last argument.
template <detail::HandleOf<vk::PhysicalDevice> Gpu = vk::PhysicalDevice>
[[nodiscard]] Capabilities query(const Gpu& gpu, std::uint32_t instanceVersion, const auto&... dispatch) {
    return query(detail::rawHandle<vk::PhysicalDevice>(gpu), instanceVersion, detail::dispatcherOf(gpu, dispatch...));
}

/// A structure chain of the subgroup property structs, followed by the caller's `Extras`.
template <Extends<vk::PhysicalDeviceProperties2>... Extras>
    requires EachOnce<vk::PhysicalDeviceSubgroupProperties, vk::PhysicalDeviceSubgroupSizeControlProperties, Extras...>
using PropertiesChain = vk::StructureChain<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties,
                                           vk::PhysicalDeviceSubgroupSizeControlProperties, Extras...>;

/// Fills the subgroup property structs and the caller's `Extras` in one query. A struct that the device lacks stays
/// zero, and is also unlinked if the library knows which version or extension it needs.
template <Extends<vk::PhysicalDeviceProperties2>... Extras, detail::HandleOf<vk::PhysicalDevice> Gpu>
[[nodiscard]] PropertiesChain<Extras...> queryProperties(const Gpu& gpu, std::uint32_t instanceVersion,
                                                         const auto&... dispatcher) {
    auto* const device = detail::rawHandle<vk::PhysicalDevice>(gpu);
    const auto& dispatch = detail::dispatcherOf(gpu, dispatcher...);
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

} // namespace vksg
