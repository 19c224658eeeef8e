#pragma once

#include "simulator/images/image.hpp"
#include "verifier/job.hpp"

/// An image or a texel buffer is a resource like any other, whose bytes are texels.
namespace tools::verifier {

/// Along each axis.
inline constexpr std::uint32_t maxImageLength = 16384;

/// What the shader and the job say of one. Unless the job gives its extent, each input has its own.
struct Picture {
    sim::ImageType type;
    const sim::Format* format = nullptr;
    std::optional<sim::Extent> givenExtent{};
    std::optional<std::uint32_t> givenLevels{};
    std::array<sim::Swizzle, 4> swizzle{};

    /// A made-up image that is sampled has all its levels.
    [[nodiscard]] std::vector<sim::ImageLevel> levels(const sim::Extent& extent) const;
    [[nodiscard]] std::uint64_t bytes(const sim::Extent& extent) const { return bytesOf(*format, levels(extent)); }
    /// The texels as an array. Each component is a scalar, but a packed texel is one integer.
    [[nodiscard]] sim::Block block(const std::string& name) const;
    /// "green of texel (3, 1)"
    [[nodiscard]] std::string describe(std::uint64_t offset, const sim::Extent& extent) const;

    /// The extent to make up for a dispatch. If `endsEarly`, its last workgroups reach past it.
    [[nodiscard]] sim::Extent firstExtent(const Groups& groups, const Groups& workgroup, bool endsEarly,
                                          std::size_t mostBytes) const;
    /// Of a texel buffer with so many bytes.
    [[nodiscard]] sim::Extent extentOfBuffer(std::size_t bytes) const {
        return {static_cast<std::uint32_t>(std::max<std::size_t>(bytes / format->bytes, 1)), 1, 1};
    }
    /// An extent that also holds `reach`, as far as the shape allows.
    [[nodiscard]] sim::Extent grown(sim::Extent extent, const sim::Extent& reach) const;

    /// Each texel's slot is like `first`, whose noise tells one resource from another.
    void fill(Bytes& bytes, const Fill& fill, const Slot& first) const;
};

/// In the format that the shader declares, or else in one that rounds nothing.
Picture pictureOf(const sim::ImageType& type);

} // namespace tools::verifier
