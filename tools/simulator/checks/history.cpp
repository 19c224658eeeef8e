#include "history.hpp"

#include "../execute/workgroup.hpp"
#include "races.hpp"

namespace vksg::sim {
namespace {

using Role = Access::Role;
using Relation = Ordering::Relation;

/// The index of the array in History::more_ that holds the latest read of each memory location.
constexpr std::size_t readPlane = 1;

/// Broadcasts a Timestamp to `Word`, which is either one Timestamp or a SIMD vector of them.
template <class Word>
VKSG_INLINE Word all(Timestamp timestamp) {
    if constexpr (std::is_same_v<Word, Timestamp>) return timestamp;
    else return splat(timestamp);
}

constexpr LaneWords noneUnchanged{};

/// The race check's fast path, for a location that at most one invocation has touched and an access that cannot race.
struct FastPath {
    Timeline::Starts starts;
    /// The Timestamp bits that identify an invocation, plus the bit that says a location has other accesses on record.
    Timestamp ownBits;
    Timestamp readBit;

    /// Returns a location's new Timestamp, given its `old` one and the access's (`mine`), or 0 if a race is possible.
    template <bool writes, class Word>
    [[nodiscard, gnu::always_inline]] Word next(Word old, Word mine, Word unchanged) const {
        const Word none{};
        const Word workgroup = all<Word>(starts.workgroup);
        const auto isEmpty = old < all<Word>(starts.relevant);
        const auto isOwn = old >= workgroup && ((old ^ mine) & all<Word>(ownBits)) == 0;
        const auto isReadBeforeBarrier = (old & (timestamp::roleMask | timestamp::moreBit)) == 0 &&
                                         old - workgroup < all<Word>(starts.lastBarrier - starts.workgroup);
        if constexpr (writes) {
            // If an earlier write changed this location, it stays marked as changed when its value is written again.
            const Word hasChanged = isEmpty ? none : old ^ old >> 1;
            return isEmpty || isOwn || isReadBeforeBarrier ? mine | (unchanged & ~hasChanged) : none;
        } else {
            const auto replaces =
                isEmpty || isReadBeforeBarrier || (isOwn && ((old ^ mine) & timestamp::roleMask) == 0);
            // This read need not be recorded if the same invocation wrote the location at the same logical time, since
            // anything that races with the read also races with that write.
            const Word beside = all<Word>(readBit) != 0 ? old | timestamp::ownReadBit : none;
            const Word afterOwnWrite = old >= all<Word>(starts.now) ? old : beside;
            const Word kept = isOwn && (old & timestamp::writeBit) != 0 ? afterOwnWrite : none;
            return replaces ? mine : kept;
        }
    }
};

} // namespace

/// An access by the active lanes of a subgroup, which is being checked against a History and added to it.
struct History::NewAccess {
    [[nodiscard]] bool needsRecord() const {
        const std::uint64_t start = places.region->start + places.start + skip;
        const Range range{start + places.lowest, start + places.highest + bytes};
        const bool needsExactWriter = group.traced && history.storage_ != Storage::eShared;
        const bool isPlainAtomic =
            access.role == Role::eAtomicWrite && !group.program().hasNarrowAtomics && !needsExactWriter;
        bool records = races.mustRecord(access) || (access.role != Role::eRead && !isPlainAtomic);
#pragma GCC unroll 3
        for (std::size_t other = 0; other < history.accessed_.size(); ++other) {
            if (other == indexOf(access.role)) continue;
            if (history.accessed_[other].unrecorded.overlaps(range)) {
                races.onMissedAccesses(history.accessed_[other].sites);
                history.accessed_[other].unrecorded = {};
            }
            records = records || history.accessed_[other].recorded.overlaps(range);
        }
        if (access.role != Role::eRead) history.written_.add(range);
        AccessedRanges& own = history.accessed_[indexOf(access.role)];
        (records ? own.recorded : own.unrecorded).add(range);
        if (records) return true;
        if (isPlainAtomic) history.lastAtomic_ = &access;
        if (history.isListed_.empty()) history.isListed_.resize(group.program().accesses.size());
        if (std::exchange(history.isListed_[access.site], 1) == 0) own.sites.push_back(access.site);
        return false;
    }

    [[nodiscard]] std::uint64_t granuleOf(std::uint32_t lane, std::uint32_t byte) const {
        return (places.region->start + places.of(lane) + skip + byte) >> history.shift_;
    }

