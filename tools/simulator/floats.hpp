#pragma once

#include <bit>
#include <cstdint>

namespace vksg::sim {

__extension__ using Half = _Float16;

/// The value of a float that is 16, 32 or 64 bits wide.
inline double toReal(std::uint64_t bits, unsigned width) {
    if (width == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    if (width == 16) return static_cast<float>(std::bit_cast<Half>(static_cast<std::uint16_t>(bits)));
    return std::bit_cast<double>(bits);
}

/// The bits of the float of that width which is nearest to `value`.
inline std::uint64_t fromReal(double value, unsigned width) {
    if (width == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    if (width == 16) return std::bit_cast<std::uint16_t>(static_cast<Half>(value));
    return std::bit_cast<std::uint64_t>(value);
}

} // namespace vksg::sim
