#include "addressing.hpp"

#include "texels.hpp"

namespace vksg::sim::images {

Levels::Levels(const ImageView& view, std::span<const std::uint32_t> indices)
    : count(indices.size()), texelBytes(view.format == nullptr ? 0 : view.format->bytes) {
    const auto fill = [&](std::size_t first, std::size_t length) {
        const ImageLevel level = indices[first] < view.levels.size() ? view.levels[indices[first]] : ImageLevel{0, {}};
        std::fill_n(&offset[first], length, static_cast<std::uint32_t>(level.offset));
        for (std::size_t axis = 0; axis < 3; ++axis) std::fill_n(&extent[axis][first], length, level.extent[axis]);
    };
    std::uint32_t differences = 0;
    for (const std::uint32_t index : indices) differences |= index ^ indices[0];
    if (differences == 0) fill(0, count);
    else
        for (std::size_t i = 0; i < count; ++i) fill(i, 1);
}

VKSG_VECTORIZED void locate(const Levels& levels, const Words& x, const Words& y, const Words& z, Words& offsets) {
    const auto& [width, height, depth] = levels.extent;
    const std::uint32_t bytes = levels.texelBytes;
    for (std::size_t i = 0, count = levels.count; i < count; ++i) {
        std::uint32_t offset = levels.offset[i] + ((z[i] * height[i] + y[i]) * width[i] + x[i]) * bytes;
        offset |= x[i] < width[i] ? 0 : nowhere;
        offset |= y[i] < height[i] ? 0 : nowhere;
        offsets[i] = offset | (z[i] < depth[i] ? 0 : nowhere);
    }
}

void present(const ImageView& view, std::size_t count, Texels& texels) {
    const std::uint32_t one = oneOf(*view.format);
    for (std::size_t index = 0; index < 4; ++index) {
        if (view.format->components[index].bits == 0) std::fill_n(texels[index].begin(), count, index == 3 ? one : 0);
    }
    if (view.swizzle == std::array<Swizzle, 4>{}) return;
    const Texels stored = texels;
    for (std::size_t index = 0; index < 4; ++index) {
        const Swizzle source = view.swizzle[index];
        if (source >= Swizzle::eRed)
            texels[index] = stored.at(static_cast<std::size_t>(source) - static_cast<std::size_t>(Swizzle::eRed));
        else if (source != Swizzle::eIdentity) texels[index].fill(source == Swizzle::eOne ? one : 0);
    }
}

} // namespace vksg::sim::images
