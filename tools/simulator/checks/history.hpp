#pragma once

#include "../execute/places.hpp"
#include "../execute/zeroed_array.hpp"
#include "timeline.hpp"

namespace vksg::sim {

/// The accesses to one memory that a later one could race with. It is kept by granule, the size of the smallest access.
///
/// Invariant: if a new access is unordered with an earlier one that conflicts with it, it is unordered with one of the
/// stamps of that granule. These are the last write that changed it, the last write since then that did not, and, of
/// the reads since then and of the atomics, the latest and the one furthest from that. Two are enough: whoever writes
/// next is another invocation than one of them, and in another subgroup than one if they are in two.
///
/// Most reads never meet a write, and leave no stamp: only the range of bytes that they covered is kept. Should a write
/// fall into that range after all, their places in the code are called contended, and the run starts again with stamps
/// for those. The same holds for atomics.
class History {
public:
    History(Timeline& timeline, Storage storage, std::uint32_t id, std::uint64_t bytes, unsigned granuleShift);
    History(const History&) = delete;
    History& operator=(const History&) = delete;

    /// Each lane reads `bytes` at its place. Those that race, and must not use what they got, go to Races::tainted.
    void read(Subgroup& group, const Access& access, const Places& places, std::uint32_t bytes);
    /// The quick way for a plain read that has gone without stamps before, far from any write. Returns whether it was
    /// one.
    bool readsUnopposed(const Access& access, const Places& places) {
        if (access.site >= isListed_.size() || isListed_[access.site] == 0 || access.listens()) return false;
        const std::uint64_t start = places.region->start + places.start;
        const Range range{start + places.lowest, start + places.highest + std::uint64_t{access.count} * access.bytes};
        if (written_.overlaps(range)) return false;
        covers_[0].unstamped.add(range);
        return true;
    }
    /// For shared memory: nothing so far can race any more.
    void settle();
    /// Each lane writes `bytes`, `skip` bytes past its place. `unchanged` is 1 where the value stays.
    void write(Subgroup& group, const Access& access, const Places& places, std::uint32_t skip, std::uint32_t bytes,
               const LaneWords& unchanged);

    /// The last access to have written a byte, if any has. A byte between two that atomics wrote may count as theirs.
    [[nodiscard]] const Access* writerOf(std::uint64_t offset) const;

    /// For the Timeline, which gives each old event's new stamp.
    void renumber(const std::vector<Stamp>& events, unsigned eventShift);

private:
    /// Of bytes.
    struct Range {
        std::uint64_t begin = ~std::uint64_t{0};
        std::uint64_t end = 0;
        [[nodiscard]] bool overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
        void add(const Range& other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
    };
    /// What the accesses of one role have covered.
    struct Cover {
        Range stamped;
        Range unstamped;
        std::vector<std::uint32_t> sites; ///< Of the unstamped ones.
    };
    struct Pair {
        Stamp latest = 0;
        Stamp furthest = 0;
    };
    struct Record {
        Stamp write = 0;
        Stamp repeat = 0;
        Pair reads;
        Pair atomics;
    };
    struct Shortcut;
    /// One row's access to some granules of each lane.
    struct Visit {
        Subgroup* group;
        const Access* access;
        const Places* places;
        std::uint32_t skip;
        std::uint32_t bytes;
        const LaneWords* unchanged; ///< All zeros for a read.
    };

    [[nodiscard]] bool needsStamps(const Visit& visit);
    static void contend(Run& run, Cover& cover);
    template <bool writes>
    static void stampRow(History* history, const Visit* visit);
    template <bool writes>
    LaneMask stampConsecutive(const Visit& visit, const Shortcut& shortcut, std::uint64_t granule, Stamp first);
    template <bool writes>
    void stampEach(const Visit& visit, Shortcut shortcut, LaneMask lanes, std::uint32_t byte, Stamp first);
    void allocate(const Run& run, ZeroedArray<Stamp>& plane);
    Stamp* reads(const Run& run);
    void stampOnePlace(const Visit& visit, Stamp first, std::uint32_t byte);
    bool stampSlowly(const Visit& visit, std::uint32_t lane, std::uint32_t byte, Stamp mine);
    void keep(Pair& pair, Stamp mine) const;
    [[nodiscard]] bool mayHaveWrittenToo(const Record& record, const Visit& visit, std::uint32_t lane,
                                         Stamp mine) const;
    void taintAsFound(const Visit& visit) const;
    [[nodiscard]] std::uint64_t granuleOf(const Visit& visit, std::uint32_t lane, std::uint32_t byte) const;
    [[nodiscard]] Record load(std::uint64_t granule, Stamp relevant) const;
    void store(std::uint64_t granule, const Record& record);

    Timeline* timeline_;
    Storage storage_;
    std::uint32_t id_;
    unsigned shift_;
    std::uint64_t granules_;
    Range written_;
    const Access* lastAtomic_ = nullptr;                       ///< That left no stamp.
    std::array<Cover, 3> covers_;                              ///< By Access::Role.
    std::vector<std::uint8_t> isListed_;                       ///< By site: whether it is in its role's `sites`.
    std::array<void (*)(History*, const Visit*), 2> stampRow_; ///< For plain writes, the second.
    /// The weightiest stamp of each granule, and the rest of its record if that has more.
    ZeroedArray<Stamp> main_;
    std::array<ZeroedArray<Stamp>, 5> more_;
};

} // namespace vksg::sim
