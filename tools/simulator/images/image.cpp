#include "image.hpp"

#include <algorithm>
#include <bit>

namespace vksg::sim {

std::uint32_t fullLevelCount(Extent extent, bool isVolume) {
    return static_cast<std::uint32_t>(std::bit_width(std::max({extent[0], extent[1], isVolume ? extent[2] : 1})));
}

std::vector<ImageLevel> layOutLevels(const Format& format, Extent extent, std::uint32_t count, bool isVolume) {
    std::vector<ImageLevel> levels;
    while (levels.size() < count) {
        const auto blocks = [&](std::size_t axis) { return (extent.at(axis) - 1) / format.block.at(axis) + 1; };
        levels.push_back({bytesOf(format, levels), {blocks(0), blocks(1), extent[2]}});
        for (std::uint32_t& length : std::span{extent}.first(isVolume ? 3 : 2)) length = std::max(length / 2, 1U);
    }
    return levels;
}

std::uint64_t bytesOf(const Format& format, std::span<const ImageLevel> levels) {
    return levels.empty() ? 0 : levels.back().offset + levels.back().texels() * format.bytes;
}

} // namespace vksg::sim
