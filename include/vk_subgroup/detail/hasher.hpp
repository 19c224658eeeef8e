#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace vksg::detail {

/// A 64-bit FNV-1a hash. Each number is fed in as eight little-endian bytes, so every platform gets the same result.
class Hasher {
public:
    constexpr Hasher& add(std::initializer_list<std::uint64_t> numbers) {
        for (const std::uint64_t number : numbers) {
            for (unsigned shift = 0; shift < 64; shift += 8) state_ = (state_ ^ ((number >> shift) & 0xFFU)) * prime;
        }
        return *this;
    }
    constexpr Hasher& addText(std::string_view text) {
        for (const char letter : text) add({static_cast<unsigned char>(letter)});
        return *this;
    }
    [[nodiscard]] constexpr std::uint64_t value() const { return state_; }
    /// The hash mixed once more, so that hashes can be added up regardless of order. Sums of plain FNV hashes collide.
    [[nodiscard]] constexpr std::uint64_t mixed() const { return Hasher{}.add({state_}).value(); }

private:
    static constexpr std::uint64_t prime = 0x100000001B3;
    std::uint64_t state_ = 0xCBF29CE484222325;
};

} // namespace vksg::detail
