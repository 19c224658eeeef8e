#include "verifier/inputs/image.hpp"

#include "simulator/images/numbers.hpp"
#include "simulator/images/texels.hpp"

#include <fmt/format.h>

namespace tools::verifier {
namespace {

namespace images = sim::images;
using Numeric = sim::Format::Numeric;
using Kind = sim::Layout::Kind;

Kind kindOf(const sim::Format& format) {
    if (format.components[0].bits % 8 != 0) return Kind::eUnsigned;
    if (format.numeric == Numeric::eSfloat) return Kind::eFloat;
    return format.numeric == Numeric::eSint || format.numeric == Numeric::eSnorm ? Kind::eSigned : Kind::eUnsigned;
}

/// Generates one component of a texel, mapped into the format's range, since clamping would make most values equal.
std::uint32_t componentOf(const sim::Format& format, std::size_t index, const Pattern& fill, Position at) {
    const std::uint32_t bits = format.components.at(index).bits;
    if (format.isInteger()) {
        const std::uint64_t wide = fill.bitsAt(at, {ScalarType::Kind::eUnsigned, format.is64Bit ? 8U : 4U});
        const auto field =
            static_cast<std::uint32_t>(wide >> (format.is64Bit ? 32 * index : 0)) & images::lowBits(bits);
        return format.numeric == Numeric::eSint ? static_cast<std::uint32_t>(images::signExtended(field, bits)) : field;
    }
    const std::uint32_t bytes = bits == 32 ? 4 : 2;
    const auto value = static_cast<float>(floatValue(fill.bitsAt(at, {ScalarType::Kind::eFloat, bytes}), bytes));
    const bool isSigned = format.numeric == Numeric::eSfloat || format.numeric == Numeric::eSnorm;
    return images::asBits(isSigned ? value : std::abs(value));
}

} // namespace

std::vector<sim::ImageLevel> Image::levels(const sim::Extent& extent) const {
    const std::uint32_t count = std::min(givenLevels.value_or(type.isStorage ? 1 : UINT32_MAX), mostLevels(extent));
    return sim::layOutLevels(*format, extent, count, type.shape.isVolume());
}

sim::Block Image::block(const std::string& name) const {
    const sim::Layout scalar{kindOf(*format), format->scalarBytes(), 0, 0, {}};
    const std::uint64_t count = format->bytes / scalar.bytes;
    return {name, blockOfMany("texels", count == 1 ? scalar : arrayOf(scalar, count)).layout};
}

sim::Extent Image::firstExtent(const Groups& groups, const Groups& workgroup, bool isShort,
                               std::size_t mostBytes) const {
    const sim::ImageShape shape = type.shape;
    const std::uint32_t usual = shape.isCube ? 16 : std::array{256U, 64U, 8U}.at(shape.dimensions - 1);
    sim::Extent extent{1, 1, (shape.isCube ? 6U : 1U) * (shape.isArray ? 2U : 1U)};
    for (std::size_t axis = 0; axis < shape.dimensions; ++axis) {
        const auto covered = static_cast<std::uint32_t>(
            std::min<std::uint64_t>(std::uint64_t{groups.at(axis)} * workgroup.at(axis), maxImageLength));
        const bool isCut = isShort && workgroup.at(axis) > 1;
        extent.at(axis) = isCut ? covered - std::max(workgroup.at(axis) * 3 / 8, 1U) : std::max(usual, covered);
    }
    const std::span lengths = std::span{extent}.first(shape.dimensions);
    while (bytes(extent) > mostBytes && std::ranges::max(lengths) > 1) *std::ranges::max_element(lengths) /= 2;
    if (shape.isCube) extent[0] = extent[1] = std::min(extent[0], extent[1]);
    return extent;
}

sim::Extent Image::grown(sim::Extent extent, const sim::Extent& reach) const {
    const sim::ImageShape shape = type.shape;
    const auto roomFor = [](std::uint32_t length) { return std::bit_ceil(std::min(length, maxImageLength)); };
    for (std::size_t axis = 0; axis < shape.dimensions; ++axis)
        if (reach.at(axis) > extent.at(axis)) extent.at(axis) = std::max(extent.at(axis), roomFor(reach.at(axis)));
    const std::uint32_t faces = shape.isCube ? 6 : 1;
    if (shape.isArray && reach[2] > extent[2]) extent[2] = faces * roomFor((reach[2] - 1) / faces + 1);
    if (shape.isCube) extent[0] = extent[1] = std::max(extent[0], extent[1]);
    return extent;
}

void Image::fill(Bytes& bytes, const Pattern& fill, Position at, std::size_t width, const Groups& workgroup) const {
    const std::size_t columns = workgroup[1] > 1 ? workgroup[0] : width;
    const std::size_t rows = workgroup[1];
    const std::size_t tilesInRow = (width + columns - 1) / columns;
    const std::size_t total = bytes.size() / format->bytes;
    const std::uint64_t salt = at.noise;
    images::Texels texels{};
    images::Words offsets{};
    for (std::size_t start = 0; start < total; start += images::maxBatch) {
        const std::size_t count = std::min(images::maxBatch, total - start);
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t texel = start + i;
            const std::size_t x = texel % width;
            const std::size_t y = texel / width;
            offsets.at(i) = static_cast<std::uint32_t>(texel * format->bytes);
            at.index = ((y / rows * tilesInRow + x / columns) * rows + y % rows) * columns + x % columns;
            for (std::size_t index = 0; index < 4 && format->components.at(index).bits != 0; ++index) {
                at.noise = scramble(salt + 4 * texel + (format->is64Bit ? 0 : index));
                texels.at(index).at(i) = componentOf(*format, index, fill, at);
            }
        }
        images::encode(*format, texels, {offsets.data(), count}, bytes.data());
    }
}

Image imageOf(const sim::ImageType& type) {
    if (type.format != nullptr) return {type, type.format};
    if (type.numeric == Numeric::eSfloat) return {type, sim::findFormat("rgba32f")};
    return {type, sim::findFormat(fmt::format("{}{}", type.is64Bit ? "r64" : "rgba32",
                                              type.numeric == Numeric::eUint ? "ui" : "i"))};
}

} // namespace tools::verifier
