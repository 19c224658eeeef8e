#pragma once

#include <bit>
#include <cstdint>

namespace vksg::sim {

__extension__ using Half = _Float16;

inline double toReal(std::uint64_t bits, unsigned width) {
    if (width == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    if (width == 16) return static_cast<float>(std::bit_cast<Half>(static_cast<std::uint16_t>(bits)));
    return std::bit_cast<double>(bits);
}

/// Rounds `value` to the nearest float of `width` bits, and returns that float's bits.
inline std::uint64_t fromReal(double value, unsigned width) {
    if (width == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    if (width == 16) return std::bit_cast<std::uint16_t>(static_cast<Half>(value));
    return std::bit_cast<std::uint64_t>(value);
}

} // namespace vksg::sim
