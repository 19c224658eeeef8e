// Branches, reconvergence and barriers.

#include "handlers.hpp"
#include "run.hpp"

namespace vksg::sim {

Subgroup::Subgroup(Run& owner, std::uint32_t index, std::uint32_t width, std::uint32_t lanes, Cell* registers)
    : run(&owner), id(index), first(index * width), live(lanes), registers_(registers),
      constants_(owner.program->constants.data()), width_(width) {}

void Subgroup::start() {
    state = State::eRunning;
    steered = false;
    parked_.assign(1, {run->program->entry, LaneMask{}.set() >> (maxLanes - live)});
    retire();
}

std::uint64_t Subgroup::resume() {
    // A subgroup that spins on a flag must let the one that sets it run.
    turn_ = std::uint64_t{8192} * live;
    const Op* ops = run->program->ops.data();
    std::uint64_t steps = 0;
    while (state == State::eRunning && steps < turn_) {
        const Op* op = ops + next;
        for (; !op->endsBlock; ++op) op->run(*this, *op);
        steps += op->cost * activeCount_;
        op->run(*this, *op);
    }
    return steps;
}

void Subgroup::park(std::uint32_t target, const LaneMask& lanes) {
    if (lanes.none()) return;
    auto place = parked_.end();
    while (place != parked_.begin() && std::prev(place)->next < target) --place;
    if (place != parked_.begin() && std::prev(place)->next == target) std::prev(place)->lanes |= lanes;
    else parked_.insert(place, {target, lanes});
}

void Subgroup::split(std::uint32_t target, const LaneMask& some, std::uint32_t otherwise) {
    park(target, some);
    park(otherwise, mask_ & ~some);
    retire();
}

void Subgroup::retire() {
    if (parked_.empty()) {
        state = State::eDone;
        return;
    }
    next = parked_.back().next;
    const LaneMask lanes = parked_.back().lanes;
    parked_.pop_back();
    if (lanes == mask_) return;
    mask_ = lanes;
    std::size_t count = 0;
    for (std::uint32_t lane = 0; lane < live; ++lane) {
        active_[count] = static_cast<std::uint8_t>(lane);
        count += lanes[lane] ? 1U : 0U;
    }
    activeCount_ = count;
}

namespace handlers {
namespace {

/// Tells the checkers of a condition that has a shade, and returns which way the lane goes.
bool decide(Subgroup& group, const Op& op, std::size_t lane, const Cell& condition) {
    Run& run = *group.run;
    if (condition.shade.undefined()) {
        if (op.mode == ePlain)
            run.faults.reportUse(op, condition.shade, [&] { return run.who(group, lane) + " branches on"; });
        else group.out(op.result)[lane] = condition;
        if (op.mode == eShortCircuit) return true;
    }
    if (condition.shade.has(Shade::fromAtomic)) run.ordering.acquire(group);
    group.steered |= condition.shade.has(Shade::ordered);
    return condition.bits != 0;
}

} // namespace

void jump(Subgroup& group, const Op& op) { group.jump(op.targets[0]); }

void branch(Subgroup& group, const Op& op) {
    const Row condition = group.in(op.in[0]);
    std::array<std::uint64_t, 2> taken{};
    std::size_t count = 0;
    for (const std::size_t lane : group.active()) {
        const Cell& cell = condition[lane];
        const bool holds = cell.shade.tag == 0 ? cell.bits != 0 : decide(group, op, lane, cell);
        const std::uint64_t goes = holds ? 1 : 0;
        taken[lane / 64] |= goes << lane % 64;
        count += goes;
    }
    if (count == 0) group.jump(op.targets[1]);
    else if (count == group.active().size()) group.jump(op.targets[0]);
    else group.split(op.targets[0], LaneMask{taken[1]} << 64 | LaneMask{taken[0]}, op.targets[1]);
}

void retire(Subgroup& group, const Op& /*op*/) { group.retire(); }

void workgroupBarrier(Subgroup& group, const Op& op) {
    group.state = Subgroup::State::eWaiting;
    group.barrier = &op;
    group.next = op.index + 1;
}

void subgroupBarrier(Subgroup& group, const Op& /*op*/) { group.run->ordering.passSubgroupBarrier(group); }

void memoryBarrier(Subgroup& group, const Op& /*op*/) { group.run->ordering.acquire(group); }

} // namespace handlers
} // namespace vksg::sim
