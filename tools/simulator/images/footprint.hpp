#pragma once

#include "addressing.hpp"
#include "sampling.hpp"

/// Which texels a lookup reads, and with what weights.
namespace vksg::sim::images {

using Floats = Column<float>;

/// Where lookups fall in an image, whatever the level. A cube's direction has become a face and a point on it.
struct Points {
    Points(const ImageView& view, const Lookups& lookups);

    std::array<Floats, 3> coordinates;
    Words layer; ///< The array layer. For a cube, it is six times the layer plus the face.
};

/// The two levels that each lookup lies between, and its filter.
struct LevelChoice {
    LevelChoice(const ImageView& view, const Sampler& sampler, const Lookups& lookups, const Points& points);

    Floats asked; ///< The level of detail before clamping. It is set for every lookup only if there are gradients.
    Words level;
    Floats weightOfNext;
    Words isLinear;
    bool needsNext = false;
};

/// One tap of a filter: for each lookup of a batch, a texel and its weight.
struct Tap {
    Words offsets; ///< The border is `nowhere`, and so is the texel that a cube lacks at each corner.
    Floats weights;
};

/// The texels of one level around each point. The taps count along x first, then y, then z.
struct Footprint {
    /// Unless `whole` is set, the footprint leaves out the taps that have no weight in any lookup.
    Footprint(const Levels& levels, const Sampler& sampler, const Lookups& lookups, const Points& points,
              const Words& isLinear, bool whole);

    std::size_t size = 0;
    std::array<Tap, 8> taps;
};

} // namespace vksg::sim::images
