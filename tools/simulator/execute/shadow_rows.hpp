#pragma once

#include "subgroup.hpp"

/// Operations on the shadow registers of a traced run, which hold tags and rounding errors. See trace.hpp.
namespace vksg::sim {

VKSG_INLINE void fillRow(Row& row, std::uint32_t word) {
    storeChunk(row.words(), splat(word));
    row.spread = Row::uniform;
}

/// Sets each chunk of a row from the number of its first lane. The row may be among those that `chunkAt` reads.
VKSG_INLINE void setChunks(const Subgroup& group, Row& row, std::uint32_t spread, auto chunkAt) {
    // The first chunk comes last, since a uniform row has no other.
    for (std::uint32_t i = group.lastChunk() & spread; i != 0; i -= chunkLanes) storeChunk(row.words() + i, chunkAt(i));
    storeChunk(row.words(), chunkAt(0));
    row.spread = spread;
}

VKSG_INLINE void copyWords(const Subgroup& group, Row& to, const Row& from) {
    setChunks(group, to, from.spread, [&](std::uint32_t i) VKSG_INLINED { return loadChunk(from.words() + i); });
}

/// Copies some lanes of a row. Two equal uniform rows stay uniform.
VKSG_INLINE void blendWords(const Subgroup& group, Row& to, const Row& from, LaneMask lanes) {
    if ((to.spread | from.spread) == Row::uniform && to[0] == from[0]) return;
    setChunks(group, to, Row::varying,
              [&](std::uint32_t i) VKSG_INLINED { return isIn(lanes, i) ? from.chunk(i) : to.chunk(i); });
}

VKSG_INLINE bool isZero(const Row& row) { return (row.spread | *row.words()) == 0; }

VKSG_INLINE bool anyLane(const Subgroup& group, LaneMask lanes, std::uint32_t spread, auto test) {
    return spread == Row::uniform ? test(0)[0] != 0 : (lanes & lanesWhere(group.lanes(), test)).any();
}

VKSG_INLINE bool hasErrors(const Subgroup& group, Slot slot) {
    const Row& errors = group.errors(slot);
    return !isZero(errors) && anyLane(group, group.active(), errors.spread,
                                      [&](std::uint32_t i) VKSG_INLINED { return errors.chunk(i) << 1 != 0; });
}

/// The tags that any of some lanes has.
VKSG_INLINE std::uint32_t tagsAmong(const Subgroup& group, const Row& tags, LaneMask lanes) {
    if (tags.spread == Row::uniform) return tags[0];
    Chunk all{};
    for (std::uint32_t i = 0; i < group.lanes(); i += chunkLanes) all |= isIn(lanes, i) ? tags.chunk(i) : Chunk{};
    return unionOf(all);
}

VKSG_INLINE void mergeTags(const Subgroup& group, Row& to, std::span<const Slot> operands, std::uint32_t kept,
                           std::uint32_t added) {
    std::uint32_t spread = Row::uniform;
    std::uint32_t first = 0;
    for (const Slot slot : operands) {
        spread |= group.tags(slot).spread;
        first |= *group.tags(slot).words();
    }
    if (spread == Row::uniform) fillRow(to, (first & kept) | added);
    else
        setChunks(group, to, spread, [&](std::uint32_t i) VKSG_INLINED {
            Chunk all{};
            for (const Slot slot : operands) all |= group.tags(slot).chunk(i);
            return (all & splat(kept)) | splat(added);
        });
}

VKSG_INLINE void setUniformTrace(const Subgroup& group, Slot slot, const Trace& trace) {
    Row& errors = group.errors(slot);
    fillRow(group.tags(slot), trace.tags);
    fillRow(errors, std::bit_cast<std::uint32_t>(trace.error));
}

/// While an access runs, this row has the tags of its address.
VKSG_INLINE Row& addressTags(const Subgroup& group) { return group.tags(group.scratch(0)); }

/// Adds tag::orderOfBranch to a variable that some lanes have set, in those of them that are control dependent.
VKSG_INLINE void addControlTags(const Subgroup& group, Slot variable, LaneMask lanes) {
    Row& tags = group.tags(variable);
    const LaneMask dependent = group.control.lanes & lanes;
    if (!dependent.any()) return;
    setChunks(group, tags, Row::varying, [&](std::uint32_t i) VKSG_INLINED {
        return tags.chunk(i) | (isIn(dependent, i) ? splat(tag::orderOfBranch) : Chunk{});
    });
}

} // namespace vksg::sim
