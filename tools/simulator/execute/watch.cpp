#include "watch.hpp"

#include "../checks/bounds.hpp"
#include "../checks/undefined.hpp"

#include <fmt/core.h>

namespace vksg::sim {
namespace {

bool reachesDevice(const Access& access, const Region& region) {
    return region.memory->storage != Storage::eShared && access.coherence == Scope::eDevice;
}

} // namespace

Marks marksInMemory(const Subgroup& group, const Access& access, const Region& region, std::uint64_t offset,
                    std::uint32_t bytes) {
    Marks marks;
    if (region.memory != nullptr) marks = region.memory->marks.load(region.start + offset, bytes);
    if (marks.undefined.cause == Cause::eUnwritten && marks.undefined.origin == 0 && !marks.undefined.partial)
        marks.undefined = {access.op, static_cast<std::uint32_t>(offset), Cause::eUnwritten};
    // Which value lies there follows from where values were put.
    marks.order = {marks.order.ofValue || marks.order.ofAddress, false, marks.order.ofBranch};
    if (group.traced)
        marks.inherit(
            {.order = {.ofValue = access.isAtomic && access.role == Access::Role::eRead}, .sources = region.sources});
    return marks;
}

void watchRead(Subgroup& group, const Access& access, const Places& places, std::span<const Slot> results) {
    Run& run = *group.run;
    Memory* memory = places.region->memory;
    if (memory == nullptr) return;
    memory->history.read(group, access, places, static_cast<std::uint32_t>(results.size()) * access.bytes);
    run.outcome.atomicsCompeted |= access.listens() && !access.waits;
    if (access.listens())
        places.lanes.forEach(
            [&](std::uint32_t lane) { exchangeSignals(group, access, *places.region, places.of(lane)); });
    for (const auto& [lane, byte, cause] : run.races.tainted) {
        const Slot result = results[byte / access.bytes];
        Marks marks = group.marks(result, lane);
        // A race explains why memory seems unwritten, and a race with a plain write weighs more than a peek.
        if (marks.undefined.cause != Cause::eRace) marks.undefined = {access.op, 0, cause};
        group.setMarks(result, lane, marks);
    }
    run.races.tainted.clear();
}

bool prepareWrite(Subgroup& group, const Places& places, std::uint32_t bytes) {
    Memory* memory = places.region->memory;
    if (memory == nullptr) return false;
    if (memory->storage == Storage::eShared) return true;
    group.run->outcome.wrote = true;
    memory->backup.save(*group.run, places, bytes);
    return true;
}

Marks marksToStore(Subgroup& group, const Access& access, const Region& region, std::uint64_t offset,
                   std::uint32_t lane, Marks value, const Marks& address) {
    const Run& run = *group.run;
    if (value.undefined && region.memory->storage != Storage::eShared) {
        reportUse(group, run.program->ops[access.op], lane, value,
                  [&] { return fmt::format("sets {} to", nameAt(*run.program, access, offset, region.image)); });
        value.undefined = {};
    }
    if (!group.traced) return value;
    if (!region.memory->isRead) value.sources = 0;
    value.order.ofAddress = address.order.any();
    value.order.ofBranch = value.order.ofBranch || run.steering.isSteered(group, lane);
    return value;
}

void signal(Subgroup& group, const Access& access, const Region& region) {
    Ordering& ordering = group.run->ordering;
    if (ordering.handsOver() && access.signals()) ordering.signal(group, reachesDevice(access, region));
}

void exchangeSignals(Subgroup& group, const Access& access, const Region& region, std::uint64_t offset) {
    Run& run = *group.run;
    if (!run.ordering.handsOver()) return;
    const std::byte* place = region.bytes.data() + offset;
    const bool isFromEarlierWorkgroup =
        access.listens() && run.ordering.listen(group, place, reachesDevice(access, region));
    if (access.signals()) run.ordering.leaveSignalAt(place);
    // A workgroup that took a ticket waits only for those that have begun.
    if (!isFromEarlierWorkgroup || !access.waits || run.program->takesTickets ||
        region.memory->storage == Storage::eShared)
        return;
    run.faults.note(FaultKind::eProgress, run.program->ops[access.op], [&] {
        return fmt::format(
            "{} waits for another workgroup to write {}. Vulkan does not promise that the other ever runs "
            "meanwhile, and Apple's GPUs may not run it",
            run.workgroupName(), nameAt(*run.program, access, offset, region.image));
    });
}

} // namespace vksg::sim
