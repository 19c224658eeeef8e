#pragma once

#include "columns.hpp"
#include "image.hpp"

#include <functional>

/// Sampling and gathering, from "Image Operations" in the specification. Any coordinates are safe, NaN included.
namespace vksg::sim::images {

/// Filters round positions between texels, and between levels, to this many fractional bits, as GPUs do.
inline constexpr std::uint32_t filterPrecisionBits = 8;
inline constexpr float maxLodBias = 16;

/// The operands of a batch of lookups. Each points at one value for every lookup, and null stands for zeros.
struct Lookups {
    using Operand = const std::uint32_t*;
    using Vector = std::array<Operand, 3>;

    std::size_t count = 0;
    ImageShape shape{};
    Vector coordinates{}; ///< Floats: one for each dimension, or a cube's direction.
    Operand layer = nullptr;
    Vector offset{}; ///< Signed integers, in texels.
    Operand lod = nullptr;
    std::array<Vector, 2> gradients{}; ///< If these are given, they decide the level, and `lod` is a bias.
    Operand minLod = nullptr;          ///< Null is no limit.
    Operand reference = nullptr;       ///< The reference for a depth comparison, or null for none.
};

/// An optional callback, which gets the offset of the texel that each lookup reads, once for each tap of the filter.
/// A texel that has no weight is not read, and neither is the border: those are `nowhere`.
using OnRead = std::function<void(std::span<const std::uint32_t> offsets)>;

// These functions need a view that has at least one level, in a format that is neither compressed nor planar.

void sample(const ImageView& view, const Sampler& sampler, const Lookups& lookups, const OnRead& onRead,
            Texels& results);

/// As textureQueryLod(): the level that sample() would read, and the one that the gradients ask for.
void queryLevel(const ImageView& view, const Sampler& sampler, const Lookups& lookups, Texels& results);

/// One component of the four texels that a linear filter would read from the first level.
void gather(const ImageView& view, const Sampler& sampler, const Lookups& lookups, std::uint32_t component,
            const OnRead& onRead, Texels& results);

} // namespace vksg::sim::images
