#pragma once

#include "columns.hpp"

#include <cmath>

/// Conversions between floats and the number encodings of formats. The common ones avoid branches, to vectorize.
namespace vksg::sim::images {

constexpr std::uint32_t lowBits(std::uint32_t count) { return UINT32_MAX >> (32 - count); }

constexpr std::int32_t signExtended(std::uint32_t field, std::uint32_t bits) {
    return static_cast<std::int32_t>(field << (32 - bits)) >> (32 - bits);
}

/// Decodes a UNORM or SNORM field. `steps` is the field's value that stands for 1.
inline float fromNormalized(std::int32_t field, std::uint32_t steps) {
    return std::max(static_cast<float>(field) / static_cast<float>(steps), -1.0F);
}

/// Encodes a UNORM or SNORM field, after clamping to the range from `lowest` to 1. NaN gives 0.
inline std::uint32_t toNormalized(float value, float lowest, std::uint32_t steps) {
    const double scaled = static_cast<double>(limited(std::isnan(value) ? 0 : value, lowest, 1)) * steps;
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(scaled + std::copysign(0.5, scaled)));
}

inline float fromSrgb(float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

inline float toSrgb(float value) {
    return value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

// Floats of 16, 11 and 10 bits all have 5 bits of exponent. The conversions below ignore the sign.

inline constexpr std::uint32_t smallFloatBias = (127 - 15) << 23U;
inline constexpr std::uint32_t infinityBits = 0x7F800000;

inline std::uint32_t fromSmallFloat(std::uint32_t field, std::uint32_t mantissaBits) {
    const std::uint32_t exponent = field >> mantissaBits;
    const std::uint32_t aligned = field << (23 - mantissaBits);
    const std::uint32_t subnormal = asBits(asFloat(aligned + asBits(0x1p-14F)) - 0x1p-14F);
    const std::uint32_t normal = exponent == 31 ? aligned | infinityBits : aligned + smallFloatBias;
    return exponent == 0 ? subnormal : normal;
}

/// Rounds the bits of a positive 32-bit float to a small float. Ties go to even, and overflow gives infinity.
inline std::uint32_t toSmallFloat(std::uint32_t magnitude, std::uint32_t mantissaBits) {
    const std::uint32_t dropped = 23 - mantissaBits;
    const std::uint32_t infinity = 31U << mantissaBits;
    // Floats near `anchor` are as far apart as the small float's subnormals, so adding it rounds to one of those.
    const std::uint32_t anchor = asBits(0x1p-14F) + (dropped << 23U);
    const std::uint32_t subnormal = asBits(asFloat(magnitude) + asFloat(anchor)) - anchor;
    const std::uint32_t half = lowBits(dropped - 1) + (magnitude >> dropped & 1U);
    const std::uint32_t normal = std::min((magnitude - smallFloatBias + half) >> dropped, infinity);
    const std::uint32_t number = magnitude < asBits(0x1p-14F) ? subnormal : normal;
    return magnitude > infinityBits ? infinity | 1U << (mantissaBits - 1) : number;
}

/// Encodes an unsigned float of 11 or 10 bits. Negative numbers give 0, and finite ones stay finite.
inline std::uint32_t toUnsignedFloat(std::uint32_t bits, std::uint32_t mantissaBits) {
    const std::uint32_t magnitude = bits & lowBits(31);
    const std::uint32_t field = toSmallFloat(magnitude, mantissaBits);
    if (magnitude > infinityBits) return field;
    if (bits != magnitude) return 0;
    return magnitude == infinityBits ? field : std::min(field, (31U << mantissaBits) - 1);
}

/// Returns the value of one mantissa step in the format E5B9G9R9, for the given shared exponent.
inline float sharedUnit(std::uint32_t exponent) { return asFloat((exponent + 127 - 15 - 9) << 23U); }

inline std::uint32_t toSharedExponent(std::array<float, 3> colour) {
    for (float& value : colour) value = limited(value, 0, 511 * sharedUnit(31));
    const auto mantissa = [](float value, std::uint32_t exponent) {
        return static_cast<std::uint32_t>(std::lround(value / sharedUnit(exponent)));
    };
    std::uint32_t exponent = 0;
    while (std::ranges::max(colour) >= 511.5F * sharedUnit(exponent)) ++exponent;
    return exponent << 27U | mantissa(colour[2], exponent) << 18U | mantissa(colour[1], exponent) << 9U |
           mantissa(colour[0], exponent);
}

} // namespace vksg::sim::images
