#include "addressing.hpp"

#include "texels.hpp"

namespace vksg::sim::images {

Levels::Levels(const ImageView& view, std::span<const std::uint32_t> indices)
    : count(indices.size()), texelBytes(view.format->bytes) {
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

VKSG_VECTORIZED void locate(const Levels& levels, const Positions& positions, Words& offsets) {
    const auto [x, y, z] = positions;
    const auto& [width, height, depth] = levels.extent;
    const std::uint32_t bytes = levels.texelBytes;
    for (std::size_t i = 0, count = levels.count; i < count; ++i) {
        std::uint32_t offset = levels.offset[i] + ((z[i] * height[i] + y[i]) * width[i] + x[i]) * bytes;
        offset |= x[i] < width[i] ? 0 : nowhere;
        offset |= y[i] < height[i] ? 0 : nowhere;
        offsets[i] = offset | (z[i] < depth[i] ? 0 : nowhere);
    }
}

std::optional<std::size_t> sourceOf(const ImageView& view, std::size_t component) {
    const Swizzle source = view.swizzle.at(component);
    if (source == Swizzle::eIdentity) return component;
    if (source < Swizzle::eRed) return std::nullopt;
    return (static_cast<std::size_t>(source) - static_cast<std::size_t>(Swizzle::eRed)) % 4;
}

void applySwizzle(const ImageView& view, std::size_t count, Texels& texels) {
    const std::uint32_t one = oneOf(*view.format);
    for (std::size_t index = 0; index < 4; ++index) {
        if (view.format->components[index].bits == 0) std::fill_n(texels[index].begin(), count, index == 3 ? one : 0);
    }
    if (view.swizzle == std::array<Swizzle, 4>{}) return;
    const Texels stored = texels;
    for (std::size_t index = 0; index < 4; ++index) {
        if (const std::optional<std::size_t> source = sourceOf(view, index)) texels[index] = stored[*source];
        else texels[index].fill(view.swizzle[index] == Swizzle::eOne ? one : 0);
    }
}

} // namespace vksg::sim::images