    /// Records an access whose lanes touch consecutive locations. Skips and returns the lanes that may race.
    template <bool writes>
    [[nodiscard]] LaneMask recordConsecutive(const FastPath& fastPath, std::uint64_t granule, Timestamp first) const {
        Timestamp* timestamps = history.main_.data() + granule;
        return lanesWhere(group.lanes(), [&](std::uint32_t i) {
            const Chunk old = loadChunk(timestamps + i);
            const Chunk mine = splat(first) + (laneNumbers(i) << timestamp::laneShift);
            const Chunk next = fastPath.next<writes>(old, mine, loadChunk(&unchanged[i]));
            storeChunk(timestamps + i, next != 0 ? next : old);
            if (const auto isBeside = (next & splat(fastPath.readBit)) != 0; !writes && isAny(isBeside)) {
                Timestamp* beside = history.reads(*group.launch) + granule + i;
                storeChunk(beside, isBeside ? mine : loadChunk(beside));
            }
            return next == 0;
        });
    }

    template <bool writes>
    void recordEach(FastPath fastPath, LaneMask lanes, std::uint32_t byte, Timestamp first) const {
        const std::uint32_t* isUnchanged = unchanged.data();
        const unsigned shift = history.shift_;
        const std::uint64_t base = (places.region->start + places.start + skip + byte) >> shift;
        Timestamp* timestamps = history.main_.data() + base;
        const std::uint32_t spread = places.areOne() ? Row::uniform : Row::varying;
        const std::uint32_t* offsets = places.areOne() ? &places.lowest : places.offsets.data();
        lanes.forEach([&](std::uint32_t lane) {
            const std::uint32_t granule = offsets[lane & spread] >> shift;
            const Timestamp old = timestamps[granule];
            const Timestamp mine = first + (lane << timestamp::laneShift);
            const Timestamp next = old < fastPath.starts.relevant ? mine | isUnchanged[lane]
                                                                  : fastPath.next<writes>(old, mine, isUnchanged[lane]);
            if (next == 0) static_cast<void>(recordSlowly(lane, byte, mine));
            else timestamps[granule] = next;
            if (!writes && (next & fastPath.readBit) != 0) history.reads(*group.launch)[base + granule] = mine;
        });
    }

    template <bool writes>
    void recordRow() const {
        if (!history.main_) history.allocate(*group.launch, history.main_);
        const Timestamp first = timeline.timestampOf(ordering, group, access);
        const FastPath fastPath{timeline.starts(), timeline.invocationMask() | timestamp::moreBit,
                                access.role == Role::eRead ? timestamp::ownReadBit : 0};
        const unsigned shift = history.shift_;
        for (std::uint32_t byte = 0; byte < bytes; byte += 1U << shift) {
            if (places.areOne() && places.lanes.first() != places.lanes.last()) {
                recordOnePlace(first, byte);
                continue;
            }
            LaneMask rest = places.lanes;
            if (places.areConsecutive && places.highest - places.lowest == (group.lanes() - 1) << shift)
                rest = recordConsecutive<writes>(fastPath, granuleOf(0, byte), first);
            recordEach<writes>(fastPath, rest, byte, first);
        }
    }

    /// Records an access by many lanes to one address. The first and last lanes usually stand for those between them.
    [[gnu::noinline]] void recordOnePlace(Timestamp first, std::uint32_t byte) const {
        const LaneMask lanes = places.lanes;
        const auto isRacing = [&](std::uint32_t lane) {
            return recordSlowly(lane, byte, first + (lane << timestamp::laneShift));
        };
        bool needsAll = isRacing(lanes.first()) || ordering.hadPartialBarrier(group);
        LaneMask between = lanes & ~LaneMask::only(lanes.first()) & ~LaneMask::only(lanes.last());
        if (access.role == Role::eWrite)
            between.forEach([&](std::uint32_t lane) { needsAll = needsAll || unchanged[lane] == 0; });
        if (needsAll) std::exchange(between, {}).forEach(isRacing);
        if (isRacing(lanes.last()) && access.role == Role::eRead) between.forEach(isRacing);
    }

    /// Checks one lane's access against those recorded for its location, and records it. Returns whether it races.
    [[nodiscard, gnu::noinline]] bool recordSlowly(std::uint32_t lane, std::uint32_t byte, Timestamp mine) const {
        const std::uint64_t granule = granuleOf(lane, byte);
        Record record = history.load(granule, timeline.starts().relevant);
        const bool isUnchanged = unchanged[lane] != 0;
        bool isRacing = false;
        const auto check = [&](Timestamp other) VKSG_INLINED {
            if (other == 0 ||
                (((other ^ mine) & timeline.invocationMask()) == 0 && timeline.isOfRunningWorkgroup(other)))
                return;
            isRacing |= racesWith(lane, byte, record, mine, other);
        };
        check(record.write);
        if (!isUnchanged || access.role != Role::eWrite) check(record.repeat);
        check(record.atomics.latest);
        check(record.atomics.furthest);
        if (access.role != Role::eRead) {
            check(record.reads.latest);
            check(record.reads.furthest);
        }
        if (access.role != Role::eWrite)
            history.keep(access.role == Role::eRead ? record.reads : record.atomics, mine, ordering.lastBarrier());
        else if (!isUnchanged) record = {.write = mine};
        else (record.write == 0 ? record.write : record.repeat) = mine | timestamp::roleMask;
        history.store(granule, record);
        return isRacing;
    }

