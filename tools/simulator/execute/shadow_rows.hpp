#pragma once

#include "subgroup.hpp"

/// Operations on the shadow registers that hold each value's taint bits (tags) and rounding error. See trace.hpp.
namespace vksg::sim {

VKSG_INLINE void fillRow(Row& row, std::uint32_t word) {
    storeChunk(row.words(), splat(word));
    row.spread = Row::uniform;
}

/// Fills a register eight lanes at a time: lanes `i` to `i + 7` get `chunkAt(i)`, which may read that register.
VKSG_INLINE void setChunks(const Subgroup& group, Row& row, std::uint32_t spread, auto chunkAt) {
    // Lanes 0 to 7 are written last, since a register with one value for all lanes stores it only there.
    for (std::uint32_t i = group.lastChunk() & spread; i != 0; i -= chunkLanes) storeChunk(row.words() + i, chunkAt(i));
    storeChunk(row.words(), chunkAt(0));
    row.spread = spread;
}

VKSG_INLINE void copyWords(const Subgroup& group, Row& to, const Row& from) {
    setChunks(group, to, from.spread, [&](std::uint32_t i) VKSG_INLINED { return loadChunk(from.words() + i); });
}

/// Copies `lanes` from one register to another. Does nothing if both store the same single value for all lanes.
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

/// Returns the bitwise OR of the taint bits in `tags` over `lanes`.
VKSG_INLINE std::uint32_t tagsAmong(const Subgroup& group, const Row& tags, LaneMask lanes) {
    if (tags.spread == Row::uniform) return tags[0];
    Chunk all{};
    for (std::uint32_t i = 0; i < group.lanes(); i += chunkLanes) all |= isIn(lanes, i) ? tags.chunk(i) : Chunk{};
    return unionOf(all);
}

VKSG_INLINE void mergeTags(const Subgroup& group, Row& to, std::span<const Slot> operands, std::uint32_t kept,
                           std::uint32_t added) {
    std::uint32_t spread = Row::uniform;
    for (const Slot slot : operands) spread |= group.tags(slot).spread;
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

/// The scratch register that holds the taint bits of the address of the memory access being executed.
VKSG_INLINE Row& addressTags(const Subgroup& group) { return group.tags(group.scratch(0)); }

/// Taints a variable as depending on the order of atomics, in those `lanes` that are under a branch on an atomic.
VKSG_INLINE void addControlTags(const Subgroup& group, Slot variable, LaneMask lanes) {
    Row& tags = group.tags(variable);
    const LaneMask dependent = group.control.lanes & lanes;
    if (!dependent.any()) return;
    setChunks(group, tags, Row::varying, [&](std::uint32_t i) VKSG_INLINED {
        return tags.chunk(i) | (isIn(dependent, i) ? splat(tag::orderOfBranch) : Chunk{});
    });
}

} // namespace vksg::sim
