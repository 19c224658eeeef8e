#include "races.hpp"

#include "../execute/run.hpp"
#include "bounds.hpp"

#include <fmt/core.h>

#include <ranges>

namespace vksg::sim {
namespace {

using Role = Access::Role;
using Relation = Ordering::Relation;

/// Of each site, only this many reads are followed to their use.
constexpr std::uint32_t maxEarlyReads = 1U << 16;
constexpr std::uint32_t nobody = ~0U;

std::uint32_t invocationOf(std::uint32_t turn, std::uint32_t lane) { return turn * maxLanes + lane; }

/// The one of the two that only reads, if either does.
const Access* readerOf(const Races::Conflict& conflict) {
    if (conflict.access->role == Role::eRead) return conflict.access;
    return conflict.earlier.access->role == Role::eRead ? conflict.earlier.access : nullptr;
}

/// Why no GPU is known to go wrong, or null.
const char* excuseFor(const Races::Conflict& conflict) {
    const Access& now = *conflict.access;
    const Access& before = *conflict.earlier.access;
    const Access* reader = readerOf(conflict);
    switch (conflict.relation) {
    case Relation::eBarrierWithoutFence:
        return "The barrier between them does not cover this memory, so Vulkan wants a memory barrier for it too";
    case Relation::eHandoverWithoutFence:
        return "An atomic orders them, but Vulkan also wants a memory barrier on each side, and coherent memory";
    case Relation::eSameSubgroupFenced: return "They run in step, but Vulkan wants subgroupBarrier() between them";
    case Relation::eSameSubgroup:
        if (now.isVolatile && before.isVolatile)
            return "They run in step and the memory is volatile, but Vulkan wants subgroupBarrier() between them";
        if (reader == &before && before.exchangedFrom < now.op && now.op < before.exchangedUntil)
            return "A subgroup operation has taken what was read, but Vulkan wants subgroupBarrier() between them";
        break;
    default: break;
    }
    // An update that has been made is lost or not, even to a write of its result.
    const bool isUpdate = !before.overwrites || (now.role == Role::eAtomicWrite && now.isUsed);
    if ((conflict.isOneValue && !isUpdate) || (conflict.earlier.changedNothing && reader == &now))
        return "The value is the same in either order";
    if (reader == nullptr) return nullptr;
    if (reader->waits && !(now.isAtomic && before.isAtomic))
        return "The read waits for the write, which works, but Vulkan wants both to be atomic";
    if (reader->peek == Access::Peek::eBeforeCompareExchange && (now.isAtomic != before.isAtomic))
        return "A compare-and-swap checks what is read";
    return nullptr;
}

std::string describe(const Races::Conflict& conflict, const char* excuse) {
    const Run& run = *conflict.group->run;
    const Program& program = *run.program;
    const Access& now = *conflict.access;
    const Earlier& earlier = conflict.earlier;
    const bool apart = earlier.clock < run.ordering.workgroupStart();
    std::string text =
        fmt::format("{} {} {}, which {} {}{}", run.who(*conflict.group, conflict.lane),
                    now.role == Role::eRead ? "reads" : "writes", nameAt(program, now, conflict.offset, conflict.image),
                    apart ? "another workgroup" : run.invocationAt(run.subgroups[earlier.turn], earlier.lane),
                    earlier.access->role == Role::eRead ? "read" : "wrote",
                    run.faults.lineOf(program.ops[earlier.access->op], program.ops[now.op]));
    if (!apart && conflict.relation >= Relation::eSameSubgroupFenced) text += " with no barrier between";
    if (excuse != nullptr) return text + ". " + excuse;
    if (now.isAtomic && earlier.access->isAtomic) return text + ". The scope of these atomics is too narrow";
    if (apart && run.ordering.handsOver() && now.role == Role::eRead)
        return text + ". To hand data over, make it coherent, and put a memory barrier before the atomic";
    return text;
}

} // namespace

Races::Races(std::size_t sites, std::vector<EarlyRead> found)
    : found_(std::move(found)), foundSites_(sites), earlyCounts_(sites), sources_(sites) {
    std::ranges::sort(found_, {}, &EarlyRead::key);
    for (const EarlyRead& read : found_) foundSites_[read.site] = true;
}

void Races::report(const Conflict& conflict) {
    using Severity = Faults::Severity;
    Run& run = *conflict.group->run;
    const Access& now = *conflict.access;
    const Earlier& earlier = conflict.earlier;
    const Access* reader = readerOf(conflict);
    const char* excuse = excuseFor(conflict);
    // An access from so long ago that its time is lost cannot be found again.
    const bool canFollow =
        reader != nullptr && !reader->isAtomic && (reader == &now || earlier.clock != Earlier::inAnEarlierWorkgroup);
    Severity severity = canFollow ? Severity::eUnsettled : Severity::eFault;
    if (excuse != nullptr) severity = Severity::eNote;
    Fault& fault = run.faults.report(
        FaultKind::eRace, run.program->ops[now.op], sources_[now.site] | sources_[earlier.access->site],
        [&] { return describe(conflict, excuse); }, severity);
    const bool apart = earlier.clock < run.ordering.workgroupStart();
    fault.betweenWorkgroups = apart && (fault.count == 1 || fault.betweenWorkgroups);
    fault.betweenWrites =
        now.role == Role::eWrite && earlier.access->role == Role::eWrite && (fault.count == 1 || fault.betweenWrites);
    if (severity != Severity::eUnsettled) return;

    unsettled_[&fault].insert(reader->op);
    if (!reader->isUsed) return;
    const bool peeks = reader->peek == Access::Peek::eBeforeUpdate && (now.isAtomic || earlier.access->isAtomic);
    const Cause cause = peeks ? Cause::ePeek : Cause::eRace;
    if (reader == &now) {
        tainted.push_back({conflict.lane, conflict.byte, cause});
    } else if (earlyCounts_[reader->site] < maxEarlyReads) {
        ++earlyCounts_[reader->site];
        const std::uint32_t writer = apart ? nobody : invocationOf(conflict.group->turn, conflict.lane);
        early_.push_back({reader->op, {reader->site, writer, earlier.clock, conflict.place, cause}});
    }
}

void Races::taintIfFound(const Subgroup& group, std::uint32_t lane, const Access& access, std::uint64_t place,
                         std::uint32_t byte) {
    const std::tuple key{access.site, group.run->ordering.now(), place};
    for (const EarlyRead& read : std::ranges::equal_range(found_, key, {}, &EarlyRead::key)) {
        if (read.writer == invocationOf(group.turn, lane)) continue;
        tainted.push_back({lane, byte, read.cause});
        return;
    }
}

std::vector<Races::EarlyRead> Races::earlyReads() const {
    if (std::ranges::all_of(early_, [&](const auto& entry) { return used_.contains(entry.first); })) return {};
    const auto reads = early_ | std::views::values;
    return {reads.begin(), reads.end()};
}

void Races::settle() {
    for (auto& [fault, reads] : unsettled_) {
        fault->note = std::ranges::none_of(reads, [&](Position read) { return used_.contains(read); });
        if (fault->note) fault->message += ". What is read has no effect on the results";
    }
}

} // namespace vksg::sim
