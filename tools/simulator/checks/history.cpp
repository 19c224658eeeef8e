#include "history.hpp"

#include "../execute/workgroup.hpp"
#include "races.hpp"

namespace vksg::sim {
namespace {

using Role = Access::Role;
using Relation = Ordering::Relation;

constexpr std::size_t indexOf(Role role) { return static_cast<std::size_t>(role); }

/// The plane of History::more_ that holds the latest read.
constexpr std::size_t readPlane = 1;

/// `Word` is a stamp or a chunk of them.
template <class Word>
VKSG_INLINE Word all(Stamp stamp) {
    if constexpr (std::is_same_v<Word, Stamp>) return stamp;
    else return splat(stamp);
}

constexpr LaneWords noneUnchanged{};

/// Atomics race only with those beyond their scope.
bool areAtomicTogether(const Earlier& earlier, const Subgroup& group, const Access& access) {
    if (!access.isAtomic || !earlier.access->isAtomic) return false;
    Scope distance = earlier.turn == group.turn ? Scope::eSubgroup : Scope::eWorkgroup;
    if (earlier.workgroup != group.workgroup().ordering.workgroup()) distance = Scope::eDevice;
    return std::min(access.coherence, earlier.access->coherence) >= distance;
}

} // namespace

/// The common cases, where only one invocation has touched a granule, and a new access plainly does not race with it.
struct History::Shortcut {
    Timeline::Starts starts;
    Stamp ownBits; ///< Those in which an invocation's stamp is like its next, if the granule has nobody else's.
    Stamp readBit; ///< For a read, stamp::ownReadBit. Where the next stamp has it, the read goes into its own plane.

