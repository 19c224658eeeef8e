#pragma once

#include "../execute/places.hpp"
#include "../execute/zeroed_array.hpp"
#include "timeline.hpp"

namespace vksg::sim {

class Races;

/// The race detector's record of earlier accesses to one Memory. The record is kept for each granule, which is a unit
/// of memory with the size of the smallest access.
///
/// Invariant: if a new access races with any earlier one, it also races with one that the granule keeps. A granule
/// keeps the last write that changed it, and the last write since then that did not. Of the later reads, and of the
/// later atomics, it keeps two: the latest, and the one whose invocation is furthest from the latest's (another
/// workgroup is further than another subgroup). Two are enough, since the next writer cannot be close to both.
///
/// Most reads never conflict with a write, so at first only the range of bytes that was read is kept. If a write falls
/// into that range, the run restarts and records each read of those instructions. The same goes for atomics.
class History {
public:
    History(Timeline& timeline, Storage storage, std::uint32_t id, std::uint64_t bytes, unsigned granuleShift);
    History(const History&) = delete;
    History& operator=(const History&) = delete;

    /// Records that each lane reads `bytes` bytes at its offset in `places`, and reports any conflict to `races`.
    void onRead(const Subgroup& group, Races& races, const Access& access, const Places& places, std::uint32_t bytes);
    /// The race check's fast path for a read outside the range of bytes written so far: it only widens the range of
    /// bytes read. Returns false if the read needs more checking, and the caller must then use onRead().
    bool tryFastRead(const Access& access, const Places& places) {
        if (access.site >= isListed_.size() || isListed_[access.site] == 0 || access.isFlagRead()) return false;
        const std::uint64_t start = places.region->start + places.start;
        const Range range{start + places.lowest, start + places.highest + std::uint64_t{access.count} * access.bytes};
        if (written_.overlaps(range)) return false;
        accessed_[0].unrecorded.add(range);
        return true;
    }
    /// Records a write at `skip` bytes past each lane's offset. `unchanged` is 1 for lanes that rewrote the old value.
    void onWrite(const Subgroup& group, Races& races, const Access& access, const Places& places, std::uint32_t skip,
                 std::uint32_t bytes, const LaneWords& unchanged);
    /// Forgets which byte ranges have been read and written. Call it when no earlier access can race any more.
    void forgetRanges();

    /// Returns the instruction that last wrote a byte, or null. It may name an atomic that wrote only nearby bytes.
    [[nodiscard]] const Access* writerOf(std::uint64_t offset) const;

    /// Updates the stored Timestamps after access events were renumbered: event number `i` becomes `events[i]`.
    void renumber(const std::vector<Timestamp>& events, unsigned eventShift);

private:
    struct Range {
        std::uint64_t begin = ~std::uint64_t{0};
        std::uint64_t end = 0;
        [[nodiscard]] bool overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
        void add(const Range& other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
    };
    /// The bytes touched by reads, atomics or writes. For `unrecorded` bytes, the accessing invocations are not stored.
    struct AccessedRanges {
        Range recorded;
        Range unrecorded;
        std::vector<std::uint32_t> sites; ///< The instructions (by Access::site) that touched `unrecorded`.
    };
    struct Pair {
        Timestamp latest = 0;
        Timestamp furthest = 0;
    };
    struct Record {
        Timestamp write = 0;
        Timestamp repeat = 0; ///< The latest write that stored the value that the location already held.
        Pair reads;
        Pair atomics;
    };
    struct NewAccess;

    void allocate(const Launch& launch, ZeroedArray<Timestamp>& plane);
    Timestamp* reads(const Launch& launch);
    void keep(Pair& pair, Timestamp mine, Clock lastBarrier) const;
    [[nodiscard]] Record load(std::uint64_t granule, Timestamp relevant) const;
    void store(std::uint64_t granule, const Record& record);

    Timeline* timeline_;
    Storage storage_;
    std::uint32_t id_;
    unsigned shift_;
    std::uint64_t granules_;
    Range written_;
    const Access* lastAtomic_ = nullptr;     ///< The last atomic whose writes were not recorded address by address.
    std::array<AccessedRanges, 3> accessed_; ///< The byte ranges touched so far by reads, atomics and writes.
    std::vector<std::uint8_t> isListed_; ///< For each access instruction, whether it is in an AccessedRanges::sites.
    std::array<void (*)(const NewAccess*), 2> recordRow_; ///< Functions that record [0] a read or atomic, [1] a write.
    /// For each memory location, `main_` holds the last write or, if there was none, the last access. `more_` holds the
    /// last write that left the value unchanged, and two reads and two atomics that a later access may race with.
    ZeroedArray<Timestamp> main_;
    std::array<ZeroedArray<Timestamp>, 5> more_;
};

} // namespace vksg::sim
