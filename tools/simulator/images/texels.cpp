#include "texels.hpp"

#include "numbers.hpp"

#include <cstring>

namespace vksg::sim::images {
namespace {

static_assert(std::endian::native == std::endian::little);

using Numeric = Format::Numeric;

/// The undecoded bytes of each texel, as up to four 32-bit words. No component straddles two words.
using RawTexels = std::array<Words, 4>;

/// Calls `work` with the texel size as a compile-time constant, so that a texel's copy compiles to a move or two.
void withSize(std::uint32_t bytes, auto work) {
    [&]<std::size_t... sizes>(std::index_sequence<sizes...>) {
        ((bytes == sizes ? work(std::integral_constant<std::size_t, sizes>{}) : void()), ...);
    }(std::index_sequence<1, 2, 3, 4, 6, 8, 12, 16>{});
}

void load(std::uint32_t bytes, const std::byte* memory, std::span<const std::uint32_t> offsets, RawTexels& raw) {
    static constexpr std::array<std::byte, 16> zeros{};
    withSize(bytes, [&](auto size) {
        for (std::size_t i = 0; i < offsets.size(); ++i) {
            const std::byte* texel = offsets[i] == nowhere ? zeros.data() : memory + offsets[i];
            for (std::size_t first = 0; first < size; first += 4) {
                std::uint32_t word = 0;
                std::memcpy(&word, texel + first, std::min<std::size_t>(size - first, 4));
                raw[first / 4][i] = word;
            }
        }
    });
}

void store(std::uint32_t bytes, const RawTexels& raw, std::span<const std::uint32_t> offsets, std::byte* memory,
           std::uint32_t* unchanged) {
    withSize(bytes, [&](auto size) {
        for (std::size_t i = 0; i < offsets.size(); ++i) {
            if (offsets[i] == nowhere) continue;
            std::byte* texel = memory + offsets[i];
            std::uint32_t changes = 0;
            for (std::size_t first = 0; first < size; first += 4) {
                const std::size_t length = std::min<std::size_t>(size - first, 4);
                std::uint32_t old = 0;
                std::memcpy(&old, texel + first, length);
                changes |= old ^ raw[first / 4][i];
                std::memcpy(texel + first, &raw[first / 4][i], length);
            }
            unchanged[i] = changes == 0 ? 1 : 0;
        }
    });
}

const std::array<std::uint32_t, 256> linearOfSrgb = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::size_t i = 0; i < table.size(); ++i) table.at(i) = asBits(fromSrgb(static_cast<float>(i) / 255));
    return table;
}();

/// Alpha is linear even in an sRGB format.
Numeric numericOf(const Format& format, std::size_t component) {
    return format.numeric == Numeric::eSrgb && component == 3 ? Numeric::eUnorm : format.numeric;
}

void decodeComponent(Numeric numeric, Format::Component component, const Words& words, std::size_t count, Words& out) {
    const std::uint32_t bits = component.bits;
    const std::uint32_t mask = lowBits(bits);
    const auto each = [&, shift = component.firstBit % 32](auto convert) {
        for (std::size_t i = 0; i < count; ++i) out[i] = convert(words[i] >> shift & mask);
    };
    using Field = std::uint32_t;
    switch (numeric) {
    case Numeric::eUnorm:
        each([=](Field field) { return asBits(fromNormalized(static_cast<std::int32_t>(field), mask)); });
        break;
    case Numeric::eSnorm:
        each([=](Field field) { return asBits(fromNormalized(signExtended(field, bits), mask / 2)); });
        break;
    case Numeric::eSrgb: each([](Field field) { return linearOfSrgb[field]; }); break;
    case Numeric::eSint: each([=](Field field) { return static_cast<Field>(signExtended(field, bits)); }); break;
    case Numeric::eUfloat: each([=](Field field) { return fromSmallFloat(field, bits - 5); }); break;
    case Numeric::eSharedExponent:
        each([](Field field) { return asBits(static_cast<float>(field)); });
        for (std::size_t i = 0; i < count; ++i) out[i] = asBits(asFloat(out[i]) * sharedUnit(words[i] >> 27U));
        break;
    default:
        if (numeric == Numeric::eUint || bits == 32) each([](Field field) { return field; });
        else each([](Field field) { return fromSmallFloat(field & lowBits(15), 10) | field >> 15U << 31U; });
    }
}

