#include "history.hpp"

#include "../execute/workgroup.hpp"
#include "races.hpp"

namespace vksg::sim {
namespace {

using Role = Access::Role;
using Relation = Ordering::Relation;

constexpr std::size_t indexOf(Role role) { return static_cast<std::size_t>(role); }

/// The index of the array in History::more_ that holds the latest read of each memory location.
constexpr std::size_t readPlane = 1;

/// Broadcasts a Timestamp to `Word`, which is either one Timestamp or a SIMD vector of them.
template <class Word>
VKSG_INLINE Word all(Timestamp timestamp) {
    if constexpr (std::is_same_v<Word, Timestamp>) return timestamp;
    else return splat(timestamp);
}

constexpr LaneWords noneUnchanged{};

/// Whether both accesses are atomics whose scopes include both invocations. Such accesses do not race.
bool areAtomicTogether(const Earlier& earlier, const Subgroup& group, const Access& access) {
    if (!access.isAtomic || !earlier.access->isAtomic) return false;
    Scope distance = earlier.turn == group.turn ? Scope::eSubgroup : Scope::eWorkgroup;
    if (earlier.workgroup != group.workgroup().ordering.workgroup()) distance = Scope::eDevice;
    return std::min(access.coherence, earlier.access->coherence) >= distance;
}

} // namespace

/// The race check's fast path, for a location that at most one invocation has touched and an access that cannot race.
struct History::FastPath {
    Timeline::Starts starts;
    /// The Timestamp bits that are equal in two accesses by one invocation, if the location has no other on record.
    Timestamp ownBits;
    Timestamp readBit;

