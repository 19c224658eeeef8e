#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>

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
    constexpr SetIterator operator++(int) { return std::exchange(*this, ++SetIterator{*this}); }
    friend constexpr bool operator==(SetIterator, SetIterator) = default;

private:
    std::uint64_t rest_ = 0;
};

/// The base class of EnumSet and SizeSet, which stores each of up to 64 members as one bit. `Set` is the derived class.
template <class Set, class Member>
class BitSet {
public:
    constexpr void set(Member member, bool isIn = true) { bits_ = isIn ? bits_ | bit(member) : bits_ & ~bit(member); }
    [[nodiscard]] constexpr bool contains(Member member) const { return (bits_ & bit(member)) != 0; }
    [[nodiscard]] constexpr bool containsAny(Set other) const { return (bits_ & other.bits_) != 0; }
    [[nodiscard]] constexpr bool containsAll(Set other) const { return (other.bits_ & ~bits_) == 0; }
    [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
    [[nodiscard]] constexpr std::size_t size() const { return static_cast<std::size_t>(std::popcount(bits_)); }
    [[nodiscard]] constexpr SetIterator<Member> begin() const { return SetIterator<Member>{bits_}; }
    [[nodiscard]] static constexpr SetIterator<Member> end() { return {}; }

    friend constexpr Set operator|(Set a, Set b) { return fromBits(a.bits_ | b.bits_); }
    friend constexpr Set operator&(Set a, Set b) { return fromBits(a.bits_ & b.bits_); }
    friend constexpr Set operator-(Set a, Set b) { return fromBits(a.bits_ & ~b.bits_); }
    friend constexpr bool operator==(Set a, Set b) { return a.bits_ == b.bits_; }

private:
    friend Set;
    constexpr BitSet() = default;

    static constexpr Set fromBits(std::uint64_t bits) {
        Set set;
        set.bits_ = bits;
        return set;
    }
    static constexpr std::uint64_t bit(Member member) {
        if constexpr (std::is_enum_v<Member>) return std::uint64_t{1} << static_cast<unsigned>(member);
        else return member.value();
    }

    std::uint64_t bits_ = 0;
};

} // namespace detail

/// A set of the enumerators of `Enum`, which count up from 0 and number at most 64. It is a forward range.
template <class Enum>
struct EnumSet : detail::BitSet<EnumSet<Enum>, Enum> {
    constexpr EnumSet() = default;
    constexpr EnumSet(std::initializer_list<Enum> members) {
        for (const Enum member : members) this->set(member);
    }
};

} // namespace vksg