/// Encodes one component of each texel into its bits of `words`. An integer that does not fit is clamped, as on GPUs.
void encodeComponent(Numeric numeric, Format::Component component, const Words& in, std::size_t count, Words& words) {
    const std::uint32_t bits = component.bits;
    const std::uint32_t mask = lowBits(bits);
    const auto each = [&, shift = component.firstBit % 32](auto convert) {
        for (std::size_t i = 0; i < count; ++i) words[i] |= (convert(in[i]) & mask) << shift;
    };
    using Value = std::uint32_t;
    switch (numeric) {
    case Numeric::eUnorm: each([=](Value value) { return toNormalized(asFloat(value), 0, mask); }); break;
    case Numeric::eSnorm: each([=](Value value) { return toNormalized(asFloat(value), -1, mask / 2); }); break;
    case Numeric::eSrgb: each([=](Value value) { return toNormalized(toSrgb(asFloat(value)), 0, mask); }); break;
    case Numeric::eUint: each([=](Value value) { return std::min(value, mask); }); break;
    case Numeric::eSint:
        each([highest = static_cast<std::int32_t>(mask / 2)](Value value) {
            return static_cast<Value>(std::clamp(static_cast<std::int32_t>(value), -highest - 1, highest));
        });
        break;
    case Numeric::eUfloat: each([=](Value value) { return toUnsignedFloat(value, bits - 5); }); break;
    default:
        if (bits == 32) each([](Value value) { return value; });
        else each([](Value value) { return toSmallFloat(value & lowBits(31), 10) | value >> 31U << 15U; });
    }
}

} // namespace

VKSG_VECTORIZED void decode(const Format& format, const std::byte* memory, std::span<const std::uint32_t> offsets,
                            Texels& texels) {
    RawTexels raw;
    load(format.bytes, memory, offsets, raw);
    for (std::size_t index = 0; index < 4; ++index) {
        const Format::Component component = format.components[index];
        if (component.bits == 0) continue;
        decodeComponent(numericOf(format, index), component, raw[component.firstBit / 32], offsets.size(),
                        texels[index]);
    }
}

VKSG_VECTORIZED void encode(const Format& format, const Texels& texels, std::span<const std::uint32_t> offsets,
                            std::byte* memory, std::uint32_t* unchanged) {
    const std::size_t count = offsets.size();
    RawTexels raw;
    for (std::size_t word = 0; 4 * word < format.bytes; ++word) std::fill_n(raw[word].begin(), count, 0);
    if (format.numeric == Numeric::eSharedExponent) {
        for (std::size_t i = 0; i < count; ++i)
            raw[0][i] = toSharedExponent({asFloat(texels[0][i]), asFloat(texels[1][i]), asFloat(texels[2][i])});
    } else {
        for (std::size_t index = 0; index < 4; ++index) {
            const Format::Component component = format.components[index];
            if (component.bits == 0) continue;
            encodeComponent(numericOf(format, index), component, texels[index], count, raw[component.firstBit / 32]);
        }
    }
    Words unwanted;
    store(format.bytes, raw, offsets, memory, unchanged != nullptr ? unchanged : unwanted.data());
}

Texel decodeOne(const Format& format, const std::byte* memory) {
    Texels texels;
    for (Words& component : texels) component[0] = 0;
    decode(format, memory, std::array{0U}, texels);
    return {texels[0][0], texels[1][0], texels[2][0], texels[3][0]};
}

void encodeOne(const Format& format, const Texel& texel, std::byte* memory) {
    Texels texels;
    for (std::size_t index = 0; index < 4; ++index) texels[index][0] = texel[index];
    encode(format, texels, std::array{0U}, memory);
}

} // namespace vksg::sim::images
