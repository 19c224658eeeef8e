#pragma once

#include "columns.hpp"
#include "image.hpp"

#include <functional>

/// Sampling and gathering, from "Image Operations" in the specification. Any coordinates are safe, NaN included.
namespace vksg::sim::images {

/// The number of fractional bits to which filtering rounds a position between texels or mip levels, as GPUs do.
inline constexpr std::uint32_t filterPrecisionBits = 8;
inline constexpr float maxLodBias = 16;

/// The operands of a batch of texture lookups. Each points to an array with one value per lookup. Null means zeros.
struct Lookups {
    using Operand = const std::uint32_t*;
    using Vector = std::array<Operand, 3>;

    std::size_t count = 0;
    ImageShape shape{};
    Vector coordinates{}; ///< Float coordinates: one for each dimension, or a cube's direction.
    Operand layer = nullptr;
    Vector offset{}; ///< The texel offset along each axis, as signed integers.
    Operand lod = nullptr;
    std::array<Vector, 2> gradients{}; ///< If gradients are given, they select the mip level, and `lod` is a bias.
    Operand minLod = nullptr;          ///< The lower limit on the level of detail, or null for none.
    Operand reference = nullptr;       ///< The reference for a depth comparison, or null for none.
};

/// An optional callback that gets the byte offset of the texel that each lookup reads, once per filter tap. The offset
/// is UINT32_MAX for a texel that is not read, because it has weight 0 or is the border.
using OnRead = std::function<void(std::span<const std::uint32_t> offsets)>;

// Sampling and gathering need a view with at least one level, in a format that is neither compressed nor planar.

void sample(const ImageView& view, const Sampler& sampler, const Lookups& lookups, const OnRead& onRead,
            Texels& results);

/// Implements textureQueryLod(): gives the mip level that sample() would read, and the unclamped level of detail.
void queryLevel(const ImageView& view, const Sampler& sampler, const Lookups& lookups, Texels& results);

/// Implements textureGather(): one component of the four texels that a linear filter would read in the first level.
void gather(const ImageView& view, const Sampler& sampler, const Lookups& lookups, std::uint32_t component,
            const OnRead& onRead, Texels& results);

} // namespace vksg::sim::images
