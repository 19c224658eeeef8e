#include "footprint.hpp"

#include "cube.hpp"

#include <cmath>

namespace vksg::sim::images {
namespace {

using Address = Sampler::Address;
using Filter = Sampler::Filter;

constexpr float filterSteps = 1U << filterPrecisionBits;

std::int32_t asSigned(std::uint32_t word) { return static_cast<std::int32_t>(word); }
std::uint32_t wholeNumber(float value) { return static_cast<std::uint32_t>(static_cast<std::int32_t>(value)); }
float quantized(float value) { return std::floor(value * filterSteps + 0.5F) / filterSteps; }

Direction directionOf(const Lookups::Vector& vector, std::size_t i) {
    return {asFloat(orZeros(vector[0])[i]), asFloat(orZeros(vector[1])[i]), asFloat(orZeros(vector[2])[i])};
}

/// Computes the level of detail from two gradients: log2 of the longer one's length, in texels of the first mip level.
float lodOfGradients(const ImageView& view, const Lookups& lookups, const Points& points, std::size_t i) {
    float longest = 0;
    for (const Lookups::Vector& gradient : lookups.gradients) {
        Direction change = directionOf(gradient, i);
        if (lookups.shape.isCube) {
            const auto [across, down] = changeOnFace(points.layer[i] % 6, directionOf(lookups.coordinates, i), change);
            change = {across, down, 0};
        }
        for (std::size_t axis = 0; axis < 3; ++axis) change[axis] *= static_cast<float>(view.levels[0].extent[axis]);
        longest = std::max(longest, change[0] * change[0] + change[1] * change[1] + change[2] * change[2]);
    }
    return std::log2(longest) / 2;
}

/// For each sample point, the two neighbouring texels along one axis, and the weight for interpolating them.
struct Span {
    std::array<Words, 2> texel;
    Floats weightOfSecond;
    bool needsSecond = false;
};

/// Returns `index` modulo `length`, never negative. Float division vectorizes, and is exact enough below 2^23.
std::int32_t modulo(std::int32_t index, std::int32_t length) {
    const float quotient = std::floor(static_cast<float>(index) / static_cast<float>(length));
    return index - static_cast<std::int32_t>(quotient) * length;
}

/// Applies a sampler address mode (Vulkan's "Wrapping Operation"). An index left out of range means the border.
VKSG_VECTORIZED void wrap(Address mode, const Words& lengths, std::size_t count, Words& texels) {
    const auto each = [&](auto wrapped) {
        for (std::size_t i = 0; i < count; ++i)
            texels[i] = static_cast<std::uint32_t>(wrapped(asSigned(texels[i]), asSigned(lengths[i])));
    };
    const auto mirror = [](std::int32_t index) { return index >= 0 ? index : -1 - index; };
    using Int = std::int32_t;
    switch (mode) {
    case Address::eRepeat: each(modulo); break;
    case Address::eMirroredRepeat:
        each([=](Int index, Int length) { return length - 1 - mirror(modulo(index, 2 * length) - length); });
        break;
    case Address::eClampToEdge: each([](Int index, Int length) { return std::clamp(index, 0, length - 1); }); break;
    case Address::eMirrorClampToEdge:
        each([=](Int index, Int length) { return std::min(mirror(index), length - 1); });
        break;
    case Address::eClampToBorder: break;
    }
}

VKSG_VECTORIZED void findSpan(const Floats& coordinates, bool unnormalized, const std::uint32_t* offsets,
                              const Words& lengths, const Words& isLinear, std::size_t count, Span& span) {
    constexpr float farthest = 0x1p22F;
    std::uint32_t anyWeight = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const auto length = static_cast<float>(asSigned(lengths[i]));
        const float scaled = coordinates[i] * (unnormalized ? 1 : length) + static_cast<float>(asSigned(offsets[i]));
        const float inTexels = limited(scaled, -farthest, farthest);
        const float between = quantized(inTexels - 0.5F);
        const float nearest = std::floor(inTexels);
        const float position = isLinear[i] != 0 ? between : nearest;
        const float first = std::floor(position);
        span.texel[0][i] = wholeNumber(first);
        span.texel[1][i] = wholeNumber(first) + 1;
        span.weightOfSecond[i] = position - first;
        anyWeight |= asBits(position - first);
    }
    span.needsSecond = anyWeight != 0;
}

/// Computes texel offsets in a cube map, which ignores address modes. Nearest filtering clamps to the face, and linear
/// filtering continues onto the adjacent face. Beyond a corner there is no texel.
void locateOnCube(const Levels& levels, std::array<Words, 3> at, const Words& isLinear, Words& offsets) {
    for (std::size_t i = 0; i < levels.count; ++i) {
        const std::int32_t width = asSigned(levels.extent[0][i]);
        const std::int32_t reach = isLinear[i] != 0 ? 1 : 0;
        const auto near = [&](std::uint32_t index) { return std::clamp(asSigned(index), -reach, width - 1 + reach); };
        const auto isOutside = [&](std::int32_t index) { return index < 0 || index == width; };
        const std::uint32_t face = at[2][i] % 6;
        FaceTexel texel{face, near(at[0][i]), near(at[1][i])};
        if (isOutside(texel.x) != isOutside(texel.y)) texel = acrossEdge(texel, width);
        at[0][i] = static_cast<std::uint32_t>(texel.x);
        at[1][i] = static_cast<std::uint32_t>(texel.y);
        at[2][i] += texel.face - face;
    }
    locate(levels, {at[0].data(), at[1].data(), at[2].data()}, offsets);
}

/// A cube has no texel beyond a corner, so that texel's weight is split among the three that meet at the corner.
void shareCorners(std::span<Tap> taps, std::size_t count) {
    for (Tap& corner : taps) {
        for (std::size_t i = 0; i < count; ++i) {
            if (corner.offsets[i] != nowhere) continue;
            const float third = corner.weights[i] / 3;
            for (Tap& tap : taps) tap.weights[i] += third;
            corner.weights[i] = 0;
        }
    }
}

VKSG_VECTORIZED void weigh(std::span<const Span> spans, std::size_t corner, std::size_t count, Floats& weights) {
    std::fill_n(weights.begin(), count, 1.0F);
    for (const Span& span : spans) {
        const bool isSecond = (corner & 1U) != 0;
        for (std::size_t i = 0; i < count; ++i)
            weights[i] *= isSecond ? span.weightOfSecond[i] : 1 - span.weightOfSecond[i];
        corner >>= 1U;
    }
}

} // namespace

