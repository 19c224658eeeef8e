#pragma once

#include "columns.hpp"
#include "image.hpp"

#include <optional>

/// Maps integer coordinates to offsets in a view's memory, and a format's components to a view's.
namespace vksg::sim::images {

/// The column, row, and depth or layer of each texel. A negative number wraps to a large one, and so lies outside.
using Positions = std::array<const std::uint32_t*, 3>;

/// The offset and extent of the mip level of each texel in a batch. A level that the view lacks has an extent of 0.
struct Levels {
    Levels(const ImageView& view, std::span<const std::uint32_t> indices);

    std::size_t count;
    std::uint32_t texelBytes;
    Words offset;
    std::array<Words, 3> extent;
};

/// Computes the byte offset of each position. A position outside its level gets the offset `nowhere`.
void locate(const Levels& levels, const Positions& positions, Words& offsets);

/// Which component of the format the view's swizzle puts in `component`. Empty if it puts a constant there.
std::optional<std::size_t> sourceOf(const ImageView& view, std::size_t component);

/// Supplies the components that the view's format lacks, and applies its swizzle.
void present(const ImageView& view, std::size_t count, Texels& texels);

} // namespace vksg::sim::images
