#pragma once

#include <bit>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>

namespace vksg {

namespace detail {
/// Not constexpr: calling it stops a constant evaluation, and the compiler prints its name as the reason.
inline void subgroup_size_must_be_a_power_of_two_from_1_to_128() {}

/// std::has_single_bit() is a library call on processors that may lack popcnt.
constexpr bool isPowerOfTwo(std::uint64_t number) { return (number ^ (number - 1)) > number - 1; }
} // namespace detail

/// A power of two from 1 to 128.
class SubgroupSize {
public:
    /// From a constant. Any other number does not compile; a run-time value goes through from().
    consteval SubgroupSize(std::uint64_t lanes) : lanes_(static_cast<std::uint8_t>(lanes)) {
        if (!isValid(lanes)) detail::subgroup_size_must_be_a_power_of_two_from_1_to_128();
    }

    /// Empty unless `lanes` is a power of two from 1 to 128.
    [[nodiscard]] static constexpr std::optional<SubgroupSize> from(std::uint64_t lanes) {
        if (!isValid(lanes)) return std::nullopt;
        return SubgroupSize{Trusted{}, static_cast<std::uint32_t>(lanes)};
    }

    [[nodiscard]] constexpr std::uint32_t value() const { return lanes_; }
    [[nodiscard]] constexpr std::size_t log2() const { return static_cast<std::size_t>(std::countr_zero(lanes_)); }
    [[nodiscard]] constexpr bool divides(std::uint64_t count) const { return (count & (lanes_ - 1U)) == 0; }

    friend constexpr auto operator<=>(SubgroupSize, SubgroupSize) = default;
    friend constexpr bool operator==(SubgroupSize, SubgroupSize) = default;
    template <std::integral Number>
    friend constexpr bool operator==(SubgroupSize size, Number lanes) {
        return std::cmp_equal(size.lanes_, lanes);
    }

private:
    friend class SizeSet;
    struct Trusted {};
    constexpr SubgroupSize(Trusted /*tag*/, std::uint32_t lanes) : lanes_(static_cast<std::uint8_t>(lanes)) {}
    static constexpr bool isValid(std::uint64_t lanes) { return lanes <= 128 && detail::isPowerOfTwo(lanes); }

    std::uint8_t lanes_;
};

/// A set of subgroup sizes. Iterates from the smallest up.
class SizeSet {
public:
    constexpr SizeSet() = default;
    constexpr SizeSet(std::initializer_list<SubgroupSize> sizes) {
        for (const SubgroupSize size : sizes) mask_ |= size.value();
    }

    /// Both ends included; empty if `first` is the larger.
    [[nodiscard]] static constexpr SizeSet between(SubgroupSize first, SubgroupSize last) {
        return fromMask((2 * last.value() - 1) & ~(first.value() - 1));
    }
    [[nodiscard]] static constexpr SizeSet all() { return fromMask(0xFF); }

    [[nodiscard]] constexpr bool empty() const { return mask_ == 0; }
    [[nodiscard]] constexpr bool hasSeveral() const { return (mask_ & (mask_ - 1)) != 0; }
    [[nodiscard]] constexpr bool contains(SubgroupSize size) const { return (mask_ & size.value()) != 0; }
    [[nodiscard]] constexpr bool containsAll(SizeSet other) const { return (other - *this).empty(); }

    /// The ends of the set. An empty set rules nothing out, so it gives 1 and 128.
    [[nodiscard]] constexpr SubgroupSize smallest() const { return trusted(empty() ? 1 : mask_ & (~mask_ + 1)); }
    [[nodiscard]] constexpr SubgroupSize largest() const { return trusted(empty() ? 128 : std::bit_floor(mask_)); }

    /// The member nearest to `lanes` by ratio; a tie goes up. The set must not be empty.
    [[nodiscard]] constexpr SubgroupSize nearest(std::uint32_t lanes) const {
        const SizeSet below = fromMask(lanes == 0 ? 0 : mask_ & (2 * std::bit_floor(lanes) - 1));
        const SizeSet above = *this - below;
        if (above.empty()) return largest();
        if (below.empty()) return smallest();
        const bool goesUp = lanes * lanes >= below.largest().value() * above.smallest().value();
        return goesUp ? above.smallest() : below.largest();
    }

    friend constexpr SizeSet operator|(SizeSet a, SizeSet b) { return fromMask(a.mask_ | b.mask_); }
    friend constexpr SizeSet operator&(SizeSet a, SizeSet b) { return fromMask(a.mask_ & b.mask_); }
    friend constexpr SizeSet operator-(SizeSet a, SizeSet b) { return fromMask(a.mask_ & ~b.mask_); }
    friend constexpr bool operator==(SizeSet, SizeSet) = default;

    struct Iterator {
        std::uint32_t rest;
        constexpr SubgroupSize operator*() const { return fromMask(rest).smallest(); }
        constexpr Iterator& operator++() {
            rest &= rest - 1;
            return *this;
        }
        friend constexpr bool operator==(Iterator, Iterator) = default;
    };
    [[nodiscard]] constexpr Iterator begin() const { return {mask_}; }
    [[nodiscard]] static constexpr Iterator end() { return {0}; }

private:
    static constexpr SubgroupSize trusted(std::uint32_t lanes) { return {SubgroupSize::Trusted{}, lanes}; }
    static constexpr SizeSet fromMask(std::uint32_t mask) {
        SizeSet set;
        set.mask_ = mask;
        return set;
    }

    std::uint32_t mask_ = 0; // Each size is its own bit.
};

} // namespace vksg
