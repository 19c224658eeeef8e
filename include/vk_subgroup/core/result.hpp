#pragma once

#include "error.hpp"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace vksg {

/// The exception that the library throws from a call that has no way to return an Error. what() gives the message.
class Exception : public std::runtime_error {
public:
    explicit Exception(const Error& error) : std::runtime_error(error.message()), error_(error) {}
    [[nodiscard]] const Error& error() const noexcept { return error_; }

private:
    Error error_;
};

namespace detail {

/// Throws an Exception. In a program without exceptions, it prints the message and aborts.
[[noreturn]] inline void throwOrAbort(const Error& error) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw Exception{error};
#else
    static_cast<void>(std::fprintf(stderr, "vk-subgroup: %s\n", error.message().c_str()));
    std::abort();
#endif
}

} // namespace detail

/// A value or an Error, with the members of std::expected. Asking for the one that it does not hold throws an
/// Exception. In a program without exceptions, that prints the message and aborts.
template <class T>
class [[nodiscard]] Result {
public:
    using value_type = T;
    using error_type = Error;

    constexpr Result(T value) : value_(std::move(value)) {}
    constexpr Result(const Error& error) : error_(error) {}

    [[nodiscard]] constexpr bool has_value() const { return value_.has_value(); }
    constexpr explicit operator bool() const { return has_value(); }

    [[nodiscard]] constexpr T& value() & { return valueOf(*this); }
    [[nodiscard]] constexpr const T& value() const& { return valueOf(*this); }
    [[nodiscard]] constexpr T value() && { return std::move(value()); }
    [[nodiscard]] constexpr T value_or(T fallback) const { return has_value() ? value() : std::move(fallback); }
    [[nodiscard]] constexpr const Error& error() const& {
        if (!value_) return error_;
        detail::throwOrAbort(detail::errorOf({detail::eContradiction}, "This Result holds no error", "Test it first"));
    }
    [[nodiscard]] constexpr Error error() const&& { return error(); }

    constexpr T& operator*() & { return value(); }
    constexpr const T& operator*() const& { return value(); }
    constexpr T operator*() && { return std::move(value()); }
    constexpr T* operator->() & { return &value(); }
    constexpr const T* operator->() const& { return &value(); }
    /// Member access on a temporary. It exposes only the base class T::Temporary, if any, whose results cannot dangle.
    constexpr const auto* operator->() const&& {
        if constexpr (requires { typename T::Temporary; }) return static_cast<const typename T::Temporary*>(&value());
        else return &value();
    }

    /// Returns `next(value())`, which must be a Result, or else this error.
    [[nodiscard]] constexpr auto and_then(auto next) const -> decltype(next(value())) {
        return has_value() ? next(value()) : error();
    }
    /// Returns `change(value())` as a Result, or else this error.
    [[nodiscard]] constexpr auto transform(auto change) const -> Result<decltype(change(value()))> {
        if (has_value()) return change(value());
        return error();
    }
    /// Returns this value, or else `recover(error())`, which must be a Result.
    [[nodiscard]] constexpr Result or_else(auto recover) const { return has_value() ? *this : recover(error()); }

private:
    static constexpr auto& valueOf(auto& result) {
        if (!result.value_) detail::throwOrAbort(result.error_);
        return *result.value_;
    }

    // A std::variant would be smaller, but is slow to compile.
    std::optional<T> value_;
    Error error_{};
};

} // namespace vksg
