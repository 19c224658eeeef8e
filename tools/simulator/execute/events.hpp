#pragma once

#include "../checks/bounds.hpp"
#include "../checks/progress.hpp"
#include "../checks/races.hpp"

/// The events that handlers raise for accesses to memory. Each function passes its event to the checks that need it.
namespace vksg::sim {

/// The checks whose state lasts for a whole run. They share nothing but the list of faults.
struct Checks {
    Checks(const Launch& launch, std::vector<Races::EarlyRead> earlyReads, bool recordsAll)
        : faults(*launch.program), bounds(faults), races(faults, *launch.program, std::move(earlyReads), recordsAll),
          progress(faults) {}
    Checks(const Checks&) = delete;
    Checks& operator=(const Checks&) = delete;

    Faults faults;
    Bounds bounds;
    Races races;
    Progress progress;
    Recorder coverage;
};

/// A lane uses an undefined value. `use` gives the words for what it does with it, such as "branches on".
void onUndefinedUse(Subgroup& group, const Op& op, std::uint32_t lane, const Undefined& undefined,
                    const std::function<std::string()>& use);

/// A lane addresses one scalar with an index that may be undefined or out of bounds.
LaneAddress onAddress(Subgroup& group, const Op& op, const Access& access, std::uint32_t lane, std::uint32_t scalar);

/// Lanes have read `bytes` at each place. Returns the parts that raced, which stay valid until the next read.
std::span<const Races::Taint> onRead(Subgroup& group, const Access& access, const Places& places, std::uint32_t bytes);

/// Lanes are about to write `bytes` at each place. Returns false if the region cannot be written.
bool beforeWrite(Subgroup& group, const Places& places, std::uint32_t bytes);

/// Lanes have made an atomic or volatile access. `writers` are those that wrote, and `changed` says if any value did.
void onSynchronizingAccess(Subgroup& group, const Access& access, const Places& places, LaneMask writers, bool changed);

/// Lanes have written `bytes`, starting `skip` bytes past each place. `unchanged` is 1 for each that wrote the value
/// that was there. `writers` leaves out the lanes whose compare-and-swap failed.
inline void onWrite(Subgroup& group, const Access& access, const Places& places, std::uint32_t skip,
                    std::uint32_t bytes, const LaneWords& unchanged, LaneMask writers) {
    Memory& memory = *places.region->memory;
    Checks& checks = group.checks();
    memory.history.onWrite(group, checks.races, access, places, skip, bytes, unchanged);
    if (!access.isFlagWrite() && !checks.progress.isQuiet()) return;
    const bool changed =
        (places.lanes & lanesWhere(group.lanes(), [&](auto i) { return loadChunk(&unchanged[i]) == 0; })).any();
    if (changed && memory.storage != Storage::eShared) checks.progress.onMemoryChange();
    if (access.isFlagWrite()) onSynchronizingAccess(group, access, places, writers, changed);
}

/// A lane writes a value that may be undefined, at an offset in the region. Shared memory keeps that state, and
/// anywhere else the write is a use of the value.
void onValueWritten(Subgroup& group, const Access& access, const Region& region, std::uint64_t offset,
                    std::uint32_t lane, const Undefined& value);

/// How far the value is undefined that an access finds at an offset in a region, which must have a Memory.
inline Undefined undefinedInMemory(const Access& access, const Region& region, std::uint64_t offset) {
    return region.memory->undefined.load(region.start + offset, access.bytes,
                                         {access.op, static_cast<std::uint32_t>(offset), Cause::eUnwritten});
}

} // namespace vksg::sim