    /// Checks one lane's access against one earlier access of another invocation, and reports a conflict.
    [[nodiscard]] bool racesWith(std::uint32_t lane, std::uint32_t byte, const Record& record, Timestamp mine,
                                 Timestamp other) const {
        const Earlier earlier = timeline.decode(other);
        if (earlier.clock == Earlier::forgotten) return false;
        const auto offset = [&] { return places.of(lane) + skip + byte; };
        if (access.waits && earlier.workgroup != ordering.workgroup() && earlier.access->isFlagWrite())
            races.onWaitForOtherWorkgroup(group, access, offset(), places.region->image);
        // Two atomics do not race if both their scopes include both invocations.
        if (access.isAtomic && earlier.access->isAtomic &&
            std::min(access.coherence, earlier.access->coherence) >= ordering.distanceTo(earlier, group))
            return false;
        ++races.pairsChecked;
        Relation relation = ordering.relation(earlier, group, lane, access, history.storage_);
        if (relation == Relation::eOrdered) return false;
        // The last workgroup to increment an atomic counter may reset the counter, as all other increments are done.
        if (relation == Relation::eOtherWorkgroup && access.role == Role::eWrite && other == record.atomics.furthest &&
            earlier.access->isUsed && timeline.isOfRunningWorkgroup(record.atomics.latest))
            relation = Relation::eAtomicWithoutFence;
        const bool isSameValue = unchanged[lane] != 0 || (access.role == Role::eRead && other == record.write &&
                                                          mayHaveWrittenToo(record, lane, mine));
        races.onConflict({earlier, &group, lane, &access, places.region->image, offset(), byte,
                          Races::placeOf(history.id_, granuleOf(lane, byte)), relation, isSameValue});
        return true;
    }

    /// Whether the reading invocation may be one of several that wrote the same value, which makes its read harmless.
    /// Only the first and the last writer are recorded, so every invocation numbered between them counts as a writer.
    [[nodiscard]] bool mayHaveWrittenToo(const Record& record, std::uint32_t lane, Timestamp mine) const {
        if (record.repeat == 0) return false;
        if (ordering.relation(timeline.decode(record.repeat), group, lane, access, history.storage_) <
            Relation::eSameSubgroupFenced)
            return true;
        const auto rank = [&](Timestamp timestamp) {
            return timeline.isOfRunningWorkgroup(timestamp) ? (timestamp & timeline.invocationMask()) + 1 : 0;
        };
        const auto [low, high] = std::minmax({rank(record.write), rank(record.repeat)});
        return low <= rank(mine) && rank(mine) <= high;
    }

    void taintKnownRaces() const {
        places.lanes.forEach([&](std::uint32_t lane) {
            for (std::uint32_t byte = 0; byte < bytes; byte += 1U << history.shift_)
                races.taintIfFound(group, lane, access, Races::placeOf(history.id_, granuleOf(lane, byte)), byte);
        });
    }

    template <bool writes>
    static void record(const NewAccess* self) {
        self->recordRow<writes>();
    }

