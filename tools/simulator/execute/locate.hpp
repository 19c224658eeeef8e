#pragma once

#include "../checks/bounds.hpp"
#include "run.hpp"

/// The quick way from the operands of an access to the places of a whole row. It gives up on anything unusual, and
/// checkAddress() then takes each lane by itself. Inactive lanes get the place of an active one.
namespace vksg::sim {

/// Adds `stride` times a row of indices to the offsets. Returns the greatest index.
VKSG_INLINE std::uint32_t addIndices(const Subgroup& group, const Row& indices, std::uint32_t stride, Places& places) {
    const bool isFirst = places.areOne();
    const bool isFull = group.isFull();
    const Chunk standIn = splat(isFull ? 0 : indices[group.active().first()]);
    const LaneMask active = group.active();
    const std::uint32_t lanes = group.lanes();
    Chunk greatest{};
    Chunk lowest = ~Chunk{};
    Chunk highest{};
    for (std::uint32_t i = 0; i < lanes; i += chunkLanes) {
        Chunk index = loadChunk(indices.words() + i);
        if (!isFull) index = isIn(active, i) ? index : standIn;
        const Chunk offset = index * stride + (isFirst ? splat(places.lowest) : loadChunk(&places.offsets[i]));
        storeChunk(&places.offsets[i], offset);
        greatest = index > greatest ? index : greatest;
        lowest = offset < lowest ? offset : lowest;
        highest = offset > highest ? offset : highest;
    }
    places.lowest = ~greatestOf(~lowest);
    places.highest = greatestOf(highest);
    return greatestOf(greatest);
}

/// Takes the subscripts, once `places.start` is set. Returns whether all lanes are plainly within `size`.
VKSG_INLINE bool addSubscripts(const Subgroup& group, const Op& op, const Access& access, std::uint64_t size,
                               Places& places) {
    const Slot* operand = op.in.data() + access.firstSubscript();
    for (const Subscript& subscript : access.subscripts) {
        const Row& indices = group[*operand++];
        if ((indices.marked & group.active()).any()) return false;
        std::uint32_t greatest = indices[0];
        if (indices.spread == Row::uniform) places.start += std::uint64_t{greatest} * subscript.stride;
        else greatest = addIndices(group, indices, subscript.stride, places);
        if (greatest > subscript.greatestSafe) return false;
    }
    places.lanes = group.active();
    return places.start + places.highest + std::uint64_t{access.count} * access.bytes <= size;
}

/// Sets the region and the start from a base that is an operand.
bool locateBase(const Subgroup& group, const Op& op, const Access& access, Places& places);

VKSG_INLINE bool locate(const Subgroup& group, const Op& op, const Access& access, Places& places) {
    if (access.base == Access::Base::eVariable) places.region = &group.run->memory->region(access.variable);
    else if (!locateBase(group, op, access, places)) return false;
    places.start += access.offset;
    if (!addSubscripts(group, op, access, places.region->bytes.size(), places)) return false;
    const std::uint32_t step = access.count * access.bytes;
    if (group.isFull() && places.highest - places.lowest == (group.lanes() - 1) * step) {
        Chunk differs{};
        for (std::uint32_t i = 0; i < group.lanes(); i += chunkLanes)
            differs |= loadChunk(&places.offsets[i]) ^ (laneNumbers(i) * step + places.lowest);
        places.areConsecutive = unionOf(differs) == 0;
    }
    return true;
}

/// The exact way, for one scalar of an access.
class LaneAddresses {
public:
    LaneAddresses(Subgroup& group, const Op& op, const Access& access, std::uint32_t scalar);

    [[nodiscard]] const LaneAddress& operator[](std::uint32_t lane) const { return addresses_[lane]; }
    /// Takes the places in the next region that some lanes are inside of. Returns false when there is none.
    bool next(Places& places);

private:
    std::vector<LaneAddress> addresses_;
    LaneMask rest_;
};

} // namespace vksg::sim
