#pragma once

#include "../execute/places.hpp"
#include "../execute/zeroed_array.hpp"
#include "timeline.hpp"

namespace vksg::sim {

class Races;

/// The accesses to one Memory that a later access could race with, kept for each granule. A granule has the size of the
/// smallest access.
///
/// Invariant: if no barrier orders a new access after an earlier one that conflicts with it, that is also true of one
/// of the accesses that the granule keeps. It keeps the last write that changed it, and the last write since then that
/// did not. Of the later reads, and of the later atomics, it keeps the latest and the one whose invocation is furthest
/// from that. Two are enough, since the next writer cannot be close to both.
///
/// Most reads never meet a write, so only the range of bytes that they cover is kept. If a write falls into that range
/// after all, the run starts again, and records each read of those instructions. Atomics are treated in the same way.
class History {
public:
    History(Timeline& timeline, Storage storage, std::uint32_t id, std::uint64_t bytes, unsigned granuleShift);
    History(const History&) = delete;
    History& operator=(const History&) = delete;

    /// Each lane reads `bytes` at its place. Any conflict with an earlier access goes to `races`.
    void onRead(const Subgroup& group, Races& races, const Access& access, const Places& places, std::uint32_t bytes);
    /// The fast path of onRead(), for a plain read that needs no record and is far from any write. Returns false, and
    /// does nothing, for any other read.
    bool tryFastRead(const Access& access, const Places& places) {
        if (access.site >= isListed_.size() || isListed_[access.site] == 0 || access.isFlagRead()) return false;
        const std::uint64_t start = places.region->start + places.start;
        const Range range{start + places.lowest, start + places.highest + std::uint64_t{access.count} * access.bytes};
        if (written_.overlaps(range)) return false;
        covers_[0].unrecorded.add(range);
        return true;
    }
    /// Each lane writes `bytes`, starting `skip` bytes past its place. `unchanged` is 1 where the value stays the same.
    void onWrite(const Subgroup& group, Races& races, const Access& access, const Places& places, std::uint32_t skip,
                 std::uint32_t bytes, const LaneWords& unchanged);
    /// Forgets which bytes have been covered, once no access so far can race any more.
    void forgetRanges();

    /// The last access to have written a byte, if any has. A byte between two that atomics wrote may count as theirs.
    [[nodiscard]] const Access* writerOf(std::uint64_t offset) const;

    /// Replaces the event in every Timestamp by its element of `events`, after the Timeline has been compacted.
    void renumber(const std::vector<Timestamp>& events, unsigned eventShift);

private:
    /// A range of bytes.
    struct Range {
        std::uint64_t begin = ~std::uint64_t{0};
        std::uint64_t end = 0;
        [[nodiscard]] bool overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
        void add(const Range& other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
    };
    /// The bytes that the accesses of one role have covered, with and without a record for each granule.
    struct Cover {
        Range recorded;
        Range unrecorded;
        std::vector<std::uint32_t> sites; ///< The Access::site of each access that was not recorded.
    };
    struct Pair {
        Timestamp latest = 0;
        Timestamp furthest = 0;
    };
    struct Record {
        Timestamp write = 0;
        Timestamp repeat = 0; ///< A later write that did not change the value.
        Pair reads;
        Pair atomics;
    };
    struct FastPath;
    /// The arguments of one call of onRead() or onWrite().
    struct Visit {
        const Subgroup* group;
        Races* races;
        const Access* access;
        const Places* places;
        std::uint32_t skip;
        std::uint32_t bytes;
        const LaneWords* unchanged; ///< All zeros for a read.
    };

    [[nodiscard]] bool needsRecord(const Visit& visit);
    template <bool writes>
    static void recordRow(History* history, const Visit* visit);
    template <bool writes>
    LaneMask recordConsecutive(const Visit& visit, const FastPath& fastPath, std::uint64_t granule, Timestamp first);
    template <bool writes>
    void recordEach(const Visit& visit, FastPath fastPath, LaneMask lanes, std::uint32_t byte, Timestamp first);
    void allocate(const Launch& launch, ZeroedArray<Timestamp>& plane);
    Timestamp* reads(const Launch& launch);
    void recordOnePlace(const Visit& visit, Timestamp first, std::uint32_t byte);
    bool recordSlowly(const Visit& visit, std::uint32_t lane, std::uint32_t byte, Timestamp mine);
    [[nodiscard]] bool racesWith(const Visit& visit, std::uint32_t lane, std::uint32_t byte, const Record& record,
                                 Timestamp mine, Timestamp other) const;
    void keep(Pair& pair, Timestamp mine, Clock lastBarrier) const;
    [[nodiscard]] bool mayHaveWrittenToo(const Record& record, const Visit& visit, std::uint32_t lane,
                                         Timestamp mine) const;
    void taintAsFound(const Visit& visit) const;
    [[nodiscard]] std::uint64_t granuleOf(const Visit& visit, std::uint32_t lane, std::uint32_t byte) const;
    [[nodiscard]] Record load(std::uint64_t granule, Timestamp relevant) const;
    void store(std::uint64_t granule, const Record& record);

    Timeline* timeline_;
    Storage storage_;
    std::uint32_t id_;
    unsigned shift_;
    std::uint64_t granules_;
    Range written_;
    const Access* lastAtomic_ = nullptr; ///< The last atomic that was not recorded.
    std::array<Cover, 3> covers_;        ///< By Access::Role.
    std::vector<std::uint8_t> isListed_; ///< For each Access::site, whether it is in a Cover's `sites`.
    std::array<void (*)(History*, const Visit*), 2> recordRow_; ///< The second function is for plain writes.
    /// `main_` has each granule's write, or else its latest atomic or read. `more_` has the rest of its Record.
    ZeroedArray<Timestamp> main_;
    std::array<ZeroedArray<Timestamp>, 5> more_;
};

} // namespace vksg::sim
