#pragma once

#include "columns.hpp"
#include "image.hpp"

#include <optional>

/// Converts texel coordinates to byte offsets in an image view, and applies the view's component swizzle.
namespace vksg::sim::images {

/// The x, y, and z or layer of each texel. A negative coordinate wraps to a large one, which is out of bounds.
using Positions = std::array<const std::uint32_t*, 3>;

/// For each texel of a batch, the offset and extent of its mip level. A level that the view lacks has an extent of 0.
struct Levels {
    Levels(const ImageView& view, std::span<const std::uint32_t> indices);

    std::size_t count;
    std::uint32_t texelBytes;
    Words offset;
    std::array<Words, 3> extent;
};

/// Computes the byte offset of each texel. A texel outside its mip level gets the sentinel offset `nowhere`.
void locate(const Levels& levels, const Positions& positions, Words& offsets);

/// Which component of the format the view's swizzle puts in `component`. Empty if it puts a constant there.
std::optional<std::size_t> sourceOf(const ImageView& view, std::size_t component);

/// Supplies the components that the view's format lacks, and applies its swizzle.
void applySwizzle(const ImageView& view, std::size_t count, Texels& texels);

} // namespace vksg::sim::images
