#pragma once

#include <bit>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace vksg {

/// A power of two from 1 to 128.
class SubgroupSize {
public:
    /// From a constant. Any other number does not compile; a run-time value goes through from().
    consteval SubgroupSize(std::uint64_t lanes) : lanes_(static_cast<std::uint8_t>(lanes)) {
        if (!isValid(lanes)) subgroup_size_must_be_a_power_of_two_from_1_to_128();
    }

    /// Empty unless `lanes` is a power of two from 1 to 128.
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
    /// Not constexpr: calling it stops a constant evaluation, and the compiler prints its name as the reason.
    static void subgroup_size_must_be_a_power_of_two_from_1_to_128() {}

    std::uint8_t lanes_ = 1;
};

} // namespace vksg
