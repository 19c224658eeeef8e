#include "events.hpp"

namespace vksg::sim {
namespace {

/// Branches on a condition that is undefined in some lanes. For `&&` and `||`, those lanes take the true side too.
[[gnu::noinline]] void branchOnUndefined(Subgroup& group, const Op& op, LaneMask taken) {
    const auto& branch = op.as<Branch>();
    (group[op.in[0]].undefined & group.active()).forEach([&](std::uint32_t lane) {
        const Undefined undefined = group.undefined(op.in[0], lane);
        const bool isPrecheck = undefined.cause == Cause::ePrecheck;
        if (isPrecheck && onlyGuardsUpdate(group.program(), op, *group.program().ops[undefined.origin].access()))
            return;
        if (branch.kind == Branch::Kind::ePlain)
            onUndefinedUse(group, op, lane, undefined, [] { return "branches on"; });
        else group.setUndefined(op.in[1], lane, undefined);
        if (branch.kind == Branch::Kind::eShortCircuit && !isPrecheck) taken |= LaneMask::only(lane);
    });
    group.split(branch.targets[0], taken, branch.targets[1]);
}

void branch(Subgroup& group, const Op& op) {
    const auto& exit = op.as<Branch>();
    const Row& condition = group[op.in[0]];
    group.countBlock(exit);
    LaneMask taken = condition[0] != 0 ? group.active() : LaneMask{};
    if (condition.spread != Row::uniform)
        taken = group.active() & lanesWhere(group.lanes(), [&](auto i) { return condition.chunk(i) != 0; });
    if (group.hasUndefined(op.in[0])) branchOnUndefined(group, op, taken);
    else if (taken == group.active()) group.jump(exit.targets[0]);
    else if (!taken.any()) group.jump(exit.targets[1]);
    else group.split(exit.targets[0], taken, exit.targets[1]);
}

} // namespace

Handler handlerFor(const Branch& /*kind*/) { return fastest<branch>(); }

Handler handlerFor(const Jump& /*kind*/) {
    return [](Subgroup& group, const Op& op) {
        group.countBlock(op.as<Jump>());
        group.jump(op.as<Jump>().targets[0]);
    };
}

Handler handlerFor(const Retire& /*kind*/) {
    return [](Subgroup& group, const Op& op) {
        group.countBlock(op.as<Retire>());
        group.retire();
    };
}

Handler handlerFor(const WorkgroupBarrier& /*kind*/) {
    return [](Subgroup& group, const Op& op) {
        group.countBlock(op.as<WorkgroupBarrier>());
        group.waitAt(op);
    };
}

Handler handlerFor(const SubgroupBarrier& /*kind*/) {
    return [](Subgroup& group, const Op& /*op*/) { group.workgroup().ordering.onSubgroupBarrier(group); };
}

Handler handlerFor(const Fence& /*kind*/) {
    return [](Subgroup& group, const Op& op) {
        group.workgroup().ordering.onFence(group.turn, op.as<Fence>());
        if (group.dispatch().schedule == inOrder || !op.as<Fence>().reachesOtherWorkgroups()) return;
        group.yield();
        group.workgroup().endsTurn = true;
    };
}

} // namespace vksg::sim
