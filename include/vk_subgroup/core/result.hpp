#pragma once

#include "error.hpp"

#include <utility>
#include <variant>

namespace vksg {
namespace detail {

/// What `->` on a temporary Result shows of a T. A type that hands out pointers into itself names a safer base.
template <class T>
struct TemporaryView {
    using Type = T;
};

/// Has a Result take what `make` returns without a copy, which would cost as much as the rules do.
template <class Make>
struct InPlace {
    constexpr explicit InPlace(Make maker) : make(maker) {}
    Make make;
    constexpr operator decltype(std::declval<Make>()())() const { return make(); }
};

} // namespace detail

/// A value or an Error, the same with and without exceptions.
/// As with std::optional, test it first: `*` and `->` need a value, and error() needs an error.
template <class T>
class [[nodiscard]] Result {
public:
    constexpr Result(const T& value) : state_(std::in_place_index<0>, value) {}
    constexpr Result(T&& value) : state_(std::in_place_index<0>, std::move(value)) {}
    constexpr Result(const Error& error) : state_(std::in_place_index<1>, error) {}
    constexpr Result(const detail::Obstacle& obstacle) : state_(std::in_place_index<1>, obstacle) {}
    template <class Make>
    constexpr Result(detail::InPlace<Make> maker) : state_(std::in_place_type<decltype(maker.make())>, maker) {}

    constexpr explicit operator bool() const { return state_.index() == 0; }

    constexpr const T& operator*() const& { return std::get<0>(state_); }
    constexpr T operator*() && { return std::get<0>(std::move(state_)); }
    constexpr T operator*() const&& { return std::get<0>(state_); }
    constexpr const T* operator->() const& { return &std::get<0>(state_); }
    constexpr const typename detail::TemporaryView<T>::Type* operator->() const&& { return &std::get<0>(state_); }

    [[nodiscard]] constexpr const Error& error() const& { return std::get<1>(state_); }
    [[nodiscard]] constexpr Error error() const&& { return std::get<1>(state_); }

private:
    std::variant<T, Error> state_;
};

} // namespace vksg
