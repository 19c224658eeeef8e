#pragma once

#include <cstdint>

namespace vksg::sim {

constexpr std::uint64_t ones(unsigned width) { return ~std::uint64_t{0} >> (64 - width); }

constexpr std::int64_t signExtend(std::uint64_t bits, unsigned width) {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

} // namespace vksg::sim
