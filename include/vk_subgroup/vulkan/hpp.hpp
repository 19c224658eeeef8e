#pragma once

#include <vulkan/vulkan.hpp>

#include <concepts>
#include <type_traits>

/// Concepts and helpers for Vulkan-Hpp's types. They work with any of Vulkan-Hpp's configuration macros.
namespace vksg {

namespace vk = ::VULKAN_HPP_NAMESPACE;

namespace detail {

/// A vk::raii object or a unique handle that owns a `Handle`.
template <class Owner, class Handle>
concept OwnerOf =
    requires(const Owner& owner) { requires std::same_as<std::remove_cvref_t<decltype(*owner)>, Handle>; };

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

template <class Type, class... Types>
inline constexpr int timesAmong = (0 + ... + (std::is_same_v<Type, Types> ? 1 : 0));

} // namespace detail

/// Vulkan allows `Struct` in the pNext chain of `Base`.
template <class Struct, class Base>
concept Extends = static_cast<bool>(vk::StructExtends<Struct, Base>::value);

/// No type appears twice among `Structs`.
template <class... Structs>
concept EachOnce = ((detail::timesAmong<Structs, Structs...> == 1) && ...);

} // namespace vksg
