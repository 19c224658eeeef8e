#include "ordering.hpp"

#include <bitset>

namespace vksg::sim {
namespace {

constexpr std::size_t indexOf(Storage storage) { return static_cast<std::size_t>(storage); }

constexpr std::size_t maxSubgroups = 4096;

} // namespace

Ordering::Ordering(std::uint32_t subgroups, bool handsOver)
    : subgroups_(subgroups), lanesMet_(subgroups), lastSignals_(handsOver ? signalEntries : 0) {}

// Nothing else needs to start anew, since every clock of an earlier workgroup is before this one's start.
void Ordering::startWorkgroup() {
    if (lastDeviceSignal_ < workgroupStart_)
        while (!releases_.empty() && releases_.back().clock >= workgroupStart_) releases_.pop_back();
    workgroupStart_ = phaseStart_ = sharedSettled_ = ++now_;
    deviceHeard_ = 0;
    if (handsOver()) std::ranges::fill(subgroups_, Clocks{});
}

void Ordering::applyFence(Clocks& clocks, const Fence& fence) const {
    for (std::size_t storage = 0; storage < storageKinds; ++storage) {
        if (!fence.orders[storage]) continue;
        if (fence.releases) clocks.fenced[storage] = now_;
        if (!fence.acquires) continue;
        clocks.acquired[storage].workgroup = clocks.heard.workgroup;
        if (fence.scope == Scope::eDevice) clocks.acquired[storage].device = clocks.heard.device;
    }
}

void Ordering::logFence(std::uint32_t turn, const Fence& fence) {
    if (!handsOver() || !fence.releases || std::ranges::count(fence.orders, true) == 0) return;
    releases_.push_back({now_, phaseStart_, workgroupStart_, turn, fence.orders, fence.scope == Scope::eDevice});
    lastFence_ = now_;
}

void Ordering::passWorkgroupBarrier(const Fence& fence) {
    phaseStart_ = ++now_;
    const bool isWide = fence.scope >= Scope::eWorkgroup;
    if (isWide && fence.orders[indexOf(Storage::eShared)]) sharedSettled_ = now_;
    // After a barrier, any subgroup's signal releases what the others have fenced.
    if (lastFence_ >= workgroupStart_) lastFence_ = now_;
    if (fence.scope == Scope::eDevice) logFence(Release::allSubgroups, fence);
    std::array<Clock, storageKinds> acquired{};
    for (Clocks& clocks : subgroups_) {
        clocks.heard.device = deviceHeard_;
        if (isWide) applyFence(clocks, fence);
        clocks.published = clocks.fenced;
        for (std::size_t i = 0; i < storageKinds; ++i) acquired[i] = std::max(acquired[i], clocks.acquired[i].device);
    }
    if (deviceHeard_ == 0) return;
    for (Clocks& clocks : subgroups_)
        for (std::size_t i = 0; i < storageKinds; ++i) clocks.acquired[i].device = acquired[i];
}

void Ordering::passSubgroupBarrier(const Subgroup& group) {
    Clocks& clocks = subgroups_[group.turn];
    (group.active() == group.present ? clocks.met : clocks.partlyMet) = ++now_;
    if (group.active() == group.present) return;
    const std::size_t lanes = group.lanes();
    std::vector<Clock>& met = lanesMet_[group.turn];
    met.resize(lanes * lanes);
    std::array<Clock, maxLanes> known{};
    group.active().forEach([&](std::uint32_t lane) {
        for (std::size_t other = 0; other < lanes; ++other)
            known[other] = std::max(known[other], met[lane * lanes + other]);
        known[lane] = now_;
    });
    group.active().forEach([&](std::uint32_t lane) { std::copy_n(known.begin(), lanes, &met[lane * lanes]); });
}

void Ordering::passFence(const Subgroup& group, const Fence& fence) {
    ++now_;
    if (fence.scope == Scope::eSubgroup) subgroups_[group.turn].fencedInStep = now_;
    if (fence.scope < Scope::eWorkgroup) return;
    applyFence(subgroups_[group.turn], fence);
    logFence(group.turn, fence);
}

void Ordering::signal(const Subgroup& group, bool toDevice) {
    ++now_;
    Horizon& signalled = subgroups_[group.turn].signalled;
    // Only the first signal after a fence adds anything.
    if (lastFence_ < workgroupStart_ || lastFence_ < (toDevice ? signalled.device : signalled.workgroup)) return;
    signalled = {now_, toDevice ? now_ : signalled.device};
    if (toDevice) lastDeviceSignal_ = now_;
    releases_.push_back({now_, phaseStart_, workgroupStart_, group.turn, {}, toDevice});
}

bool Ordering::listen(const Subgroup& group, const std::byte* place, bool toDevice) {
    const Clock signal = lastSignalAt(place);
    Horizon& heard = subgroups_[group.turn].heard;
    heard.workgroup = std::max(heard.workgroup, signal);
    if (toDevice) heard.device = std::max(heard.device, signal);
    else if (signal >= workgroupStart_) heard.device = deviceHeard_; // Its writer may be passing on what it heard.
    deviceHeard_ = std::max(deviceHeard_, heard.device);
    return signal != 0 && signal < workgroupStart_;
}

/// The time of the first signal that follows a fence that follows the access, or one past `latest`.
Clock Ordering::releaseOf(const Earlier& earlier, Storage storage, bool toDevice, Clock latest) const {
    std::bitset<maxSubgroups> fenced;
    Clock firstFence = ~Clock{0};
    for (auto entry = std::ranges::upper_bound(releases_, earlier.clock, {}, &Release::clock);
         entry != releases_.end() && entry->clock <= latest && entry->workgroupStart <= earlier.clock; ++entry) {
        if (toDevice && !entry->toDevice) continue;
        if (entry->fences == std::array<bool, storageKinds>{}) {
            if (fenced[entry->turn] || firstFence <= entry->phaseStart) return entry->clock;
        } else if (entry->fences[indexOf(storage)] &&
                   (entry->turn == earlier.turn || earlier.clock < entry->phaseStart)) {
            firstFence = std::min(firstFence, entry->clock);
            if (entry->turn != Release::allSubgroups) fenced[entry->turn] = true;
        }
    }
    return latest + 1;
}

std::optional<Ordering::Relation> Ordering::handover(const Earlier& earlier, const Subgroup& group,
                                                     const Access& access, Storage storage) const {
    const bool apart = earlier.clock < workgroupStart_;
    const auto timeOf = [&](const Horizon& horizon) { return apart ? horizon.device : horizon.workgroup; };
    const Clocks& own = subgroups_[group.turn];
    const Clock heard = timeOf(own.heard);
    if (earlier.clock >= heard) return std::nullopt;
    const Clock release = releaseOf(earlier, storage, apart, heard);
    if (earlier.access->role == Access::Role::eRead) {
        if (release <= heard) return Relation::eOrdered;
        return apart ? std::optional{Relation::eHandoverWithoutFence} : std::nullopt;
    }
    // Whoever takes the last ticket has seen all the others taken, and may reset their counter.
    const bool resetsTickets =
        apart && earlier.access->isAtomic && earlier.access->isUsed && access.role == Access::Role::eWrite;
    if (release > heard) return resetsTickets ? std::optional{Relation::eHandoverWithoutFence} : std::nullopt;
    // Without `coherent`, a write may stay in one unit's cache, and a read may be served from another's.
    const Scope needed = apart ? Scope::eDevice : Scope::eWorkgroup;
    if (earlier.access->coherence < needed || (access.role == Access::Role::eRead && access.coherence < needed))
        return apart ? std::nullopt : std::optional{Relation::eHandoverWithoutFence};
    return release <= timeOf(own.acquired[indexOf(storage)]) ? Relation::eOrdered : Relation::eHandoverWithoutFence;
}

Ordering::Relation Ordering::relation(const Earlier& earlier, const Subgroup& group, std::uint32_t lane,
                                      const Access& access, Storage storage) const {
    if (earlier.clock == Earlier::forgotten) return Relation::eOrdered;
    if (earlier.clock < workgroupStart_)
        return handover(earlier, group, access, storage).value_or(Relation::eOtherWorkgroup);
    const Clocks& theirs = subgroups_[earlier.turn];
    const bool inStep = earlier.turn == group.turn;
    if (inStep && (earlier.lane == lane || earlier.clock < theirs.met)) return Relation::eOrdered;
    if (inStep && earlier.clock < theirs.partlyMet &&
        earlier.clock < lanesMet_[group.turn][lane * group.lanes() + earlier.lane])
        return Relation::eOrdered;
    if (earlier.clock < phaseStart_) {
        const bool needsFence = earlier.access->role != Access::Role::eRead;
        return needsFence && earlier.clock >= theirs.published[indexOf(storage)] ? Relation::eBarrierWithoutFence
                                                                                 : Relation::eOrdered;
    }
    if (const std::optional<Relation> handed = handover(earlier, group, access, storage)) return *handed;
    if (!inStep) return Relation::eOtherSubgroup;
    return earlier.clock < theirs.fencedInStep ? Relation::eSameSubgroupFenced : Relation::eSameSubgroup;
}

} // namespace vksg::sim
