#include "ordering.hpp"

#include "../execute/memory_map.hpp"

namespace vksg::sim {
namespace {

std::span<const Scope> scopesUpTo(Scope widest) {
    static constexpr std::array scopes{Scope::eSubgroup, Scope::eWorkgroup, Scope::eDevice};
    return std::span{scopes}.first(indexOf(widest));
}

/// The effective scope of an atomic. In shared memory it is at most the workgroup, whatever scope the atomic names.
Scope reachOf(const Access& access, const Places& places) {
    return std::min(access.coherence,
                    places.region->memory->storage == Storage::eShared ? Scope::eWorkgroup : Scope::eDevice);
}

/// Visits the address of each lane, and skips a lane that has the same address as the one before it.
void forEachAddress(const Places& places, LaneMask lanes, auto visit) {
    const std::byte* last = nullptr;
    lanes.forEach([&](std::uint32_t lane) {
        const std::byte* place = &places.region->bytes[places.of(lane)];
        if (std::exchange(last, place) != place) visit(place);
    });
}

void join(StorageClocks& all, const StorageClocks& other) {
    for (std::size_t storage = 0; storage < storageKinds; ++storage) all[storage].join(other[storage]);
}

} // namespace

Ordering::Ordering(const Launch& launch, DeviceOrder& device)
    : device_(&device), subgroups_(launch.subgroupCount), laneBarriers_(launch.subgroupCount),
      syncStates_(launch.program->hasReleaseAcquire ? launch.subgroupCount : 0) {}

// The subgroups' barrier times need no reset: those that an earlier workgroup left precede this workgroup's start.
void Ordering::onWorkgroupStart(std::uint64_t number) {
    workgroup_ = number;
    lastBarrier_ = sharedBarrier_ = now_ = ++device_->clock;
    if (syncStates_.empty()) return;
    std::ranges::fill(syncStates_, SyncState{});
    releasedLocally_.clear();
}

void Ordering::onWorkgroupBarrier(const Fence& fence) {
    const bool isWide = fence.scope >= Scope::eWorkgroup;
    const bool synchronizes = fence.reachesOtherWorkgroups() && !syncStates_.empty();
    lastBarrier_ = now_ = ++device_->clock;
    if (!syncStates_.empty()) mergeSyncStates();
    for (std::uint32_t turn = 0; turn < subgroups_.size(); ++turn) {
        Clocks& clocks = subgroups_[turn];
        for (std::size_t storage = 0; isWide && fence.releases && storage < storageKinds; ++storage)
            if (fence.orders[storage]) clocks.fenced[storage] = now_;
        clocks.published = clocks.fenced;
        if (synchronizes) onFence(turn, fence);
    }
    if (isWide && fence.covers(Storage::eShared)) sharedBarrier_ = now_;
}

/// At a workgroup barrier, gives every subgroup the union of all subgroups' release and acquire state.
void Ordering::mergeSyncStates() {
    releasedLocally_.clear();
    if (!std::exchange(hasUnmergedSync_, false)) return;
    constexpr std::size_t device = indexOf(Scope::eDevice);
    SyncState all;
    for (std::uint32_t turn = 0; turn < syncStates_.size(); ++turn) {
        SyncState& own = syncStates_[turn];
        for (std::size_t storage = 0; storage < storageKinds; ++storage)
            all.releases[device][storage].covered.join(coveredBy(own.releases[device][storage], turn));
        join(all.observed[device], own.observed[device]);
        join(all.acquired, own.acquired);
    }
    std::ranges::fill(syncStates_, all);
}

void Ordering::onSubgroupBarrier(const Subgroup& group) {
    Clocks& clocks = subgroups_[group.turn];
    (group.active() == group.present ? clocks.fullBarrier : clocks.partialBarrier) = now_ = ++device_->clock;
    if (group.active() == group.present) return;
    const std::size_t lanes = group.lanes();
    std::vector<Clock>& times = laneBarriers_[group.turn];
    times.resize(lanes * lanes);
    std::array<Clock, maxLanes> known{};
    group.active().forEach([&](std::uint32_t lane) {
        for (std::size_t other = 0; other < lanes; ++other)
            known[other] = std::max(known[other], times[lane * lanes + other]);
        known[lane] = now_;
    });
    group.active().forEach([&](std::uint32_t lane) { std::copy_n(known.begin(), lanes, &times[lane * lanes]); });
}

void Ordering::onFence(std::uint32_t turn, const Fence& fence) {
    now_ = ++device_->clock;
    if (fence.scope == Scope::eSubgroup) subgroups_[turn].subgroupFence = now_;
    for (std::size_t storage = 0; storage < storageKinds; ++storage) {
        if (!fence.orders[storage]) continue;
        if (fence.releases && fence.scope >= Scope::eWorkgroup) subgroups_[turn].fenced[storage] = now_;
        if (syncStates_.empty()) continue;
        SyncState& own = syncStates_[turn];
        const bool isShared = storage == indexOf(Storage::eShared);
        const auto scopes = scopesUpTo(isShared ? std::min(fence.scope, Scope::eWorkgroup) : fence.scope);
        hasUnmergedSync_ = hasUnmergedSync_ || !isShared;
        for (const Scope scope : scopes)
            if (fence.acquires) own.acquired[storage].join(own.observed[indexOf(scope)][storage]);
        for (const Scope scope : scopes)
            if (fence.releases) own.releases[indexOf(scope)][storage] = {now_, lastBarrier_, own.acquired[storage]};
    }
}

/// Returns the accesses that a release makes visible: those that its subgroup had made or acquired, and all that the
/// workgroup made before its last barrier. This is computed on demand, since few fences are followed by an atomic.
const VectorClock& Ordering::coveredBy(Release& release, std::uint32_t turn) const {
    if (release.covered.at(workgroup_, turn + 1) >= release.fence) return release.covered;
    std::vector<Clock> clocks(turn + 2, release.lastBarrier);
    clocks.back() = release.fence;
    release.covered.raise(workgroup_, std::move(clocks));
    return release.covered;
}

StorageClocks* Ordering::releasedAt(const std::byte* place, Scope scope, std::uint32_t turn, bool creates) {
    const auto lookUp = [&](auto& map, const auto& key) -> StorageClocks* {
        if (creates) return &map[key];
        const auto found = map.find(key);
        return found != map.end() ? &found->second : nullptr;
    };
    if (scope == Scope::eDevice) return lookUp(device_->released, place);
    return lookUp(releasedLocally_, std::pair{place, scope == Scope::eSubgroup ? turn + 1 : 0});
}

void Ordering::onAtomicRead(std::uint32_t turn, const Access& access, const Places& places, LaneMask lanes) {
    SyncState& own = syncStates_[turn];
    for (const Scope scope : scopesUpTo(reachOf(access, places))) {
        if (scope == Scope::eDevice ? device_->released.empty() : releasedLocally_.empty()) continue;
        forEachAddress(places, lanes, [&](const std::byte* place) {
            const StorageClocks* released = releasedAt(place, scope, turn, false);
            if (released == nullptr) return;
            hasUnmergedSync_ = true;
            join(own.observed[indexOf(scope)], *released);
            for (std::size_t storage = 0; storage < storageKinds; ++storage) {
                if (!access.acquires[storage]) continue;
                own.acquired[storage].join((*released)[storage]);
                now_ = ++device_->clock;
            }
        });
    }
}

void Ordering::onAtomicWrite(std::uint32_t turn, const Access& access, const Places& places, LaneMask lanes) {
    SyncState& own = syncStates_[turn];
    if (access.releases != StorageSet{}) now_ = ++device_->clock;
    for (const Scope scope : scopesUpTo(reachOf(access, places))) {
        StorageClocks covered;
        for (std::size_t storage = 0; storage < storageKinds; ++storage) {
            Release& fence = own.releases[indexOf(scope)][storage];
            if (access.releases[storage]) {
                Release byAtomic{now_, lastBarrier_, own.acquired[storage]};
                covered[storage] = coveredBy(byAtomic, turn);
            } else if (scope == Scope::eDevice || fence.fence > lastBarrier_) {
                covered[storage] = coveredBy(fence, turn);
            }
        }
        const bool releases = !std::ranges::all_of(covered, &VectorClock::empty);
        if (!releases && access.isReadModifyWrite) continue;
        forEachAddress(places, lanes, [&](const std::byte* place) {
            StorageClocks* released = releasedAt(place, scope, turn, releases);
            // A read-modify-write continues the release sequence of its variable, and a store starts a new one.
            if (access.isReadModifyWrite) join(*released, covered);
            else if (released != nullptr) *released = covered;
        });
    }
}

std::optional<Ordering::Relation> Ordering::relationByAtomics(const Earlier& earlier, const Subgroup& group,
                                                              const Access& access, Storage storage) const {
    if (syncStates_.empty() || earlier.workgroup == Earlier::unknownWorkgroup) return std::nullopt;
    const auto covers = [&](const StorageClocks& all) {
        const VectorClock& clocks = all[indexOf(storage)];
        return earlier.clock <
               std::max(clocks.at(earlier.workgroup, 0), clocks.at(earlier.workgroup, earlier.turn + 1));
    };
    const Scope distance = distanceTo(earlier, group);
    // Without `coherent`, a write may stay in one compute unit's cache, and a read may hit a stale line in another's.
    const bool isCoherent =
        earlier.access->role == Access::Role::eRead ||
        (earlier.access->coherence >= distance && (access.role != Access::Role::eRead || access.coherence >= distance));
    const SyncState& own = syncStates_[group.turn];
    if (isCoherent && covers(own.acquired)) return Relation::eOrdered;
    if (distance == Scope::eDevice || std::ranges::none_of(own.observed, covers)) return std::nullopt;
    return Relation::eAtomicWithoutFence;
}

Ordering::Relation Ordering::relation(const Earlier& earlier, const Subgroup& group, std::uint32_t lane,
                                      const Access& access, Storage storage) const {
    if (earlier.clock == Earlier::forgotten) return Relation::eOrdered;
    if (earlier.workgroup != workgroup_)
        return relationByAtomics(earlier, group, access, storage).value_or(Relation::eOtherWorkgroup);
    const Clocks& theirs = subgroups_[earlier.turn];
    const bool isSameSubgroup = earlier.turn == group.turn;
    if (isSameSubgroup && (earlier.lane == lane || earlier.clock < theirs.fullBarrier)) return Relation::eOrdered;
    if (isSameSubgroup && earlier.clock < theirs.partialBarrier &&
        earlier.clock < laneBarriers_[group.turn][lane * group.lanes() + earlier.lane])
        return Relation::eOrdered;
    const bool isBeforeBarrier = earlier.clock < lastBarrier_;
    if (isBeforeBarrier &&
        (earlier.access->role == Access::Role::eRead || earlier.clock < theirs.published[indexOf(storage)]))
        return Relation::eOrdered;
    if (const std::optional<Relation> byAtomics = relationByAtomics(earlier, group, access, storage)) return *byAtomics;
    if (isBeforeBarrier) return Relation::eBarrierWithoutFence;
    if (!isSameSubgroup) return Relation::eOtherSubgroup;
    return earlier.clock < theirs.subgroupFence ? Relation::eSameSubgroupFenced : Relation::eSameSubgroup;
}

} // namespace vksg::sim
