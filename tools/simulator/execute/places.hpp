#pragma once

#include "chunk.hpp"

namespace vksg::sim {

struct Memory;

/// The bytes that the shader can access through one variable, descriptor or range of device addresses.
struct Region {
    std::span<std::byte> bytes;
    Memory* memory = nullptr; ///< What the checks record about these bytes. Null if they are read-only.
    std::uint64_t start = 0;  ///< Where these bytes start in `memory`, which overlapping bindings share.
    Sources sources = 0;
    const ImageView* image = nullptr; ///< The image, if the bytes are texels.
    const Sampler* sampler = nullptr;
};

/// The byte offsets at which a set of lanes access one variable or buffer. All offsets are in bounds.
struct Places {
    const Region* region = nullptr;
    LaneMask lanes;
    std::uint64_t start = 0; ///< A byte offset in `region` that is added to every lane's offset.
    /// Bounds on the lanes' offsets. `lowest` equals `highest` only if all lanes have the same offset.
    std::uint32_t lowest = 0;
    std::uint32_t highest = 0;
    /// Whether all lanes are active, and each lane's bytes begin where the previous lane's end.
    bool areConsecutive = false;
    bool isWholeRow = true; ///< Whether every active lane takes part, and inactive lanes have valid offsets too.
    LaneWords offsets;      ///< Each lane's offset. The array may be left unset if all lanes have the same one.

    [[nodiscard]] bool areOne() const { return lowest == highest; }
    /// The byte offset in `region` that a lane accesses.
    [[nodiscard]] std::uint64_t of(std::uint32_t lane) const { return start + (areOne() ? lowest : offsets[lane]); }

    void add(std::uint32_t lane, std::uint32_t offset) {
        lowest = lanes.any() ? std::min(lowest, offset) : offset;
        highest = lanes.any() ? std::max(highest, offset) : offset;
        lanes |= LaneMask::only(lane);
        offsets[lane] = offset;
    }
};

} // namespace vksg::sim
