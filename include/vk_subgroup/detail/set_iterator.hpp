#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace vksg::detail {

/// Walks an EnumSet or a SizeSet in ascending order. It does not refer to the set.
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

} // namespace vksg::detail