    /// Returns a location's Timestamp after the access `mine`, given its `old` one, or 0 if a full check is needed.
    template <bool writes, class Word>
    [[nodiscard, gnu::always_inline]] Word next(Word old, Word mine, Word unchanged) const {
        const Word none{};
        const Word workgroup = all<Word>(starts.workgroup);
        const auto isEmpty = old < all<Word>(starts.relevant);
        const auto isOwn = old >= workgroup && ((old ^ mine) & all<Word>(ownBits)) == 0;
        const auto isReadBeforeBarrier = (old & (timestamp::roleMask | timestamp::moreBit)) == 0 &&
                                         old - workgroup < all<Word>(starts.lastBarrier - starts.workgroup);
        if constexpr (writes) {
            // A write of the same value must not mark the location as unchanged if an earlier write changed it.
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

History::History(Timeline& timeline, Storage storage, std::uint32_t id, std::uint64_t bytes, unsigned granuleShift)
    : timeline_(&timeline), storage_(storage), id_(id), shift_(granuleShift), granules_((bytes >> granuleShift) + 2),
      recordRow_{fastest<recordRow<false>>(), fastest<recordRow<true>>()} {}

void History::onRead(const Subgroup& group, Races& races, const Access& access, const Places& places,
                     std::uint32_t bytes) {
    const Visit visit{&group, &races, &access, &places, 0, bytes, &noneUnchanged};
    if (!needsRecord(visit)) return;
    if (races.wasFoundRacing(access)) taintAsFound(visit);
    recordRow_[0](this, &visit);
}

void History::onWrite(const Subgroup& group, Races& races, const Access& access, const Places& places,
                      std::uint32_t skip, std::uint32_t bytes, const LaneWords& unchanged) {
    const Visit visit{&group, &races, &access, &places, skip, bytes, &unchanged};
    if (needsRecord(visit)) recordRow_[access.role == Role::eWrite ? 1 : 0](this, &visit);
}

void History::forgetRanges() {
    for (Cover& cover : covers_) {
        for (const std::uint32_t site : cover.sites) isListed_[site] = 0;
        cover.sites.clear();
        cover.recorded = cover.unrecorded = {};
    }
    written_ = {};
}

inline bool History::needsRecord(const Visit& visit) {
    const Program& program = visit.group->program();
    const Access& access = *visit.access;
    const std::uint64_t start = visit.places->region->start + visit.places->start + visit.skip;
    const Range range{start + visit.places->lowest, start + visit.places->highest + visit.bytes};
    const bool needsExactWriter = visit.group->traced && storage_ != Storage::eShared;
    const bool isPlainAtomic = access.role == Role::eAtomicWrite && !program.hasNarrowAtomics && !needsExactWriter;
    bool records = visit.races->mustRecord(access) || (access.role != Role::eRead && !isPlainAtomic);
#pragma GCC unroll 3
    for (std::size_t other = 0; other < covers_.size(); ++other) {
        if (other == indexOf(access.role)) continue;
        if (covers_[other].unrecorded.overlaps(range)) {
            visit.races->onMissedAccesses(covers_[other].sites);
            covers_[other].unrecorded = {};
        }
        records = records || covers_[other].recorded.overlaps(range);
    }
    if (access.role != Role::eRead) written_.add(range);
    Cover& own = covers_[indexOf(access.role)];
    (records ? own.recorded : own.unrecorded).add(range);
    if (records) return true;
    if (isPlainAtomic) lastAtomic_ = &access;
    if (isListed_.empty()) isListed_.resize(program.accesses.size());
    if (std::exchange(isListed_[access.site], 1) == 0) own.sites.push_back(access.site);
    return false;
}

std::uint64_t History::granuleOf(const Visit& visit, std::uint32_t lane, std::uint32_t byte) const {
    return (visit.places->region->start + visit.places->of(lane) + visit.skip + byte) >> shift_;
}

/// Records an access in which lane `i` touches location `granule + i`. Returns the lanes that need the full check.
template <bool writes>
LaneMask History::recordConsecutive(const Visit& visit, const FastPath& fastPath, std::uint64_t granule,
                                    Timestamp first) {
    const LaneWords& unchanged = *visit.unchanged;
    Timestamp* timestamps = main_.data() + granule;
    return lanesWhere(visit.group->lanes(), [&](std::uint32_t i) {
        const Chunk old = loadChunk(timestamps + i);
        const Chunk mine = splat(first) + (laneNumbers(i) << timestamp::laneShift);
        const Chunk next = fastPath.next<writes>(old, mine, loadChunk(&unchanged[i]));
        storeChunk(timestamps + i, next != 0 ? next : old);
        if (const auto isBeside = (next & splat(fastPath.readBit)) != 0; !writes && isAny(isBeside)) {
            Timestamp* beside = reads(*visit.group->launch) + granule + i;
            storeChunk(beside, isBeside ? mine : loadChunk(beside));
        }
        return next == 0;
    });
}

template <bool writes>
void History::recordEach(const Visit& visit, FastPath fastPath, LaneMask lanes, std::uint32_t byte, Timestamp first) {
    const Places& places = *visit.places;
    const std::uint32_t* unchanged = visit.unchanged->data();
    const unsigned shift = shift_;
    const std::uint64_t base = (places.region->start + places.start + visit.skip + byte) >> shift;
    Timestamp* timestamps = main_.data() + base;
    const std::uint32_t spread = places.areOne() ? Row::uniform : Row::varying;
    const std::uint32_t* offsets = places.areOne() ? &places.lowest : places.offsets.data();
    lanes.forEach([&](std::uint32_t lane) {
        const std::uint32_t granule = offsets[lane & spread] >> shift;
        const Timestamp old = timestamps[granule];
        const Timestamp mine = first + (lane << timestamp::laneShift);
        const Timestamp next =
            old < fastPath.starts.relevant ? mine | unchanged[lane] : fastPath.next<writes>(old, mine, unchanged[lane]);
        if (next == 0) recordSlowly(visit, lane, byte, mine);
        else timestamps[granule] = next;
        if (!writes && (next & fastPath.readBit) != 0) reads(*visit.group->launch)[base + granule] = mine;
    });
}

template <bool writes>
void History::recordRow(History* history, const Visit* visit) {
    const Subgroup& group = *visit->group;
    const Places& places = *visit->places;
    Timeline& timeline = *history->timeline_;
    if (!history->main_) history->allocate(*group.launch, history->main_);
    const Timestamp first = timeline.timestampOf(group.workgroup().ordering, group, *visit->access);
    const FastPath fastPath{timeline.starts(), timeline.invocationMask() | timestamp::moreBit,
                            visit->access->role == Role::eRead ? timestamp::ownReadBit : 0};
    const unsigned shift = history->shift_;
    for (std::uint32_t byte = 0; byte < visit->bytes; byte += 1U << shift) {
        if (places.areOne() && places.lanes.first() != places.lanes.last()) {
            history->recordOnePlace(*visit, first, byte);
            continue;
        }
        LaneMask rest = places.lanes;
        if (places.areConsecutive && places.highest - places.lowest == (group.lanes() - 1) << shift)
            rest = history->recordConsecutive<writes>(*visit, fastPath, history->granuleOf(*visit, 0, byte), first);
        history->recordEach<writes>(*visit, fastPath, rest, byte, first);
    }
}

[[gnu::noinline]] void History::allocate(const Launch& launch, ZeroedArray<Timestamp>& plane) {
    plane = ZeroedArray<Timestamp>{granules_, launch.isLikelyToFill(granules_)};
    if (&plane == &main_) timeline_->addHistory(*this, granules_);
}

inline Timestamp* History::reads(const Launch& launch) {
    if (!more_[readPlane]) allocate(launch, more_[readPlane]);
    return more_[readPlane].data();
}

/// Records an access by many lanes to one address. Lanes between the first and last are skipped if they add no race.
[[gnu::noinline]] void History::recordOnePlace(const Visit& visit, Timestamp first, std::uint32_t byte) {
    const LaneMask lanes = visit.places->lanes;
    const auto races = [&](std::uint32_t lane) {
        return recordSlowly(visit, lane, byte, first + (lane << timestamp::laneShift));
    };
    bool needsAll = races(lanes.first()) || visit.group->workgroup().ordering.hasPartedLanes(*visit.group);
    LaneMask between = lanes & ~LaneMask::only(lanes.first()) & ~LaneMask::only(lanes.last());
    if (visit.access->role == Role::eWrite)
        between.forEach([&](std::uint32_t lane) { needsAll = needsAll || (*visit.unchanged)[lane] == 0; });
    if (needsAll) std::exchange(between, {}).forEach(races);
    if (races(lanes.last()) && visit.access->role == Role::eRead) between.forEach(races);
}

/// Checks one lane's access against every access recorded for its location, and records it. Returns whether it races.
[[gnu::noinline]] bool History::recordSlowly(const Visit& visit, std::uint32_t lane, std::uint32_t byte,
                                             Timestamp mine) {
    const Access& access = *visit.access;
    const std::uint64_t granule = granuleOf(visit, lane, byte);
    Record record = load(granule, timeline_->starts().relevant);
    const bool unchanged = (*visit.unchanged)[lane] != 0;
    bool races = false;
    const auto check = [&](Timestamp other) VKSG_INLINED {
        if (other == 0 ||
            (((other ^ mine) & timeline_->invocationMask()) == 0 && timeline_->isOfRunningWorkgroup(other)))
            return;
        races |= racesWith(visit, lane, byte, record, mine, other);
    };
    check(record.write);
    if (!unchanged || access.role != Role::eWrite) check(record.repeat);
    check(record.atomics.latest);
    check(record.atomics.furthest);
    if (access.role != Role::eRead) {
        check(record.reads.latest);
        check(record.reads.furthest);
    }
    if (access.role != Role::eWrite)
        keep(access.role == Role::eRead ? record.reads : record.atomics, mine,
             visit.group->workgroup().ordering.lastBarrier());
    else if (!unchanged) record = {.write = mine};
    else (record.write == 0 ? record.write : record.repeat) = mine | timestamp::roleMask;
    store(granule, record);
    return races;
}

/// Checks one lane's access against one earlier access of another invocation, and reports a conflict.
bool History::racesWith(const Visit& visit, std::uint32_t lane, std::uint32_t byte, const Record& record,
                        Timestamp mine, Timestamp other) const {
    const Subgroup& group = *visit.group;
    const Access& access = *visit.access;
    const Ordering& ordering = group.workgroup().ordering;
    const Earlier earlier = timeline_->decode(other);
    if (earlier.clock == Earlier::forgotten) return false;
    const auto offset = [&] { return visit.places->of(lane) + visit.skip + byte; };
    if (access.waits && earlier.workgroup != ordering.workgroup() && earlier.access->isFlagWrite())
        visit.races->onWaitForOtherWorkgroup(group, access, offset(), visit.places->region->image);
    if (areAtomicTogether(earlier, group, access)) return false;
    ++visit.races->pairsChecked;
    Relation relation = ordering.relation(earlier, group, lane, access, storage_);
    if (relation == Relation::eOrdered) return false;
    // The last workgroup to increment an atomic counter has seen all the others' increments, so it may reset it.
    if (relation == Relation::eOtherWorkgroup && access.role == Role::eWrite && other == record.atomics.furthest &&
        earlier.access->isUsed && timeline_->isOfRunningWorkgroup(record.atomics.latest))
        relation = Relation::eHandoverWithoutFence;
    const bool isOneValue = (*visit.unchanged)[lane] != 0 || (access.role == Role::eRead && other == record.write &&
                                                              mayHaveWrittenToo(record, visit, lane, mine));
    visit.races->onConflict({earlier, &group, lane, &access, visit.places->region->image, offset(), byte,
                             Races::placeOf(id_, granuleOf(visit, lane, byte)), relation, isOneValue});
    return true;
}

inline void History::keep(Pair& pair, Timestamp mine, Clock lastBarrier) const {
    const Timeline::Starts& starts = timeline_->starts();
    const bool isAtomic = (mine & timestamp::roleMask) != 0;
    const auto distance = [&](Timestamp other) {
        if (other < starts.relevant) return 0;
        if (!timeline_->isOfRunningWorkgroup(other)) return 4;
        if (((other ^ mine) & timeline_->invocationMask()) == 0) return 0;
        // An access from before the last barrier matters only if it is an atomic, which may still lack a fence.
        if (other < starts.lastBarrier && timeline_->decode(other).clock < lastBarrier) return isAtomic ? 1 : 0;
        return ((other ^ mine) & timeline_->turnMask()) != 0 ? 3 : 2;
    };
    const int latest = distance(pair.latest);
    const int furthest = distance(pair.furthest);
    if (furthest <= latest) pair.furthest = latest != 0 ? pair.latest : 0;
    pair.latest = mine;
}

/// Whether the reading invocation may be one of several that wrote the same value, which makes its read harmless. Only
/// the first and the last writer are recorded, so every invocation numbered between those two is taken to be a writer.
bool History::mayHaveWrittenToo(const Record& record, const Visit& visit, std::uint32_t lane, Timestamp mine) const {
    if (record.repeat == 0) return false;
    const Ordering& ordering = visit.group->workgroup().ordering;
    if (ordering.relation(timeline_->decode(record.repeat), *visit.group, lane, *visit.access, storage_) <
        Relation::eSameSubgroupFenced)
        return true;
    const auto rank = [&](Timestamp timestamp) {
        return timeline_->isOfRunningWorkgroup(timestamp) ? (timestamp & timeline_->invocationMask()) + 1 : 0;
    };
    const auto [low, high] = std::minmax({rank(record.write), rank(record.repeat)});
    return low <= rank(mine) && rank(mine) <= high;
}

void History::taintAsFound(const Visit& visit) const {
    visit.places->lanes.forEach([&](std::uint32_t lane) {
        for (std::uint32_t byte = 0; byte < visit.bytes; byte += 1U << shift_)
            visit.races->taintIfFound(*visit.group, lane, *visit.access,
                                      Races::placeOf(id_, granuleOf(visit, lane, byte)), byte);
    });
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
    const bool isAmongAtomics = covers_[indexOf(Role::eAtomicWrite)].unrecorded.overlaps({offset, offset + 1});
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
