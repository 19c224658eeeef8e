#include "races.hpp"

#include "../execute/workgroup.hpp"
#include "bounds.hpp"

#include <fmt/core.h>

#include <ranges>

namespace vksg::sim {
namespace {

using Role = Access::Role;
using Relation = Ordering::Relation;

/// The most reads per instruction that are tracked, after a later write raced with them, to see if their value is used.
constexpr std::uint32_t maxEarlyReads = 1U << 16;
constexpr std::uint32_t nobody = ~0U;

std::uint32_t invocationOf(std::uint32_t turn, std::uint32_t lane) { return turn * maxLanes + lane; }

bool isBetweenWorkgroups(const Races::Conflict& conflict) {
    return conflict.earlier.workgroup != conflict.group->workgroup().ordering.workgroup();
}

const Access* readerOf(const Races::Conflict& conflict) {
    if (conflict.access->role == Role::eRead) return conflict.access;
    return conflict.earlier.access->role == Role::eRead ? conflict.earlier.access : nullptr;
}

/// Returns why a race is harmless and gets only a warning, or null if it can give a wrong result on a real GPU.
const char* whyHarmless(const Races::Conflict& conflict) {
    const Access& now = *conflict.access;
    const Access& before = *conflict.earlier.access;
    const Access* reader = readerOf(conflict);
    switch (conflict.relation) {
    case Relation::eBarrierWithoutFence:
        return "The barrier between them does not cover this memory, so Vulkan wants a memory barrier for it too";
    case Relation::eAtomicWithoutFence:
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
    // A plain write can undo an atomic update, so their race is harmful even if both stored the same value this time.
    const bool isUpdate = !before.overwrites || (now.role == Role::eAtomicWrite && now.isUsed);
    if ((conflict.isSameValue && !isUpdate) || (conflict.earlier.changedNothing && reader == &now))
        return "The value is the same in either order";
    if (reader == nullptr) return nullptr;
    if (reader->waits && !(now.isAtomic && before.isAtomic))
        return "The read waits for the write, which works, but Vulkan wants both to be atomic";
    if (reader->precheck == Access::Precheck::eBeforeCompareExchange && (now.isAtomic != before.isAtomic))
        return "A compare-and-swap checks what is read";
    return nullptr;
}

std::string describe(const Races::Conflict& conflict, const char* harmless, const Faults& faults) {
    const Subgroup& group = *conflict.group;
    const Program& program = group.program();
    const Access& now = *conflict.access;
    const Earlier& earlier = conflict.earlier;
    const bool apart = isBetweenWorkgroups(conflict);
    std::string text =
        fmt::format("{} {} {}, which {} {}{}", group.who(conflict.lane), now.role == Role::eRead ? "reads" : "writes",
                    nameAt(program, now, conflict.offset, conflict.image),
                    apart ? "another workgroup" : group.launch->invocationName(earlier.turn, earlier.lane),
                    earlier.access->role == Role::eRead ? "read" : "wrote",
                    faults.lineOf(program.ops[earlier.access->op], program.ops[now.op]));
    if (!apart && conflict.relation >= Relation::eSameSubgroupFenced) text += " with no barrier between";
    if (harmless != nullptr) return text + ". " + harmless;
    if (now.isAtomic && earlier.access->isAtomic) return text + ". The scope of these atomics is too narrow";
    if (!apart || !program.interface.synchronizes || now.isAtomic || earlier.access->isAtomic) return text;
    return text + ". To hand data over, make it coherent, and put one memory barrier before the atomic that announces "
                  "it and another after the atomic that sees that";
}

} // namespace

Races::Races(Faults& faults, const Program& program, std::vector<EarlyRead> found, bool recordsAll)
    : faults_(&faults), program_(&program), found_(std::move(found)), foundSites_(program.accesses.size()),
      earlyCounts_(program.accesses.size()), sources_(program.accesses.size()) {
    std::ranges::sort(found_, {}, &EarlyRead::key);
    for (const EarlyRead& read : found_) foundSites_[read.site] = true;
    for (const std::atomic<bool>& known : program.isContended)
        mustRecord_.push_back(recordsAll || known.load(std::memory_order_relaxed) ? 1 : 0);
}

void Races::onMissedAccesses(std::span<const std::uint32_t> sites) {
    for (const std::uint32_t site : sites) {
        mustRecord_[site] = 1;
        program_->isContended[site].store(true, std::memory_order_relaxed);
    }
    missedAccesses_ = true;
}

void Races::onWaitForOtherWorkgroup(const Subgroup& group, const Access& access, std::uint64_t offset,
                                    const ImageView* image) {
    // A shader that takes indices from an atomic counter is assumed to wait only for workgroups that have started.
    if (program_->usesCounter) return;
    faults_->note(FaultKind::eProgress, program_->ops[access.op], [&] {
        return fmt::format(
            "{} waits for another workgroup to write {}. Vulkan does not promise that the other ever runs "
            "meanwhile, and Apple's GPUs may not run it",
            group.launch->workgroupName(group.workgroup().ordering.workgroup()),
            nameAt(*program_, access, offset, image));
    });
}

void Races::onConflict(const Conflict& conflict) {
    using Severity = Faults::Severity;
    const Access& now = *conflict.access;
    const Earlier& earlier = conflict.earlier;
    const Access* reader = readerOf(conflict);
    const char* harmless = whyHarmless(conflict);
    // A rerun can check if an earlier read's value is used only if that read's logical time is still known.
    const bool canFollow =
        reader != nullptr && !reader->isAtomic && (reader == &now || earlier.clock != Earlier::inAFinishedWorkgroup);
    Severity severity = canFollow ? Severity::eUndecided : Severity::eFault;
    if (harmless != nullptr) severity = Severity::eNote;
    Fault& fault = faults_->report(
        FaultKind::eRace, program_->ops[now.op], sources_[now.site] | sources_[earlier.access->site],
        [&] { return describe(conflict, harmless, *faults_); }, severity);
    const bool apart = isBetweenWorkgroups(conflict);
    if (const auto [first, last] = std::minmax(now.op, earlier.access->op); fault.count == 1 && !apart && first != last)
        spans_.push_back({first, last, now.op, harmless, &fault});
    fault.betweenWorkgroups = apart && (fault.count == 1 || fault.betweenWorkgroups);
    fault.betweenWrites =
        now.role == Role::eWrite && earlier.access->role == Role::eWrite && (fault.count == 1 || fault.betweenWrites);
    if (severity != Severity::eUndecided) return;

    undecided_[&fault].insert(reader->op);
    if (!reader->isUsed) return;
    const bool isPrecheck =
        reader->precheck == Access::Precheck::eBeforeUpdate && (now.isAtomic || earlier.access->isAtomic);
    const Cause cause = isPrecheck ? Cause::ePrecheck : Cause::eRace;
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
    const std::tuple key{access.site, group.workgroup().ordering.now(), place};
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

void Races::finish() {
    for (auto& [fault, reads] : undecided_) {
        fault->note = std::ranges::none_of(reads, [&](Position read) { return used_.contains(read); });
        if (fault->note) fault->message += ". What is read has no effect on the results";
    }
    for (const auto& use : unwritten_) {
        const Access* read = program_->ops[use.first].access();
        const auto explains = [&](const RaceSpan& race) {
            return !race.fault->note && race.first < read->op && read->op <= race.last &&
                   program_->ops[race.first].access()->variable == read->variable;
        };
        if (read != nullptr && std::ranges::any_of(spans_, explains)) use.second->count = 0;
    }
    // Sorting the races makes the instruction that is reported independent of which subgroup ran first.
    std::ranges::sort(spans_, {}, [](const RaceSpan& race) {
        return std::tuple{race.fault->note, race.last, race.reported != race.last, race.first,
                          race.harmless == nullptr};
    });
    for (auto kept = spans_.begin(); kept != spans_.end(); ++kept) {
        for (const RaceSpan& race : std::span{kept + 1, spans_.end()}) {
            const bool overlaps = race.first < kept->last && kept->first < race.last;
            if (overlaps && (!kept->fault->note || race.harmless == kept->harmless) && kept->fault->count != 0)
                Faults::merge(*kept->fault, *race.fault);
        }
    }
}

bool onlyGuardsUpdate(const Program& program, const Op& branch, const Access& read) {
    const Position rejoin = branch.as<Branch>().rejoin;
    bool isRechecked = false;
    for (Position at = branch.index + 1, end = rejoin; at < end; ++at) {
        const Op& op = program.ops[at];
        if (op.is<Retire>()) end = static_cast<Position>(program.ops.size());
        if (op.is<Atomic>() && op.access()->variable == read.variable && op.access()->name == read.name) {
            isRechecked = op.access()->isUsed;
        } else if (op.is<Branch>() && isRechecked) {
            // Skip this branch's body, since its condition comes from the atomic's result and not from the racing read.
            at = op.as<Branch>().rejoin - 1;
        } else if (op.is<Atomic>() || op.is<Store>() || op.is<WriteImage>() || op.is<StoreLocal>() ||
                   (!isRechecked && end == rejoin && op.setsVariable && op.resultsNeededFrom <= end &&
                    end < op.resultsNeededBefore)) {
            return false;
        }
    }
    return true;
}

} // namespace vksg::sim
