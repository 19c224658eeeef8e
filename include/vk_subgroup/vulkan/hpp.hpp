#pragma once

#include <vulkan/vulkan.hpp>

#include <concepts>
#include <type_traits>

/// What the library assumes of Vulkan-Hpp, however the application has configured it.
namespace vksg {

namespace vk = ::VULKAN_HPP_NAMESPACE;

namespace detail {

/// A vk::raii object or a unique handle that owns a `Handle`.
template <class Owner, class Handle>
concept Owns = requires(const Owner& owner) { requires std::same_as<std::remove_cvref_t<decltype(*owner)>, Handle>; };

/// A vk::raii object, which carries a dispatcher of its own.
template <class Owner, class Handle>
concept RaiiOf = Owns<Owner, Handle> && requires(const Owner& owner) { owner.getDispatcher(); };

/// A parameter that takes a plain, C, unique or vk::raii handle alike.
template <class Handle>
struct AnyHandle {
    AnyHandle() = default;
    AnyHandle(Handle plain) : handle(plain) {}
    AnyHandle(typename Handle::CType raw) : handle(raw) {}
    template <Owns<Handle> Owner>
    AnyHandle(const Owner& owner) : handle(*owner) {}

    [[nodiscard]] typename Handle::CType raw() const { return static_cast<typename Handle::CType>(handle); }

    Handle handle{};
};

template <class... Types>
inline constexpr bool areDistinct = true;
template <class First, class... Rest>
inline constexpr bool areDistinct<First, Rest...> = (!std::is_same_v<First, Rest> && ...) && areDistinct<Rest...>;

} // namespace detail

/// Vulkan allows `Struct` in the pNext chain of `Base`.
template <class Struct, class Base>
concept Extends = static_cast<bool>(vk::StructExtends<Struct, Base>::value);

/// No struct stands twice.
template <class... Structs>
concept EachOnce = detail::areDistinct<Structs...>;

} // namespace vksg
