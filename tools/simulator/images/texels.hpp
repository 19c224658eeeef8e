#pragma once

#include "columns.hpp"
#include "format.hpp"

#include <span>

/// Converts texels between their format in memory and 32-bit components: integers for an integer format, otherwise
/// floats. The format must be neither compressed nor planar. Offsets are in bytes, and must be within the memory.
namespace vksg::sim::images {

/// Loads the texels at `offsets`, and fills the components that the format has. The offset UINT32_MAX gives zeros.
void decode(const Format& format, const std::byte* memory, std::span<const std::uint32_t> offsets, Texels& texels);

/// Stores texels in order, rounded to the format, and skips any whose offset is UINT32_MAX. If `unchanged` is given, it
/// gets 1 for each texel whose store left memory as it was, and otherwise 0.
void encode(const Format& format, const Texels& texels, std::span<const std::uint32_t> offsets, std::byte* memory,
            std::uint32_t* unchanged = nullptr);

/// The value 1 as a component of this format: an integer, or the bits of a float.
inline std::uint32_t oneOf(const Format& format) { return format.isInteger() ? 1 : asBits(1); }

using Texel = std::array<std::uint32_t, 4>;

/// Decodes a single texel. The components that the format lacks are 0.
Texel decodeOne(const Format& format, const std::byte* memory);
void encodeOne(const Format& format, const Texel& texel, std::byte* memory);

} // namespace vksg::sim::images
