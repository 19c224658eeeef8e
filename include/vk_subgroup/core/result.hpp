#pragma once

#include "error.hpp"

#include <optional>
#include <utility>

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
    constexpr Result(const T& value) : value_(value), error_(std::nullopt) {}
    constexpr Result(T&& value) : value_(std::move(value)), error_(std::nullopt) {}
    constexpr Result(const Error& error) : value_(std::nullopt), error_(error) {}
    constexpr Result(const detail::Obstacle& obstacle) : value_(std::nullopt), error_(std::in_place, obstacle) {}
    template <class Make>
    constexpr Result(detail::InPlace<Make> maker) : value_(std::in_place, maker), error_(std::nullopt) {}

    constexpr explicit operator bool() const { return value_.has_value(); }

    // NOLINTBEGIN(bugprone-unchecked-optional-access): value() checks.
    constexpr const T& operator*() const& { return value_.value(); }
    constexpr T operator*() && { return std::move(value_).value(); }
    constexpr T operator*() const&& { return value_.value(); }
    constexpr const T* operator->() const& { return &value_.value(); }
    constexpr const typename detail::TemporaryView<T>::Type* operator->() const&& { return &value_.value(); }

    [[nodiscard]] constexpr const Error& error() const& { return error_.value(); }
    [[nodiscard]] constexpr Error error() const&& { return error_.value(); }
    // NOLINTEND(bugprone-unchecked-optional-access)

private:
    // Exactly one is set. A std::variant costs several times as much to compile.
    std::optional<T> value_;
    std::optional<Error> error_;
};

} // namespace vksg