    /// The granule's next stamp, or 0 if this is no such case.
    template <bool writes, class Word>
    [[nodiscard, gnu::always_inline]] Word next(Word old, Word mine, Word unchanged) const {
        const Word none{};
        const Word workgroup = all<Word>(starts.workgroup);
        const auto isEmpty = old < all<Word>(starts.relevant);
        const auto isOwn = old >= workgroup && ((old ^ mine) & all<Word>(ownBits)) == 0;
        const auto isReadBeforeBarrier = (old & (stamp::roleMask | stamp::moreBit)) == 0 &&
                                         old - workgroup < all<Word>(starts.lastBarrier - starts.workgroup);
        if constexpr (writes) {
            // An invocation that repeats its own change has still made it.
            const Word hasChanged = isEmpty ? none : old ^ old >> 1;
            return isEmpty || isOwn || isReadBeforeBarrier ? mine | (unchanged & ~hasChanged) : none;
        } else {
            const auto replaces = isEmpty || isReadBeforeBarrier || (isOwn && ((old ^ mine) & stamp::roleMask) == 0);
            // What races with this access also races with a write that the invocation has made at the same time.
            const Word beside = all<Word>(readBit) != 0 ? old | stamp::ownReadBit : none;
            const Word afterOwnWrite = old >= all<Word>(starts.now) ? old : beside;
            const Word kept = isOwn && (old & stamp::writeBit) != 0 ? afterOwnWrite : none;
            return replaces ? mine : kept;
        }
    }
};

History::History(Timeline& timeline, Storage storage, std::uint32_t id, std::uint64_t bytes, unsigned granuleShift)
    : timeline_(&timeline), storage_(storage), id_(id), shift_(granuleShift), granules_((bytes >> granuleShift) + 2),
      stampRow_{fastest<stampRow<false>>(), fastest<stampRow<true>>()} {}

void History::onRead(const Subgroup& group, Races& races, const Access& access, const Places& places,
                     std::uint32_t bytes) {
    const Visit visit{&group, &races, &access, &places, 0, bytes, &noneUnchanged};
    if (!needsRecord(visit)) return;
    if (races.wasFoundRacing(access)) taintAsFound(visit);
    stampRow_[0](this, &visit);
}

void History::onWrite(const Subgroup& group, Races& races, const Access& access, const Places& places,
                      std::uint32_t skip, std::uint32_t bytes, const LaneWords& unchanged) {
    const Visit visit{&group, &races, &access, &places, skip, bytes, &unchanged};
    if (needsRecord(visit)) stampRow_[access.role == Role::eWrite ? 1 : 0](this, &visit);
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

/// Takes a granule for each lane, from `granule` on. Returns the lanes that are no common case.
template <bool writes>
LaneMask History::stampConsecutive(const Visit& visit, const Shortcut& shortcut, std::uint64_t granule, Stamp first) {
    const LaneWords& unchanged = *visit.unchanged;
    Stamp* stamps = main_.data() + granule;
    return lanesWhere(visit.group->lanes(), [&](std::uint32_t i) {
        const Chunk old = loadChunk(stamps + i);
        const Chunk mine = splat(first) + (laneNumbers(i) << stamp::laneShift);
        const Chunk next = shortcut.next<writes>(old, mine, loadChunk(&unchanged[i]));
        storeChunk(stamps + i, next != 0 ? next : old);
        if (const auto isBeside = (next & splat(shortcut.readBit)) != 0; !writes && isAny(isBeside)) {
            Stamp* beside = reads(*visit.group->launch) + granule + i;
            storeChunk(beside, isBeside ? mine : loadChunk(beside));
        }
        return next == 0;
    });
}

template <bool writes>
void History::stampEach(const Visit& visit, Shortcut shortcut, LaneMask lanes, std::uint32_t byte, Stamp first) {
    const Places& places = *visit.places;
    const std::uint32_t* unchanged = visit.unchanged->data();
    const unsigned shift = shift_;
    const std::uint64_t base = (places.region->start + places.start + visit.skip + byte) >> shift;
    Stamp* stamps = main_.data() + base;
    const std::uint32_t spread = places.areOne() ? Row::uniform : Row::varying;
    const std::uint32_t* offsets = places.areOne() ? &places.lowest : places.offsets.data();
    lanes.forEach([&](std::uint32_t lane) {
        const std::uint32_t granule = offsets[lane & spread] >> shift;
        const Stamp old = stamps[granule];
        const Stamp mine = first + (lane << stamp::laneShift);
        const Stamp next =
            old < shortcut.starts.relevant ? mine | unchanged[lane] : shortcut.next<writes>(old, mine, unchanged[lane]);
        if (next == 0) stampSlowly(visit, lane, byte, mine);
        else stamps[granule] = next;
        if (!writes && (next & shortcut.readBit) != 0) reads(*visit.group->launch)[base + granule] = mine;
    });
}

template <bool writes>
void History::stampRow(History* history, const Visit* visit) {
    const Subgroup& group = *visit->group;
    const Places& places = *visit->places;
    Timeline& timeline = *history->timeline_;
    if (!history->main_) history->allocate(*group.launch, history->main_);
    const Stamp first = timeline.stampFor(group.workgroup().ordering, group, *visit->access);
    const Shortcut shortcut{timeline.starts(), timeline.invocationMask() | stamp::moreBit,
                            visit->access->role == Role::eRead ? stamp::ownReadBit : 0};
    const unsigned shift = history->shift_;
    for (std::uint32_t byte = 0; byte < visit->bytes; byte += 1U << shift) {
        if (places.areOne() && places.lanes.first() != places.lanes.last()) {
            history->stampOnePlace(*visit, first, byte);
            continue;
        }
        LaneMask rest = places.lanes;
        if (places.areConsecutive && places.highest - places.lowest == (group.lanes() - 1) << shift)
            rest = history->stampConsecutive<writes>(*visit, shortcut, history->granuleOf(*visit, 0, byte), first);
        history->stampEach<writes>(*visit, shortcut, rest, byte, first);
    }
}

[[gnu::noinline]] void History::allocate(const Launch& launch, ZeroedArray<Stamp>& plane) {
    plane = ZeroedArray<Stamp>{granules_, launch.isLikelyToFill(granules_)};
    if (&plane == &main_) timeline_->enrol(*this, granules_);
}

inline Stamp* History::reads(const Launch& launch) {
    if (!more_[readPlane]) allocate(launch, more_[readPlane]);
    return more_[readPlane].data();
}

/// Where all lanes do the same to one place, the first and the last stand for the others, unless one of them races.
[[gnu::noinline]] void History::stampOnePlace(const Visit& visit, Stamp first, std::uint32_t byte) {
    const LaneMask lanes = visit.places->lanes;
    const auto races = [&](std::uint32_t lane) {
        return stampSlowly(visit, lane, byte, first + (lane << stamp::laneShift));
    };
    bool needsAll = races(lanes.first()) || visit.group->workgroup().ordering.hasPartedLanes(*visit.group);
    LaneMask between = lanes & ~LaneMask::only(lanes.first()) & ~LaneMask::only(lanes.last());
    if (visit.access->role == Role::eWrite)
        between.forEach([&](std::uint32_t lane) { needsAll = needsAll || (*visit.unchanged)[lane] == 0; });
    if (needsAll) std::exchange(between, {}).forEach(races);
    if (races(lanes.last()) && visit.access->role == Role::eRead) between.forEach(races);
}

/// Returns whether the access races.
[[gnu::noinline]] bool History::stampSlowly(const Visit& visit, std::uint32_t lane, std::uint32_t byte, Stamp mine) {
    const Subgroup& group = *visit.group;
    const Access& access = *visit.access;
    const Ordering& ordering = group.workgroup().ordering;
    const std::uint64_t granule = granuleOf(visit, lane, byte);
    Record record = load(granule, timeline_->starts().relevant);
    const bool unchanged = (*visit.unchanged)[lane] != 0;
    bool races = false;
    const auto offset = [&] { return visit.places->of(lane) + visit.skip + byte; };
    const auto checkStamp = [&](Stamp other) {
        const Earlier earlier = timeline_->decode(other);
        if (earlier.clock == Earlier::forgotten) return;
        if (access.waits && earlier.workgroup != ordering.workgroup() && earlier.access->isFlagWrite())
            visit.races->onWaitForOtherWorkgroup(group, access, offset(), visit.places->region->image);
        if (areAtomicTogether(earlier, group, access)) return;
        Relation relation = ordering.relation(earlier, group, lane, access, storage_);
        if (relation == Relation::eOrdered) return;
        // The workgroup that was last to count itself has seen all the others' atomics, and may reset the counter.
        if (relation == Relation::eOtherWorkgroup && access.role == Role::eWrite && other == record.atomics.furthest &&
            earlier.access->isUsed && timeline_->isOfRunningWorkgroup(record.atomics.latest))
            relation = Relation::eHandoverWithoutFence;
        races = true;
        const bool isRepeated =
            access.role == Role::eRead && other == record.write && mayHaveWrittenToo(record, visit, lane, mine);
        visit.races->onConflict({earlier, &group, lane, &access, visit.places->region->image, offset(), byte,
                                 Races::placeOf(id_, granule), relation, unchanged || isRepeated});
    };
    const auto check = [&](Stamp other) VKSG_INLINED {
        if (other == 0) return;
        const bool isOwn =
            ((other ^ mine) & timeline_->invocationMask()) == 0 && timeline_->isOfRunningWorkgroup(other);
        if (!isOwn) checkStamp(other);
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
        keep(access.role == Role::eRead ? record.reads : record.atomics, mine, ordering.lastBarrier());
    else if (!unchanged) record = {.write = mine};
    else (record.write == 0 ? record.write : record.repeat) = mine | stamp::roleMask;
    store(granule, record);
    return races;
}

inline void History::keep(Pair& pair, Stamp mine, Clock lastBarrier) const {
    const Timeline::Starts& starts = timeline_->starts();
    const bool isAtomic = (mine & stamp::roleMask) != 0;
    const auto distance = [&](Stamp other) {
        if (other < starts.relevant) return 0;
        if (!timeline_->isOfRunningWorkgroup(other)) return 4;
        if (((other ^ mine) & timeline_->invocationMask()) == 0) return 0;
        // A barrier puts a read behind everything in its workgroup, but an atomic may still lack a fence.
        if (other < starts.lastBarrier && timeline_->decode(other).clock < lastBarrier) return isAtomic ? 1 : 0;
        return ((other ^ mine) & timeline_->turnMask()) != 0 ? 3 : 2;
    };
    const int latest = distance(pair.latest);
    const int furthest = distance(pair.furthest);
    if (furthest <= latest) pair.furthest = latest != 0 ? pair.latest : 0;
    pair.latest = mine;
}

/// Where many write one value, a reader needs to come after only one of them. Just the first and the last are known,
/// but invocations take turns in order, so any that lies between those two may have written too.
bool History::mayHaveWrittenToo(const Record& record, const Visit& visit, std::uint32_t lane, Stamp mine) const {
    if (record.repeat == 0) return false;
    const Ordering& ordering = visit.group->workgroup().ordering;
    if (ordering.relation(timeline_->decode(record.repeat), *visit.group, lane, *visit.access, storage_) <
        Relation::eSameSubgroupFenced)
        return true;
    const auto rank = [&](Stamp stamp) {
        return timeline_->isOfRunningWorkgroup(stamp) ? (stamp & timeline_->invocationMask()) + 1 : 0;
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

inline History::Record History::load(std::uint64_t granule, Stamp relevant) const {
    Record record;
    const Stamp main = main_[granule];
    if (main < relevant) return record;
    if ((main & stamp::moreBit) != 0)
        record = {0,
                  more_[0].get(granule),
                  {more_[1].get(granule), more_[2].get(granule)},
                  {more_[3].get(granule), more_[4].get(granule)}};
    if ((main & stamp::ownReadBit) != 0) record.reads.latest = more_[readPlane][granule];
    const Stamp plain = main & ~(stamp::moreBit | stamp::ownReadBit);
    if ((main & stamp::writeBit) != 0) record.write = plain;
    else ((main & stamp::roleMask) == 0 ? record.reads : record.atomics).latest = plain;
    return record;
}

inline void History::store(std::uint64_t granule, const Record& record) {
    std::array others{record.repeat, record.reads.latest, record.reads.furthest, record.atomics.latest,
                      record.atomics.furthest};
    const Stamp main = record.write != 0 ? record.write : std::exchange(others[others[3] != 0 ? 3 : 1], 0);
    const bool hasMore = (others[0] | others[1] | others[2] | others[3] | others[4]) != 0;
    main_[granule] = main | (hasMore ? stamp::moreBit : 0);
    for (std::size_t i = 0; hasMore && i < others.size(); ++i) more_[i].set(granule, others[i], granules_);
}

const Access* History::writerOf(std::uint64_t offset) const {
    const Record record = main_ ? load(offset >> shift_, 1) : Record{};
    const Access* writer = timeline_->decode(std::max({record.write, record.repeat, record.atomics.latest})).access;
    const bool isAmongAtomics = covers_[indexOf(Role::eAtomicWrite)].unrecorded.overlaps({offset, offset + 1});
    return writer == nullptr && isAmongAtomics ? lastAtomic_ : writer;
}

void History::renumber(const std::vector<Stamp>& events, unsigned eventShift) {
    const Stamp rest = (Stamp{1} << eventShift) - 1;
    const auto update = [&](Stamp& stamp) {
        if (stamp != 0) stamp = events[stamp >> eventShift] | (stamp & rest);
    };
    for (std::uint64_t granule = 0; granule < granules_; ++granule) {
        update(main_[granule]);
        if ((main_[granule] & stamp::ownReadBit) != 0) update(more_[readPlane][granule]);
        if ((main_[granule] & stamp::moreBit) == 0) continue;
        for (const ZeroedArray<Stamp>& plane : more_)
            if (plane) update(plane[granule]);
    }
}

} // namespace vksg::sim
