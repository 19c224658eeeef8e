#include "texel_marks.hpp"

#include "../floats.hpp"
#include "rounding.hpp"

namespace vksg::sim {
namespace {

using TexelBytes = std::array<std::byte, 16>;

std::uint64_t scalarOf(const Format& format, const std::byte* texel, std::size_t index) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, texel + index * format.scalarBytes(), format.scalarBytes());
    return bits;
}

std::size_t scalarOf(const Format& format, std::size_t component) {
    return format.components[component].firstBit / std::max(8 * format.scalarBytes(), 8U);
}

/// Such a format stores a component's very bits.
bool keepsBits(const Format& format) { return format.components[0].bits == 32 && !format.is64Bit; }

RoundingError errorBetween(std::uint64_t exact, std::uint64_t bits, unsigned width, bool isFloat) {
    if (exact == bits) return {.ofFloat = isFloat};
    if (isFloat) return {static_cast<float>(toReal(exact, width) - toReal(bits, width)), true};
    return {static_cast<float>(signExtend(exact - bits, width + (width < 64 ? 1 : 0)))};
}

} // namespace

std::array<Marks, 4> marksOfScalars(const Format& format, const std::array<Cell, 4>& components) {
    std::array<Marks, 4> scalars{};
    images::Texel values{};
    images::Texel beyondExact{};
    for (std::size_t index = 0; index < 4 && format.components[index].bits != 0; ++index) {
        Cell cell = components[index];
        Marks& marks = scalars[scalarOf(format, index)];
        if (cell.marks.undefined || keepsBits(format)) marks = cell.marks;
        marks.inherit(cell.marks);
        values[index] = static_cast<std::uint32_t>(cell.bits);
        // Twice the error also passes a tie that the exact value lies on.
        cell.marks.rounding.amount *= 2;
        beyondExact[index] = static_cast<std::uint32_t>(exactBits(cell, 32));
    }
    if (keepsBits(format) || values == beyondExact) return scalars;
    TexelBytes stored{};
    TexelBytes other{};
    images::encodeOne(format, values, stored.data());
    images::encodeOne(format, beyondExact, other.data());
    for (std::size_t index = 0; index < format.bytes / format.scalarBytes(); ++index) {
        scalars[index].rounding =
            errorBetween(scalarOf(format, other.data(), index), scalarOf(format, stored.data(), index),
                         8 * format.scalarBytes(), format.hasFloatScalars());
    }
    return scalars;
}

std::array<Marks, 4> marksOfComponents(const Format& format, const std::byte* texel,
                                       const std::array<Marks, 4>& scalars) {
    if (keepsBits(format)) return scalars;
    TexelBytes exact{};
    for (std::size_t index = 0; index < format.bytes / format.scalarBytes(); ++index) {
        const std::uint64_t bits =
            exactBits({scalarOf(format, texel, index), scalars[index]}, 8 * format.scalarBytes());
        std::memcpy(&exact[index * format.scalarBytes()], &bits, format.scalarBytes());
    }
    const images::Texel values = images::decodeOne(format, texel);
    const images::Texel exactValues = images::decodeOne(format, exact.data());
    std::array<Marks, 4> components{};
    for (std::size_t index = 0; index < 4 && format.components[index].bits != 0; ++index) {
        components[index] = scalars[scalarOf(format, index)];
        components[index].rounding = errorBetween(exactValues[index], values[index], 32, !format.isInteger());
    }
    return components;
}

} // namespace vksg::sim
