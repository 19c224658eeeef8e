#pragma once

#include "error.hpp"

#include <cstdlib>
#include <new>
#include <type_traits>
#include <utility>

namespace vksg {
namespace detail {

/// What `->` on a temporary Result shows of a T. A type that hands out pointers into itself names a safer base.
template <class T>
struct TemporaryView {
    using Type = T;
};

} // namespace detail

/// A value or an Error, the same with and without exceptions.
/// Test it first: `*` and `->` on an error, and error() on a value, end the program.
template <class T>
class [[nodiscard]] Result {
    static constexpr bool isPlain = std::is_trivially_copyable_v<T>;

public:
    constexpr Result(const T& value) : value_(value) {}
    constexpr Result(T&& value) : value_(std::move(value)) {}
    constexpr Result(const Error& error) : error_(error), hasValue_(false) {}
    constexpr Result(const detail::Obstacle& obstacle) : error_(obstacle), hasValue_(false) {}
    /// Takes what `make` returns without a copy.
    constexpr Result(std::in_place_t /*tag*/, auto make) : value_(make()) {}

    // Written out, since a std::variant for each T costs more to compile than all the rules.
    Result(const Result&)
        requires isPlain
    = default;
    Result(const Result& other) : hasValue_(other.hasValue_) {
        if (hasValue_) ::new (&value_) T(other.value_);
        else ::new (&error_) Error(other.error_);
    }
    Result& operator=(const Result&)
        requires isPlain
    = default;
    Result& operator=(const Result& other) {
        if (this == &other) return *this;
        Result copy = other; // Only this can throw.
        if (hasValue_) value_.~T();
        hasValue_ = copy.hasValue_;
        if (hasValue_) ::new (&value_) T(std::move(copy.value_));
        else ::new (&error_) Error(copy.error_);
        return *this;
    }
    ~Result()
        requires isPlain
    = default;
    ~Result() {
        if (hasValue_) value_.~T();
    }

    constexpr explicit operator bool() const { return hasValue_; }

    constexpr const T& operator*() const& { return holding(true).value_; }
    constexpr T operator*() const&& { return holding(true).value_; }
    constexpr const T* operator->() const& { return &holding(true).value_; }
    constexpr const typename detail::TemporaryView<T>::Type* operator->() const&& { return &holding(true).value_; }

    [[nodiscard]] constexpr const Error& error() const& { return holding(false).error_; }
    [[nodiscard]] constexpr Error error() const&& { return holding(false).error_; }

private:
    [[nodiscard]] constexpr const Result& holding(bool value) const {
        if (hasValue_ != value) std::abort();
        return *this;
    }

    union {
        T value_;
        Error error_;
    };
    bool hasValue_ = true;
};

} // namespace vksg
