#include "convergence.hpp"

#include "../execute/workgroup.hpp"

#include <fmt/core.h>

namespace vksg::sim {

LaneMask differingLanes(const Subgroup& group, Slot slot, unsigned width, bool inQuad) {
    if (group[slot].spread == Row::uniform) return {};
    std::uint32_t first = group.active().first();
    return group.active().where([&](std::uint32_t lane) {
        if (inQuad && lane / 4 != first / 4) first = lane;
        return group.bits(slot, lane, width) != group.bits(slot, first, width);
    });
}

/// An index into push constants must be dynamically uniform (VUID-StandaloneSpirv-PushConstant-06808).
void checkPushIndex(const Subgroup& group, const Op& op, Faults& faults) {
    if (!differingLanes(group, op.in[0], 32, false).any()) return;
    faults.note(FaultKind::eUndefined, op, [] {
        return "the lanes of a subgroup index an array of push constants differently, which Vulkan does not allow";
    });
}

void checkCluster(const Subgroup& group, const Op& op, Faults& faults) {
    const std::uint64_t lanes = op.as<CheckCluster>().lanes;
    const std::uint32_t size = group.launch->behaviour.size;
    if (lanes <= size) return;
    faults.report(FaultKind::eCluster, op, 0,
                  [&] { return fmt::format("a cluster of {} lanes is larger than the subgroup of {}", lanes, size); });
}

/// Warns of a subgroup operation before a divergent `break`, since a compiler may move the operation out of the loop.
void checkReconvergence(const Subgroup& group, const Op& op, Faults& faults) {
    if (group.parked().empty() || group.parked().back().next >= op.as<CheckReconvergence>().loopEnd) return;
    faults.note(FaultKind::eReconvergence, op, [] {
        return "this subgroup operation lies on a way out of a loop that other lanes stay in. Only with maximal "
               "reconvergence, which the shader does not ask for, do the lanes of each round run it apart";
    });
}

const Op& checkBarrier(std::span<const Subgroup> subgroups, Faults& faults) {
    const Launch& launch = *subgroups[0].launch;
    const Op& barrier = *std::ranges::find(subgroups, Subgroup::State::eWaiting, &Subgroup::state)->barrier;
    std::size_t arrived = 0;
    const Op* elsewhere = nullptr;
    for (const Subgroup& group : subgroups) {
        if (group.state != Subgroup::State::eWaiting) continue;
        if (group.barrier == &barrier) arrived += group.activeCount();
        else elsewhere = group.barrier;
    }
    if (arrived == launch.invocations.size()) return barrier;
    faults.report(FaultKind::eBarrier, barrier, 0, [&] {
        return fmt::format("only {} of the {} invocations of {} reach this barrier, and {}", arrived,
                           launch.invocations.size(),
                           launch.workgroupName(subgroups[0].workgroup().ordering.workgroup()),
                           elsewhere != nullptr ? "some wait at another" + faults.lineOf(*elsewhere, barrier)
                                                : "the others have passed it by or returned");
    });
    return barrier;
}

} // namespace vksg::sim
