#include "sampling.hpp"

#include "footprint.hpp"
#include "texels.hpp"

#include <limits>

namespace vksg::sim::images {
namespace {

using Reduction = Sampler::Reduction;

/// Evaluates a depth comparison. VkCompareOp's bits mean less, equal and greater. NaN passes only not-equal and always.
bool passes(Sampler::Compare compare, float reference, float depth) {
    unsigned relation = 5;
    if (reference < depth) relation = 1;
    if (reference == depth) relation = 2;
    if (reference > depth) relation = 4;
    return (static_cast<unsigned>(compare) & relation) == relation;
}

struct Reader {
    /// Decodes the texels at `offsets`, uses the border colour for missing ones, and applies any depth comparison.
    void read(const Words& offsets, Texels& texels) const {
        const std::span used{offsets.data(), lookups.count};
        if (onRead) onRead(used);
        decode(*view.format, view.memory.data(), used, texels);
        if (sampler.border != Sampler::Border::eTransparentBlack) paintBorder(used, texels);
        if (lookups.reference != nullptr) compareDepth(texels[0]);
    }

    void paintBorder(std::span<const std::uint32_t> offsets, Texels& texels) const {
        const std::uint32_t one = oneOf(*view.format);
        for (std::size_t index = sampler.border == Sampler::Border::eOpaqueWhite ? 0 : 3; index < 4; ++index) {
            for (std::size_t i = 0; i < offsets.size(); ++i)
                if (offsets[i] == nowhere) texels[index][i] = one;
        }
    }

    void compareDepth(Words& depths) const {
        const bool clamps = view.format->numeric == Format::Numeric::eUnorm;
        for (std::size_t i = 0; i < lookups.count; ++i) {
            const float reference = asFloat(lookups.reference[i]);
            const bool passed =
                passes(sampler.compare, clamps ? limited(reference, 0, 1) : reference, asFloat(depths[i]));
            depths[i] = asBits(passed ? 1.0F : 0.0F);
        }
    }

    const ImageView& view;
    const Sampler& sampler;
    const Lookups& lookups;
    const OnRead& onRead;
};

float startOf(Reduction reduction) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    if (reduction == Reduction::eWeightedAverage) return 0;
    return reduction == Reduction::eMin ? infinity : -infinity;
}

/// Adds weighted texels to `sums`, or takes their minimum or maximum. A texel of weight 0 has no effect, even if NaN.
void accumulate(Reduction reduction, const Floats& weights, const Words& values, std::size_t count, Words& sums) {
    const auto each = [&](auto combine) {
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t before = sums[i];
            const std::uint32_t after = asBits(combine(asFloat(before), asFloat(values[i]), weights[i]));
            sums[i] = weights[i] == 0 ? before : after;
        }
    };
    if (reduction == Reduction::eMin) each([](float sum, float value, float) { return value < sum ? value : sum; });
    else if (reduction == Reduction::eMax)
        each([](float sum, float value, float) { return value > sum ? value : sum; });
    else each([](float sum, float value, float weight) { return sum + value * weight; });
}

/// Reads the texels that the filter covers in one mip level, and adds them to `sums` with their weights.
VKSG_VECTORIZED void addLevel(const Reader& reader, Footprint& footprint, const Floats& levelWeights, Texels& sums) {
    const std::size_t count = reader.lookups.count;
    for (Tap& tap : std::span{footprint.taps}.first(footprint.size)) {
        for (std::size_t i = 0; i < count; ++i) {
            tap.weights[i] *= levelWeights[i];
            tap.offsets[i] |= tap.weights[i] == 0 ? nowhere : 0;
        }
        Texels texels;
        reader.read(tap.offsets, texels);
        for (std::size_t index = 0; index < 4; ++index)
            if (reader.view.format->components[index].bits != 0)
                accumulate(reader.sampler.reduction, tap.weights, texels[index], count, sums[index]);
    }
}

/// Fills in the texel that a gather lacks at a cube's corner: the mean of the other three, or for integers one of them.
void fillCorner(const Format& format, std::size_t corner, std::size_t i, Texels& results) {
    const auto other = [&](std::size_t step) { return results[(corner + step) % 4][i]; };
    results[corner][i] =
        format.isInteger() ? other(2) : asBits((asFloat(other(1)) + asFloat(other(2)) + asFloat(other(3))) / 3);
}

} // namespace

void sample(const ImageView& view, const Sampler& sampler, const Lookups& lookups, const OnRead& onRead,
            Texels& results) {
    const std::size_t count = lookups.count;
    const Reader reader{view, sampler, lookups, onRead};
    const Points points{view, lookups};
    LevelChoice choice{view, sampler, lookups, points};
    const auto footprint = [&] {
        return Footprint{{view, {choice.level.data(), count}}, sampler, lookups, points, choice.isLinear, false};
    };
    Footprint first = footprint();
    if (first.size == 1 && !choice.needsNext) {
        reader.read(first.taps[0].offsets, results);
    } else {
        for (Words& sums : results) std::fill_n(sums.begin(), count, asBits(startOf(sampler.reduction)));
        Floats weightOfFirst;
        for (std::size_t i = 0; i < count; ++i) weightOfFirst[i] = 1 - choice.weightOfNext[i];
        addLevel(reader, first, weightOfFirst, results);
    }
    if (choice.needsNext) {
        for (std::size_t i = 0; i < count; ++i) choice.level[i] += choice.weightOfNext[i] == 0 ? 0U : 1U;
        Footprint next = footprint();
        addLevel(reader, next, choice.weightOfNext, results);
    }
    applySwizzle(view, count, results);
}

void queryLevel(const ImageView& view, const Sampler& sampler, const Lookups& lookups, Texels& results) {
    const LevelChoice choice{view, sampler, lookups, {view, lookups}};
    results = {};
    for (std::size_t i = 0; i < lookups.count; ++i) {
        results[0][i] = asBits(static_cast<float>(choice.level[i]) + choice.weightOfNext[i]);
        results[1][i] = asBits(choice.asked[i]);
    }
}

void gather(const ImageView& view, const Sampler& sampler, const Lookups& lookups, std::uint32_t component,
            const OnRead& onRead, Texels& results) {
    constexpr std::array<std::size_t, 4> tapOfResult{2, 3, 1, 0};
    const std::size_t count = lookups.count;
    const Reader reader{view, sampler, lookups, onRead};
    Words isLinear;
    std::fill_n(isLinear.begin(), count, 1);
    const Footprint footprint{{view, {zeros.data(), count}}, sampler, lookups, {view, lookups}, isLinear, true};
    for (std::size_t index = 0; index < 4; ++index) {
        Texels texels;
        reader.read(footprint.taps[tapOfResult[index]].offsets, texels);
        applySwizzle(view, count, texels);
        std::copy_n(texels.at(component).begin(), count, results[index].begin());
    }
    if (!lookups.shape.isCube) return;
    for (std::size_t index = 0; index < 4; ++index) {
        for (std::size_t i = 0; i < count; ++i)
            if (footprint.taps[tapOfResult[index]].offsets[i] == nowhere) fillCorner(*view.format, index, i, results);
    }
}

} // namespace vksg::sim::images
