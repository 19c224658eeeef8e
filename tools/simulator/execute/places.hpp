#pragma once

#include "chunk.hpp"

namespace vksg::sim {

struct Memory;

/// The bytes that a variable, a descriptor or a range of addresses reaches.
struct Region {
    std::span<std::byte> bytes;
    Memory* memory = nullptr; ///< Null if nothing in the dispatch can write them.
    std::uint64_t start = 0;  ///< Of the bytes in that memory.
    Sources sources = 0;
    const ImageView* image = nullptr; ///< If the bytes are texels.
    const Sampler* sampler = nullptr;
};

/// Where some lanes access one region. All of them are within it.
struct Places {
    const Region* region = nullptr;
    LaneMask lanes;
    std::uint64_t start = 0; ///< In the region. The offsets count from here.
    /// No offset lies outside these two, and they are equal only if all offsets are.
    std::uint32_t lowest = 0;
    std::uint32_t highest = 0;
    /// Every lane of a row takes part, and each begins where the one before it ends.
    bool areConsecutive = false;
    bool isWholeRow = true; ///< Whether `lanes` are all the active ones, and the inactive ones have valid offsets too.
    LaneWords offsets;      ///< Unless all lanes are at one place.

    [[nodiscard]] bool areOne() const { return lowest == highest; }
    /// In the region.
    [[nodiscard]] std::uint64_t of(std::uint32_t lane) const { return start + (areOne() ? lowest : offsets[lane]); }

    /// For filling one in lane by lane.
    void add(std::uint32_t lane, std::uint32_t offset) {
        lowest = lanes.any() ? std::min(lowest, offset) : offset;
        highest = lanes.any() ? std::max(highest, offset) : offset;
        lanes |= LaneMask::only(lane);
        offsets[lane] = offset;
    }
};

} // namespace vksg::sim
