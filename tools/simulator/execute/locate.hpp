#pragma once

#include "events.hpp"

/// Computes the addresses of a memory access for all lanes at once. If an index is undefined or out of bounds, this
/// fast path fails and LaneAddresses handles each lane separately. Inactive lanes get an active lane's address.
namespace vksg::sim {

/// Adds `stride` times each lane's index to that lane's offset in `places`. Returns the greatest index.
VKSG_INLINE std::uint32_t addIndices(const Subgroup& group, const Row& indices, std::uint32_t stride, Places& places) {
    const bool isFirst = places.areOne();
    const Chunk shared = splat(places.lowest);
    const bool isFull = group.isFull();
    const Chunk substitute = splat(isFull ? 0 : indices[group.active().first()]);
    const LaneMask active = group.active();
    const std::uint32_t lanes = group.lanes();
    Chunk lowest = ~Chunk{};
    Chunk highest{};
    for (std::uint32_t i = 0; i < lanes; i += chunkLanes) {
        Chunk index = loadChunk(indices.words() + i);
        if (!isFull) index = isIn(active, i) ? index : substitute;
        storeChunk(&places.offsets[i], index * splat(stride) + (isFirst ? shared : loadChunk(&places.offsets[i])));
        lowest = index < lowest ? index : lowest;
        highest = index > highest ? index : highest;
    }
    const std::uint32_t greatest = greatestOf(highest);
    places.lowest += leastOf(lowest) * stride;
    places.highest += greatest * stride;
    return greatest;
}

/// Adds an access's array indices to the offsets in `places`. Returns false if one is undefined or out of bounds.
VKSG_INLINE bool addSubscripts(const Subgroup& group, const Op& op, const Access& access, std::uint64_t size,
                               Places& places) {
    const Slot* operand = op.in.data() + access.firstSubscript();
    for (const Subscript& subscript : access.subscripts) {
        const Row& indices = group[*operand++];
        if ((indices.undefined & group.active()).any()) return false;
        std::uint32_t greatest = indices[0];
        if (indices.spread == Row::uniform) places.start += std::uint64_t{greatest} * subscript.stride;
        else greatest = addIndices(group, indices, subscript.stride, places);
        if (greatest > subscript.greatestSafe) return false;
    }
    places.lanes = group.active();
    return places.start + places.highest + std::uint64_t{access.count} * access.bytes <= size;
}

/// Sets each lane's address from a pointer or descriptor index. Returns false if lanes must be checked one by one.
VKSG_INLINE bool locateBase(const Subgroup& group, const Op& op, const Access& access, Places& places) {
    const Row& base = group[op.in[0]];
    if (group.hasUndefined(op.in[0])) return false;
    const bool isDescriptor = access.base == Access::Base::eDescriptor;
    const std::uint64_t first = group.bits(op.in[0], group.active().first(), isDescriptor ? 32 : 64);
    const auto [region, start] = regionOf(group, access, first);
    if (region == nullptr || start > region->bytes.size()) return false;
    places.region = region;
    if (base.spread == Row::uniform) {
        places.start = start;
        return true;
    }
    // The loop turns each lane's 64-bit pointer or descriptor index into an offset in the first active lane's memory.
    const Chunk originLow = splat(static_cast<std::uint32_t>(first - start));
    const Chunk originHigh = splat(static_cast<std::uint32_t>((first - start) >> 32));
    const Chunk substitute = splat(static_cast<std::uint32_t>(start));
    Chunk lowest = ~Chunk{};
    Chunk highest{};
    for (std::uint32_t i = 0; i < group.lanes(); i += chunkLanes) {
        const Chunk low = loadChunk(base.words() + i);
        Chunk offset = low - originLow;
        if (!isDescriptor)
            offset = loadChunk(base.words() + group.lanes() + i) == (low < originLow ? originHigh + 1 : originHigh)
                         ? offset
                         : ~Chunk{};
        offset = isIn(group.active(), i) ? offset : substitute;
        storeChunk(&places.offsets[i], offset);
        lowest = offset < lowest ? offset : lowest;
        highest = offset > highest ? offset : highest;
    }
    places.lowest = leastOf(lowest);
    places.highest = greatestOf(highest);
    // Offsets are limited to 31 bits, so that adding the offsets of array indices cannot overflow 32 bits.
    return places.highest <= (isDescriptor ? 0 : ones(31));
}

VKSG_INLINE bool locate(const Subgroup& group, const Op& op, const Access& access, Places& places) {
    if (access.base == Access::Base::eVariable) places.region = &group.regions[access.variable];
    else if (!locateBase(group, op, access, places)) return false;
    places.start += access.offset;
    if (!addSubscripts(group, op, access, places.region->bytes.size(), places)) return false;
    const std::uint32_t step = access.count * access.bytes;
    if (group.isFull() && places.highest - places.lowest == (group.lanes() - 1) * step) {
        Chunk differs{};
        for (std::uint32_t i = 0; i < group.lanes(); i += chunkLanes)
            differs |= loadChunk(&places.offsets[i]) ^ (laneNumbers(i) * splat(step) + splat(places.lowest));
        places.areConsecutive = unionOf(differs) == 0;
    }
    return true;
}

/// The slow path that finds and checks each lane's address for one scalar of an access.
class LaneAddresses {
public:
    LaneAddresses(Subgroup& group, const Op& op, const Access& access, std::uint32_t scalar)
        : addresses_(group.lanes()) {
        group.active().forEach([&](std::uint32_t lane) {
            const LaneAddress& address = addresses_[lane] = onAddress(group, op, access, lane, scalar);
            if (address.region != nullptr) rest_ |= LaneMask::only(lane);
        });
    }

    [[nodiscard]] const LaneAddress& operator[](std::uint32_t lane) const { return addresses_[lane]; }
    /// Fills in `places` with the next set of lanes that access the same memory region. Returns false if none is left.
    bool next(Places& places) {
        if (!rest_.any()) return false;
        places.region = addresses_[rest_.first()].region;
        places.lanes = {};
        places.start = 0;
        places.areConsecutive = places.isWholeRow = false;
        rest_.forEach([&](std::uint32_t lane) {
            if (addresses_[lane].region == places.region) places.add(lane, addresses_[lane].offset);
        });
        rest_ &= ~places.lanes;
        return true;
    }
    /// Marks the result of a read as undefined in each lane whose address was out of bounds.
    void markUndefined(const Subgroup& group, Slot result) const {
        group.active().forEach([&](std::uint32_t lane) {
            if (addresses_[lane].undefined) group.setUndefined(result, lane, addresses_[lane].undefined);
        });
    }

private:
    std::vector<LaneAddress> addresses_;
    LaneMask rest_;
};

/// Calls `choose` with an unsigned integer of the size of the access's scalars, and returns the handler that it picks.
Handler forSizeOf(const Access& access, auto choose) {
    if (access.bytes <= 2) return access.bytes == 1 ? choose(std::uint8_t{}) : choose(std::uint16_t{});
    return access.bytes == 4 ? choose(std::uint32_t{}) : choose(std::uint64_t{});
}

} // namespace vksg::sim