Points::Points(const ImageView& view, const Lookups& lookups) {
    const std::size_t count = lookups.count;
    const std::uint32_t faces = lookups.shape.isCube ? 6 : 1;
    std::fill_n(layer.begin(), count, 0);
    if (lookups.layer != nullptr) {
        const std::uint32_t last = std::max(view.levels[0].extent[2] / faces, 1U) - 1;
        for (std::size_t i = 0; i < count; ++i)
            layer[i] = faces * wholeNumber(std::rint(limited(asFloat(lookups.layer[i]), 0, static_cast<float>(last))));
    }
    if (!lookups.shape.isCube) {
        for (std::size_t axis = 0; axis < lookups.shape.dimensions; ++axis)
            std::transform(lookups.coordinates[axis], lookups.coordinates[axis] + count, coordinates[axis].begin(),
                           asFloat);
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        const Direction direction = directionOf(lookups.coordinates, i);
        const std::uint32_t face = faceOf(direction);
        const auto [across, down] = pointOnFace(face, direction);
        coordinates[0][i] = limited(across, 0, 1);
        coordinates[1][i] = limited(down, 0, 1);
        layer[i] += face;
    }
}

/// Follows the specification's "LOD Operation" and "Image Level(s) Selection". Integer formats are never filtered.
LevelChoice::LevelChoice(const ImageView& view, const Sampler& sampler, const Lookups& lookups, const Points& points) {
    const auto blends = [&](Filter filter) { return filter == Filter::eLinear && !view.format->isInteger(); };
    const auto lastLevel = static_cast<float>(view.levels.size() - 1);
    const float bias = limited(sampler.lodBias, -maxLodBias, maxLodBias);
    const bool hasGradients = lookups.gradients[0][0] != nullptr;
    const std::uint32_t* lods = orZeros(lookups.lod);

    // Nearly always, the whole batch has one level of detail, and then the mip level is computed only once.
    std::uint32_t differences = hasGradients || lookups.minLod != nullptr ? 1 : 0;
    for (std::size_t i = 0; i < lookups.count; ++i) differences |= lods[i] ^ lods[0];
    const std::size_t alike = differences == 0 ? lookups.count : 1;

    for (std::size_t i = 0; i < lookups.count; i += alike) {
        asked[i] = (hasGradients ? lodOfGradients(view, lookups, points, i) : 0) + asFloat(lods[i]) + bias;
        const float least =
            std::max(sampler.minLod, lookups.minLod == nullptr ? sampler.minLod : asFloat(lookups.minLod[i]));
        const float lod = limited(asked[i], least, sampler.maxLod);
        const float exact = limited(lod, 0, lastLevel);
        const float chosen = blends(sampler.betweenLevels) ? quantized(exact) : std::ceil(exact + 0.5F) - 1;
        const float fraction = chosen - std::floor(chosen);
        std::fill_n(&level[i], alike, wholeNumber(chosen));
        std::fill_n(&weightOfNext[i], alike, fraction);
        std::fill_n(&isLinear[i], alike, blends(lod > 0 ? sampler.minify : sampler.magnify) ? 1 : 0);
        needsNext = needsNext || fraction != 0;
    }
}

Footprint::Footprint(const Levels& levels, const Sampler& sampler, const Lookups& lookups, const Points& points,
                     const Words& isLinear, bool whole) {
    const std::size_t count = lookups.count;
    const std::size_t dimensions = lookups.shape.dimensions;
    const bool isCube = lookups.shape.isCube;
    std::array<Span, 3> spans;
    std::size_t axesWithTwo = 0;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
        Span& span = spans[axis];
        findSpan(points.coordinates[axis], sampler.unnormalized, orZeros(lookups.offset[axis]), levels.extent[axis],
                 isLinear, count, span);
        const bool hasTwo = whole || span.needsSecond;
        if (hasTwo) axesWithTwo |= 1U << axis;
        if (isCube) continue;
        for (Words& texels : std::span{span.texel}.first(hasTwo ? 2 : 1))
            wrap(sampler.address[axis], levels.extent[axis], count, texels);
    }
    for (std::size_t corner = 0; corner <= axesWithTwo; ++corner) {
        if ((corner & ~axesWithTwo) != 0) continue;
        const Words& x = spans[0].texel[corner & 1U];
        const Words& y = dimensions > 1 ? spans[1].texel[corner >> 1U & 1U] : zeros;
        const Words& z = dimensions > 2 ? spans[2].texel[corner >> 2U] : points.layer;
        Tap& tap = taps[size++];
        if (isCube) locateOnCube(levels, {x, y, z}, isLinear, tap.offsets);
        else locate(levels, {x.data(), y.data(), z.data()}, tap.offsets);
        weigh(std::span{spans}.first(dimensions), corner, count, tap.weights);
    }
    if (isCube) shareCorners(std::span{taps}.first(size), count);
}

} // namespace vksg::sim::images
