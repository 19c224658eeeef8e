#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace vksg {

/// A set of the enumerators of `Enum`, which count up from 0 and number at most 32.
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
    [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }

    friend constexpr EnumSet operator|(EnumSet a, EnumSet b) { return fromBits(a.bits_ | b.bits_); }
    friend constexpr EnumSet operator&(EnumSet a, EnumSet b) { return fromBits(a.bits_ & b.bits_); }
    friend constexpr EnumSet operator-(EnumSet a, EnumSet b) { return fromBits(a.bits_ & ~b.bits_); }
    friend constexpr bool operator==(EnumSet, EnumSet) = default;

    struct Iterator {
        std::uint32_t rest;
        constexpr Enum operator*() const { return static_cast<Enum>(std::countr_zero(rest)); }
        constexpr Iterator& operator++() {
            rest &= rest - 1;
            return *this;
        }
        friend constexpr bool operator==(Iterator, Iterator) = default;
    };
    [[nodiscard]] constexpr Iterator begin() const { return {bits_}; }
    [[nodiscard]] static constexpr Iterator end() { return {0}; }

private:
    static constexpr std::uint32_t bit(Enum member) { return 1U << static_cast<unsigned>(member); }
    static constexpr EnumSet fromBits(std::uint32_t bits) {
        EnumSet result;
        result.bits_ = bits;
        return result;
    }

    std::uint32_t bits_ = 0;
};

} // namespace vksg
