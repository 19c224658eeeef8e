#pragma once

#include "format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

/// Plain descriptions of images and samplers. The caller owns the memory of the texels.
namespace vksg::sim {

/// Width, height, and then depth or layers. A cube has six layers.
using Extent = std::array<std::uint32_t, 3>;

/// The largest size of an image with all its levels and layers. An offset into an image therefore fits 32 bits.
inline constexpr std::uint64_t maxImageBytes = std::uint64_t{1} << 31U;

/// The location and size of one mip level. Its texels are stored row by row and layer by layer, with no padding.
struct ImageLevel {
    std::uint64_t offset = 0; ///< Where the level starts in the image's memory, in bytes.
    Extent extent{1, 1, 1};

    [[nodiscard]] std::uint64_t texels() const { return std::uint64_t{extent[0]} * extent[1] * extent[2]; }
    bool operator==(const ImageLevel&) const = default;
};

struct ImageShape {
    std::uint32_t dimensions = 2; ///< The number of dimensions: 1, 2 or 3. A cube counts as 2.
    bool isCube = false;
    bool isArray = false;

    [[nodiscard]] bool isVolume() const { return dimensions == 3; }
};

/// The type of an image or a texel buffer, as the shader declares and uses it.
struct ImageType {
    ImageShape shape{};
    bool isTexelBuffer = false;
    bool isStorage = false;
    Format::Numeric numeric = Format::Numeric::eSfloat; ///< The sampled type: eSfloat, eUint or eSint.
    bool is64Bit = false;
    const Format* format = nullptr; ///< The format that the shader declares, or null.
    bool isMeasured = false;        ///< The shader queries the image's size.
};

/// Where a component of a view comes from. The values follow VkComponentSwizzle.
enum class Swizzle : std::uint8_t { eIdentity, eZero, eOne, eRed, eGreen, eBlue, eAlpha };

/// An image or a texel buffer, as a shader sees it. The shader's type says how many dimensions it has.
/// A texel buffer has one level of one row.
struct ImageView {
    const Format* format = nullptr;
    std::span<std::byte> memory{}; ///< The memory of all the levels, at most maxImageBytes.
    std::vector<ImageLevel> levels{};
    std::array<Swizzle, 4> swizzle{};
};

/// A sampler's state. The defaults match a zeroed VkSamplerCreateInfo, except maxLod. The enums have Vulkan's values.
struct Sampler {
    enum class Filter : std::uint8_t { eNearest, eLinear };
    enum class Address : std::uint8_t { eRepeat, eMirroredRepeat, eClampToEdge, eClampToBorder, eMirrorClampToEdge };
    enum class Compare : std::uint8_t {
        eNever,
        eLess,
        eEqual,
        eLessOrEqual,
        eGreater,
        eNotEqual,
        eGreaterOrEqual,
        eAlways
    };
    enum class Border : std::uint8_t { eTransparentBlack, eOpaqueBlack, eOpaqueWhite };
    enum class Reduction : std::uint8_t { eWeightedAverage, eMin, eMax };

    Filter magnify = Filter::eNearest;
    Filter minify = Filter::eNearest;
    Filter betweenLevels = Filter::eNearest;
    std::array<Address, 3> address{};
    Compare compare = Compare::eNever; ///< Only depth-comparison (Dref) instructions use this operator.
    Border border = Border::eTransparentBlack;
    Reduction reduction = Reduction::eWeightedAverage;
    bool unnormalized = false; ///< Coordinates are in texels, instead of from 0 to 1.
    float lodBias = 0;
    float minLod = 0;
    float maxLod = 1000;

    bool operator==(const Sampler&) const = default;
};

/// The number of levels in a full mip chain for `extent`. Only a 3D image (`isVolume`) shrinks in depth.
inline std::uint32_t fullLevelCount(Extent extent, bool isVolume) {
    return static_cast<std::uint32_t>(std::bit_width(std::max({extent[0], extent[1], isVolume ? extent[2] : 1})));
}

/// The bytes from the start of an image to the end of the last of `levels`.
inline std::uint64_t bytesOf(const Format& format, std::span<const ImageLevel> levels) {
    return levels.empty() ? 0 : levels.back().offset + levels.back().texels() * format.bytes;
}

/// Lays out the first `count` mip levels consecutively. For a compressed format, the resulting extents are in blocks.
inline std::vector<ImageLevel> layOutLevels(const Format& format, Extent extent, std::uint32_t count, bool isVolume) {
    std::vector<ImageLevel> levels;
    while (levels.size() < count) {
        const auto blocks = [&](std::size_t axis) { return (extent.at(axis) - 1) / format.block.at(axis) + 1; };
        levels.push_back({bytesOf(format, levels), {blocks(0), blocks(1), extent[2]}});
        for (std::uint32_t& length : std::span{extent}.first(isVolume ? 3 : 2)) length = std::max(length / 2, 1U);
    }
    return levels;
}

} // namespace vksg::sim
