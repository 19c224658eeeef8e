#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace vksg {
namespace detail {

/// Iterates over an EnumSet or a SizeSet in ascending order. It holds a copy of the bits, so it cannot dangle.
template <class Member>
class SetIterator {
public:
    using value_type = Member;
    using difference_type = std::ptrdiff_t;

    constexpr SetIterator() = default;
    constexpr explicit SetIterator(std::uint64_t bits) : rest_(bits) {}

    constexpr Member operator*() const {
        const auto index = static_cast<unsigned>(std::countr_zero(rest_));
        if constexpr (std::is_enum_v<Member>) return static_cast<Member>(index);
        else return Member::from(std::uint64_t{1} << index).value_or(Member{1});
    }
    constexpr SetIterator& operator++() {
        rest_ &= rest_ - 1;
        return *this;
    }
    constexpr SetIterator operator++(int) {
        const SetIterator before = *this;
        ++*this;
        return before;
    }
    friend constexpr bool operator==(SetIterator, SetIterator) = default;

private:
    std::uint64_t rest_ = 0;
};

} // namespace detail

/// A set of the enumerators of `Enum`, which count up from 0 and number at most 64. It is a forward range.
template <class Enum>
class EnumSet {
public:
    constexpr EnumSet() = default;
    constexpr EnumSet(std::initializer_list<Enum> members) {
        for (const Enum member : members) set(member);
    }

    constexpr void set(Enum member, bool present = true) {
        bits_ = present ? bits_ | bit(member) : bits_ & ~bit(member);
    }
    [[nodiscard]] constexpr bool contains(Enum member) const { return (bits_ & bit(member)) != 0; }
    [[nodiscard]] constexpr bool containsAny(EnumSet other) const { return (bits_ & other.bits_) != 0; }
    [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
    [[nodiscard]] constexpr std::size_t size() const { return static_cast<std::size_t>(std::popcount(bits_)); }
    [[nodiscard]] constexpr detail::SetIterator<Enum> begin() const { return detail::SetIterator<Enum>{bits_}; }
    [[nodiscard]] static constexpr detail::SetIterator<Enum> end() { return {}; }

    friend constexpr EnumSet operator|(EnumSet a, EnumSet b) { return EnumSet(a.bits_ | b.bits_); }
    friend constexpr EnumSet operator&(EnumSet a, EnumSet b) { return EnumSet(a.bits_ & b.bits_); }
    friend constexpr EnumSet operator-(EnumSet a, EnumSet b) { return EnumSet(a.bits_ & ~b.bits_); }
    friend constexpr bool operator==(EnumSet, EnumSet) = default;

private:
    constexpr explicit EnumSet(std::uint64_t bits) : bits_(bits) {}
    static constexpr std::uint64_t bit(Enum member) { return std::uint64_t{1} << static_cast<unsigned>(member); }

    std::uint64_t bits_ = 0;
};

} // namespace vksg
