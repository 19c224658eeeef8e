#pragma once

#include "enum_set.hpp"

#include <compare>
#include <concepts>
#include <iosfwd>
#include <optional>
#include <string>

namespace vksg {

/// A subgroup size, which is always a power of two from 1 to 128.
class SubgroupSize {
public:
    /// Takes a compile-time constant, and does not compile for an invalid one. For a run-time number, use from().
    consteval SubgroupSize(std::uint64_t lanes) : lanes_(static_cast<std::uint8_t>(lanes)) {
        if (!isValid(lanes)) subgroup_size_must_be_a_power_of_two_from_1_to_128();
    }

    /// The size with this many lanes; empty unless `lanes` is a power of two from 1 to 128.
    [[nodiscard]] static constexpr std::optional<SubgroupSize> from(std::uint64_t lanes) {
        if (!isValid(lanes)) return std::nullopt;
        SubgroupSize size;
        size.lanes_ = static_cast<std::uint8_t>(lanes);
        return size;
    }

    [[nodiscard]] constexpr std::uint32_t value() const { return lanes_; }
    [[nodiscard]] constexpr std::size_t log2() const { return static_cast<std::size_t>(std::countr_zero(lanes_)); }
    [[nodiscard]] constexpr bool divides(std::uint64_t count) const { return count % lanes_ == 0; }

    friend constexpr auto operator<=>(SubgroupSize, SubgroupSize) = default;
    friend constexpr bool operator==(SubgroupSize, SubgroupSize) = default;
    template <std::integral Number>
    friend constexpr bool operator==(SubgroupSize size, Number lanes) {
        return std::cmp_equal(size.lanes_, lanes);
    }
    template <std::integral Number>
    friend constexpr std::strong_ordering operator<=>(SubgroupSize size, Number lanes) {
        if (size == lanes) return std::strong_ordering::equal;
        return std::cmp_less(size.lanes_, lanes) ? std::strong_ordering::less : std::strong_ordering::greater;
    }

private:
    constexpr explicit SubgroupSize() = default;
    static constexpr bool isValid(std::uint64_t lanes) { return lanes <= 128 && std::has_single_bit(lanes); }
    /// This function is not constexpr, so calling it stops compilation, and the compiler prints its name as the reason.
    static void subgroup_size_must_be_a_power_of_two_from_1_to_128() {}

    std::uint8_t lanes_ = 1;
};

/// A set of subgroup sizes. It is a forward range, from the smallest up.
struct SizeSet : detail::BitSet<SizeSet, SubgroupSize> {
    constexpr SizeSet() = default;
    constexpr SizeSet(std::initializer_list<SubgroupSize> sizes) {
        for (const SubgroupSize size : sizes) set(size);
    }

    /// The sizes from `first` to `last`, both included. The set is empty if `first` is the larger.
    [[nodiscard]] static constexpr SizeSet between(SubgroupSize first, SubgroupSize last) {
        return fromBits((2 * last.value() - 1) & ~(first.value() - 1));
    }
    [[nodiscard]] static constexpr SizeSet all() { return fromBits(0xFF); }

    [[nodiscard]] constexpr bool hasSeveral() const { return size() > 1; }
    [[nodiscard]] constexpr bool hasGaps() const { return !empty() && *this != between(smallest(), largest()); }

    /// smallest() and largest() return the set's extremes. An empty set means "unknown", so they return 1 and 128.
    [[nodiscard]] constexpr SubgroupSize smallest() const { return *fromBits(empty() ? 1 : bits_).begin(); }
    [[nodiscard]] constexpr SubgroupSize largest() const {
        return *fromBits(empty() ? 128 : std::bit_floor(bits_)).begin();
    }

    /// The size in the set that is nearest to `lanes` by ratio; a tie goes to the larger. An empty set gives 128.
    [[nodiscard]] constexpr SubgroupSize nearest(std::uint32_t lanes) const {
        const SizeSet below = fromBits(lanes == 0 ? 0 : bits_ & (2 * std::bit_floor(lanes) - 1));
        const SizeSet above = *this - below;
        if (above.empty()) return largest();
        if (below.empty()) return smallest();
        const bool goesUp = lanes * lanes >= below.largest().value() * above.smallest().value();
        return goesUp ? above.smallest() : below.largest();
    }

    /// The members as text: "32", "32 or 64", or "8, 16 or 32".
    [[nodiscard]] std::string toList() const {
        std::string text;
        for (const SubgroupSize member : *this) {
            if (!text.empty()) text += member == largest() ? " or " : ", ";
            text += std::to_string(member.value());
        }
        return text;
    }

    /// The members as text: "32", "8..32", or as toList() gives them if the set has gaps.
    [[nodiscard]] std::string toString() const {
        if (!hasSeveral() || hasGaps()) return toList();
        return std::to_string(smallest().value()) + ".." + std::to_string(largest().value());
    }
};

/// The stream operators are templates, so that only a file that prints needs <ostream>.
std::ostream& operator<<(std::ostream& out, std::same_as<SubgroupSize> auto size) { return out << size.value(); }
std::ostream& operator<<(std::ostream& out, std::same_as<SizeSet> auto sizes) {
    return out << (sizes.empty() ? "none" : sizes.toString());
}

} // namespace vksg
