#include "convergence.hpp"

#include "../execute/run.hpp"

#include <fmt/core.h>

namespace vksg::sim {
namespace {

/// The active lanes whose value differs from that of the first active lane of their subgroup or quad.
LaneMask dissenters(const Subgroup& group, Slot slot, unsigned width, bool inQuad) {
    LaneMask found;
    if (group[slot].spread == Row::uniform) return found;
    std::uint32_t first = group.active().first();
    group.active().forEach([&](std::uint32_t lane) {
        if (inQuad && lane / 4 != first / 4) first = lane;
        if (group.bits(slot, lane, width) != group.bits(slot, first, width)) found |= LaneMask::only(lane);
    });
    return found;
}

void requireUniform(Subgroup& group, const Op& op) {
    const Slot value = op.in[0];
    const Slot result = op.out[0];
    group.copy(group[result], group[value]);
    if (group.hasActiveMarks(value)) group.copyMarks(result, value, group.active());
    dissenters(group, value, op.width, op.as<RequireUniform>().inQuad).forEach([&](std::uint32_t lane) {
        Marks marks = group.marks(value, lane);
        if (!marks.undefined) marks.undefined = {op.index, 0, Cause::eNotUniform};
        group.setMarks(result, lane, marks);
    });
}

/// VUID-StandaloneSpirv-PushConstant-06808
void checkPushIndex(Subgroup& group, const Op& op) {
    if (!dissenters(group, op.in[0], 32, false).any()) return;
    group.run->faults.note(FaultKind::eUndefined, op, [] {
        return "the lanes of a subgroup index an array of push constants differently, which Vulkan does not allow";
    });
}

void checkCluster(Subgroup& group, const Op& op) {
    const std::uint64_t lanes = op.as<CheckCluster>().lanes;
    const std::uint32_t size = group.run->behaviour.size;
    if (lanes <= size) return;
    group.run->faults.report(FaultKind::eCluster, op, 0, [&] {
        return fmt::format("a cluster of {} lanes is larger than the subgroup of {}", lanes, size);
    });
}

/// A compiler may move the way out of a loop behind the loop, where lanes that left in different rounds run together.
void checkReconvergence(Subgroup& group, const Op& op) {
    if (group.parked().empty() || group.parked().back().next >= op.as<CheckReconvergence>().loopEnd) return;
    group.run->faults.note(FaultKind::eReconvergence, op, [] {
        return "this subgroup operation lies on a way out of a loop that other lanes stay in. Only with maximal "
               "reconvergence, which the shader does not ask for, do the lanes of each round run it apart";
    });
}

} // namespace

Handler handlerFor(const RequireUniform& /*kind*/) { return requireUniform; }
Handler handlerFor(const CheckPushIndex& /*kind*/) { return checkPushIndex; }
Handler handlerFor(const CheckCluster& /*kind*/) { return checkCluster; }
Handler handlerFor(const CheckReconvergence& /*kind*/) { return checkReconvergence; }

const Op& checkBarrier(Run& run) {
    const Op& barrier = *std::ranges::find(run.subgroups, Subgroup::State::eWaiting, &Subgroup::state)->barrier;
    std::size_t arrived = 0;
    const Op* elsewhere = nullptr;
    for (const Subgroup& group : run.subgroups) {
        if (group.state != Subgroup::State::eWaiting) continue;
        if (group.barrier == &barrier) arrived += group.activeCount();
        else elsewhere = group.barrier;
    }
    if (arrived == run.invocations.size()) return barrier;
    run.faults.report(FaultKind::eBarrier, barrier, 0, [&] {
        return fmt::format("only {} of the {} invocations of {} reach this barrier, and {}", arrived,
                           run.invocations.size(), run.workgroupName(),
                           elsewhere != nullptr ? "some wait at another" + run.faults.lineOf(*elsewhere, barrier)
                                                : "the others have passed it by or returned");
    });
    return barrier;
}

} // namespace vksg::sim
