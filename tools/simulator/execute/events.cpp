#include "events.hpp"

#include "../checks/undefined.hpp"

#include <fmt/core.h>

namespace vksg::sim {
namespace {

/// Returns the lanes that access an address which a lower-numbered lane in `writers` has just written.
LaneMask lanesAfterWriters(const Places& places, LaneMask writers) {
    std::vector<std::uint64_t> written;
    return places.lanes.where([&](std::uint32_t lane) {
        const bool isWritten = std::ranges::find(written, places.of(lane)) != written.end();
        if (!isWritten && writers.has(lane)) written.push_back(places.of(lane));
        return isWritten;
    });
}

} // namespace

[[gnu::noinline]] void onUndefinedUse(Subgroup& group, const Op& op, std::uint32_t lane, const Undefined& undefined,
                                      const std::function<std::string()>& use) {
    Checks& checks = group.checks();
    if (undefined.cause == Cause::eRace || undefined.cause == Cause::ePrecheck) {
        checks.races.onUse(undefined.origin);
        return;
    }
    Fault& fault = reportUndefined(group, op, lane, undefined, use, checks.faults);
    if (undefined.cause == Cause::eUnwritten && fault.count == 1) checks.races.onUnwrittenUse(undefined.origin, fault);
}

[[gnu::noinline]] LaneAddress onAddress(Subgroup& group, const Op& op, const Access& access, std::uint32_t lane,
                                        std::uint32_t scalar) {
    ++group.outcome().slowSteps;
    LaneAddress address = checkAddress(group, op, access, lane, scalar, group.checks().faults, group.outcome());
    if (!address.hasUndefinedIndex) return address;
    if (scalar == 0)
        onUndefinedUse(group, op, lane, address.undefined,
                       [&] { return fmt::format("addresses {} with", access.name); });
    address.undefined = {};
    return address;
}

std::span<const Races::Taint> onRead(Subgroup& group, const Access& access, const Places& places, std::uint32_t bytes) {
    Races& races = group.checks().races;
    races.tainted.clear();
    places.region->memory->history.onRead(group, races, access, places, bytes);
    group.outcome().atomicsCompeted |= access.isFlagRead() && !access.waits;
    if (access.isFlagRead()) onSynchronizingAccess(group, access, places, {}, false);
    return races.tainted;
}

bool beforeWrite(Subgroup& group, const Places& places, std::uint32_t bytes) {
    Memory* memory = places.region->memory;
    if (memory == nullptr) return false;
    if (memory->storage == Storage::eShared) return true;
    group.outcome().wrote = true;
    memory->backup.save(*group.launch, places, bytes);
    return true;
}

[[gnu::noinline]] void onSynchronizingAccess(Subgroup& group, const Access& access, const Places& places,
                                             LaneMask writers, bool changed) {
    Workgroup& workgroup = group.workgroup();
    if (group.program().hasReleaseAcquire) {
        if (access.isFlagRead()) workgroup.ordering.onAtomicRead(group.turn, access, places, places.lanes);
        if (writers.any()) workgroup.ordering.onAtomicWrite(group.turn, access, places, writers);
        // Lanes that update one address do so in turn, so the later ones read what the earlier ones have released.
        if (access.isFlagRead() && writers.any())
            workgroup.ordering.onAtomicRead(group.turn, access, places, lanesAfterWriters(places, writers));
    }
    const bool polls = access.isFlagRead() && !changed;
    const std::uint32_t lane = places.lanes.first();
    if (polls) workgroup.poll = {workgroup.poll.count + 1, &access, places.region, places.of(lane), &group, lane};
    // A workgroup that may be in an endless spin-wait yields at once, so that the endless loop is detected sooner.
    const bool mayBeStuck = polls && group.checks().progress.isIdle();
    if (group.dispatch().schedule == inOrder && !mayBeStuck) return;
    group.yield();
    workgroup.endsTurn |= polls || places.region->memory->storage != Storage::eShared;
}

[[gnu::noinline]] void onValueWritten(Subgroup& group, const Access& access, const Region& region, std::uint64_t offset,
                                      std::uint32_t lane, const Undefined& value) {
    if (region.memory->storage == Storage::eShared) {
        region.memory->undefined.store(region.start + offset, access.bytes, value);
    } else if (value) {
        onUndefinedUse(group, group.program().ops[access.op], lane, value, [&] {
            return fmt::format("sets {} to", nameAt(group.program(), access, offset, region.image));
        });
    }
}

} // namespace vksg::sim