    History& history;
    const Subgroup& group;
    Races& races;
    const Access& access;
    const Places& places;
    std::uint32_t skip;
    std::uint32_t bytes;
    const LaneWords& unchanged; ///< For each lane, 1 if it wrote the value that was already there.
    Timeline& timeline = *history.timeline_;
    const Ordering& ordering = group.workgroup().ordering;
};

History::History(Timeline& timeline, Storage storage, std::uint32_t id, std::uint64_t bytes, unsigned granuleShift)
    : timeline_(&timeline), storage_(storage), id_(id), shift_(granuleShift), granules_((bytes >> granuleShift) + 2),
      recordRow_{fastest<NewAccess::record<false>>(), fastest<NewAccess::record<true>>()} {}

void History::onRead(const Subgroup& group, Races& races, const Access& access, const Places& places,
                     std::uint32_t bytes) {
    const NewAccess read{*this, group, races, access, places, 0, bytes, noneUnchanged};
    if (!read.needsRecord()) return;
    if (races.wasFoundRacing(access)) read.taintKnownRaces();
    recordRow_[0](&read);
}

void History::onWrite(const Subgroup& group, Races& races, const Access& access, const Places& places,
                      std::uint32_t skip, std::uint32_t bytes, const LaneWords& unchanged) {
    const NewAccess write{*this, group, races, access, places, skip, bytes, unchanged};
    if (write.needsRecord()) recordRow_[access.role == Role::eWrite ? 1 : 0](&write);
}

void History::forgetRanges() {
    for (AccessedRanges& ranges : accessed_) {
        for (const std::uint32_t site : ranges.sites) isListed_[site] = 0;
        ranges.sites.clear();
        ranges.recorded = ranges.unrecorded = {};
    }
    written_ = {};
}

[[gnu::noinline]] void History::allocate(const Launch& launch, ZeroedArray<Timestamp>& plane) {
    plane = ZeroedArray<Timestamp>{granules_, launch.isLikelyToFill(granules_)};
    if (&plane == &main_) timeline_->addHistory(*this, granules_);
}

inline Timestamp* History::reads(const Launch& launch) {
    if (!more_[readPlane]) allocate(launch, more_[readPlane]);
    return more_[readPlane].data();
}

inline void History::keep(Pair& pair, Timestamp mine, Clock lastBarrier) const {
    const Timeline::Starts& starts = timeline_->starts();
    const bool isAtomic = (mine & timestamp::roleMask) != 0;
    const auto distance = [&](Timestamp other) {
        if (other < starts.relevant) return 0;
        if (!timeline_->isOfRunningWorkgroup(other)) return 4;
        if (((other ^ mine) & timeline_->invocationMask()) == 0) return 0;
        // After a barrier, an earlier read can no longer race. An earlier atomic can, if the barrier lacked a fence.
        if (other < starts.lastBarrier && timeline_->decode(other).clock < lastBarrier) return isAtomic ? 1 : 0;
        return ((other ^ mine) & timeline_->turnMask()) != 0 ? 3 : 2;
    };
    const int latest = distance(pair.latest);
    const int furthest = distance(pair.furthest);
    if (furthest <= latest) pair.furthest = latest != 0 ? pair.latest : 0;
    pair.latest = mine;
}

inline History::Record History::load(std::uint64_t granule, Timestamp relevant) const {
    Record record;
    const Timestamp main = main_[granule];
    if (main < relevant) return record;
    if ((main & timestamp::moreBit) != 0)
        record = {0,
                  more_[0].get(granule),
                  {more_[1].get(granule), more_[2].get(granule)},
                  {more_[3].get(granule), more_[4].get(granule)}};
    if ((main & timestamp::ownReadBit) != 0) record.reads.latest = more_[readPlane][granule];
    const Timestamp plain = main & ~(timestamp::moreBit | timestamp::ownReadBit);
    if ((main & timestamp::writeBit) != 0) record.write = plain;
    else ((main & timestamp::roleMask) == 0 ? record.reads : record.atomics).latest = plain;
    return record;
}

inline void History::store(std::uint64_t granule, const Record& record) {
    std::array others{record.repeat, record.reads.latest, record.reads.furthest, record.atomics.latest,
                      record.atomics.furthest};
    const Timestamp main = record.write != 0 ? record.write : std::exchange(others[others[3] != 0 ? 3 : 1], 0);
    const bool hasMore = (others[0] | others[1] | others[2] | others[3] | others[4]) != 0;
    main_[granule] = main | (hasMore ? timestamp::moreBit : 0);
    for (std::size_t i = 0; hasMore && i < others.size(); ++i) more_[i].set(granule, others[i], granules_);
}

const Access* History::writerOf(std::uint64_t offset) const {
    const Record record = main_ ? load(offset >> shift_, 1) : Record{};
    const Access* writer = timeline_->decode(std::max({record.write, record.repeat, record.atomics.latest})).access;
    const bool isAmongAtomics = accessed_[indexOf(Role::eAtomicWrite)].unrecorded.overlaps({offset, offset + 1});
    return writer == nullptr && isAmongAtomics ? lastAtomic_ : writer;
}

void History::renumber(const std::vector<Timestamp>& events, unsigned eventShift) {
    const Timestamp rest = (Timestamp{1} << eventShift) - 1;
    const auto update = [&](Timestamp& timestamp) {
        if (timestamp != 0) timestamp = events[timestamp >> eventShift] | (timestamp & rest);
    };
    for (std::uint64_t granule = 0; granule < granules_; ++granule) {
        update(main_[granule]);
        if ((main_[granule] & timestamp::ownReadBit) != 0) update(more_[readPlane][granule]);
        if ((main_[granule] & timestamp::moreBit) == 0) continue;
        for (const ZeroedArray<Timestamp>& plane : more_)
            if (plane) update(plane[granule]);
    }
}

} // namespace vksg::sim
