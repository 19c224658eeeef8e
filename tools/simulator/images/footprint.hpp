#pragma once

#include "addressing.hpp"
#include "sampling.hpp"

/// Computes which texels a texture lookup reads, and with what filter weights.
namespace vksg::sim::images {

using Floats = Column<float>;

/// The coordinates of a batch of texture lookups, for any mip level. A cube direction becomes a face and a 2D point.
struct Points {
    Points(const ImageView& view, const Lookups& lookups);

    std::array<Floats, 3> coordinates;
    Words layer; ///< The array layer. For a cube, it is six times the layer plus the face.
};

/// For each texture lookup, the two mip levels to blend, and whether the filter is linear.
struct LevelChoice {
    LevelChoice(const ImageView& view, const Sampler& sampler, const Lookups& lookups, const Points& points);

    Floats asked; ///< Each lookup's unclamped level of detail. If all are equal, the first may stand for all.
    Words level;
    Floats weightOfNext;
    Words isLinear;
    bool needsNext = false;
};

/// One tap of a filter: for each lookup of a batch, a texel and its weight.
struct Tap {
    Words offsets; ///< Each texel's byte offset, or UINT32_MAX for the border or a cube's missing corner texel.
    Floats weights;
};

/// The texels of one mip level that a filter reads for each lookup. The taps are ordered with x varying fastest.
struct Footprint {
    /// Unless `whole` is set, a filter tap is left out if its weight is 0 in every lookup of the batch.
    Footprint(const Levels& levels, const Sampler& sampler, const Lookups& lookups, const Points& points,
              const Words& isLinear, bool whole);

    std::size_t size = 0;
    std::array<Tap, 8> taps;
};

} // namespace vksg::sim::images
