#pragma once

#include "columns.hpp"
#include "image.hpp"

#include <optional>

/// From whole coordinates to offsets in a view's memory, and from a format's components to a view's.
namespace vksg::sim::images {

/// Column, row, and depth or layer. A negative number is a large one, and so lies outside.
using Positions = std::array<const std::uint32_t*, 3>;

/// The level that each texel of a batch is in. One that the view lacks has no texels.
struct Levels {
    Levels(const ImageView& view, std::span<const std::uint32_t> indices);

    std::size_t count;
    std::uint32_t texelBytes;
    Words offset;
    std::array<Words, 3> extent;
};

/// A position outside its level is `nowhere`.
void locate(const Levels& levels, const Positions& positions, Words& offsets);

/// The component of the format that one of the view shows. Empty if that is a constant.
std::optional<std::size_t> sourceOf(const ImageView& view, std::size_t component);

/// Supplies the components that the view's format lacks, and applies its swizzle.
void present(const ImageView& view, std::size_t count, Texels& texels);

} // namespace vksg::sim::images
