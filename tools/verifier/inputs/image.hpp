#pragma once

#include "verifier/inputs/layouts.hpp"
#include "verifier/inputs/patterns.hpp"

namespace tools::verifier {

inline constexpr std::uint32_t maxImageLength = 16384;

/// An image's declared type and the user's settings for it. Without a given extent, each test input chooses one.
struct Image {
    sim::ImageType type;
    const sim::Format* format = nullptr;
    std::optional<sim::Extent> givenExtent{};
    std::optional<std::uint32_t> givenLevels{};
    std::array<sim::Swizzle, 4> swizzle{};

    [[nodiscard]] std::uint32_t mostLevels(const sim::Extent& extent) const {
        return type.isTexelBuffer ? 1 : sim::fullLevelCount(extent, type.shape.isVolume());
    }
    /// Returns the mip levels. A sampled image with generated contents has a full mip chain.
    [[nodiscard]] std::vector<sim::ImageLevel> levels(const sim::Extent& extent) const;
    [[nodiscard]] std::uint64_t bytes(const sim::Extent& extent) const { return bytesOf(*format, levels(extent)); }
    /// Describes the image's memory as a buffer of texels. Each component is a scalar; a packed texel is one integer.
    [[nodiscard]] sim::Block block(const std::string& name) const;

    /// Returns a generated image's initial extent. If `isShort`, the last workgroups reach past the image.
    [[nodiscard]] sim::Extent firstExtent(const Groups& groups, const Groups& workgroup, bool isShort,
                                          std::size_t mostBytes) const;
    [[nodiscard]] sim::Extent extentOfBuffer(std::size_t bytes) const {
        return {static_cast<std::uint32_t>(std::max<std::size_t>(bytes / format->bytes, 1)), 1, 1};
    }
    /// Enlarges `extent` to cover `reach`, the extent that the shader accessed, as far as the image type allows.
    [[nodiscard]] sim::Extent grown(sim::Extent extent, const sim::Extent& reach) const;

    /// Writes generated texels to `bytes`. The data pattern `fill` runs through one workgroup-sized tile after another.
    void fill(Bytes& bytes, const Pattern& fill, Position at, std::size_t width, const Groups& workgroup) const;
};

/// Returns an image in the format that the shader declares or, if it declares none, with 32- or 64-bit components.
Image imageOf(const sim::ImageType& type);

} // namespace tools::verifier
