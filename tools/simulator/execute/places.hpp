#pragma once

#include "chunk.hpp"

namespace vksg::sim {

struct Memory;

/// The bytes that a variable, a descriptor or a range of addresses reaches.
struct Region {
    std::span<std::byte> bytes;
    Memory* memory = nullptr; ///< Null if nothing in the dispatch can write the bytes.
    std::uint64_t start = 0;  ///< The offset of the bytes in that Memory.
    Sources sources = 0;
    const ImageView* image = nullptr; ///< The image, if the bytes are texels.
    const Sampler* sampler = nullptr;
};

/// The byte offsets at which some lanes access one region. All of them are within its bounds.
struct Places {
    const Region* region = nullptr;
    LaneMask lanes;
    std::uint64_t start = 0; ///< The offset in the region from which the other offsets count.
    /// No lane's offset lies outside `lowest` to `highest`, and the two are equal only if all offsets are.
    std::uint32_t lowest = 0;
    std::uint32_t highest = 0;
    /// Whether every lane of the register is active, and each lane's bytes begin where the previous lane's end.
    bool areConsecutive = false;
    bool isWholeRow = true; ///< Whether `lanes` are all the active ones, and the inactive ones have valid offsets too.
    LaneWords offsets;      ///< Each lane's offset. The array is not filled in if areOne() holds.

    [[nodiscard]] bool areOne() const { return lowest == highest; }
    /// A lane's offset from the start of the region.
    [[nodiscard]] std::uint64_t of(std::uint32_t lane) const { return start + (areOne() ? lowest : offsets[lane]); }

    /// Adds one lane and its offset.
    void add(std::uint32_t lane, std::uint32_t offset) {
        lowest = lanes.any() ? std::min(lowest, offset) : offset;
        highest = lanes.any() ? std::max(highest, offset) : offset;
        lanes |= LaneMask::only(lane);
        offsets[lane] = offset;
    }
};

} // namespace vksg::sim
