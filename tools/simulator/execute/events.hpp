#pragma once

#include "../checks/bounds.hpp"
#include "../checks/progress.hpp"
#include "../checks/races.hpp"

/// The hooks through which loads, stores and atomics report each memory access to the race and other checks.
namespace vksg::sim {

/// The state of the race, deadlock and coverage checks for a whole run. They share nothing but the list of faults.
struct Checks {
    Checks(const Program& program, std::vector<Races::EarlyRead> earlyReads, bool recordsAll)
        : faults(program), races(faults, program, std::move(earlyReads), recordsAll), blocksRun(program.blocks.size()) {
    }
    Checks(const Checks&) = delete;
    Checks& operator=(const Checks&) = delete;

    Faults faults;
    Races races;
    Progress progress{faults};
    Recorder coverage;
    std::vector<std::uint8_t> blocksRun; ///< For each basic block of the program, whether any subgroup has run it.
};

/// Reports that a lane uses an undefined value. `use` returns the verb for the message, such as "branches on".
void onUndefinedUse(Subgroup& group, const Op& op, std::uint32_t lane, const Undefined& undefined,
                    const std::function<std::string()>& use);

/// Computes one lane's address for one scalar, and checks for indices that are undefined or out of bounds.
LaneAddress onAddress(Subgroup& group, const Op& op, const Access& access, std::uint32_t lane, std::uint32_t scalar);

/// Checks for races when each lane reads `bytes` bytes. Returns the bytes that raced, valid until the next read.
std::span<const Races::Taint> onRead(Subgroup& group, const Access& access, const Places& places, std::uint32_t bytes);

/// Backs up the memory before each lane writes `bytes` bytes to it. Returns false if the memory is read-only.
bool beforeWrite(Subgroup& group, const Places& places, std::uint32_t bytes);

/// Records an atomic or volatile access. `writers` are the lanes that wrote, and `changed` says if memory changed.
void onSynchronizingAccess(Subgroup& group, const Access& access, const Places& places, LaneMask writers, bool changed);

/// Checks a finished write of `bytes` bytes at `skip` bytes past each lane's offset. `unchanged` is 1 for each lane
/// that rewrote the old value. `writers` leaves out the lanes whose compare-and-swap failed.
inline void onWrite(Subgroup& group, const Access& access, const Places& places, std::uint32_t skip,
                    std::uint32_t bytes, const LaneWords& unchanged, LaneMask writers) {
    Memory& memory = *places.region->memory;
    Checks& checks = group.checks();
    memory.history.onWrite(group, checks.races, access, places, skip, bytes, unchanged);
    if (!access.isFlagWrite() && !checks.progress.isIdle()) return;
    const bool changed =
        (places.lanes & lanesWhere(group.lanes(), [&](auto i) { return loadChunk(&unchanged[i]) == 0; })).any();
    if (changed && memory.storage != Storage::eShared) checks.progress.onMemoryChange();
    if (access.isFlagWrite()) onSynchronizingAccess(group, access, places, writers, changed);
}

/// Handles one lane's write of a value that may be undefined. Shared memory remembers whether the value is undefined.
/// In any other memory, writing an undefined value is reported as a use of it.
void onValueWritten(Subgroup& group, const Access& access, const Region& region, std::uint64_t offset,
                    std::uint32_t lane, const Undefined& value);

/// Returns whether and why the value at `offset` is undefined. `region.memory` must not be null.
inline Undefined undefinedInMemory(const Access& access, const Region& region, std::uint64_t offset) {
    return region.memory->undefined.load(region.start + offset, access.bytes,
                                         {access.op, static_cast<std::uint32_t>(offset), Cause::eUnwritten});
}

} // namespace vksg::sim
