#include "subgroup.hpp"

#include "events.hpp"
#include "trace.hpp"

namespace vksg::sim {
namespace {

/// The resume position used when no diverged lanes are waiting. It is below `nowhere`, the Op::resultsNeededBefore of a
/// jump, so that one comparison in the interpreter loop detects both jumps and results that inactive lanes need.
constexpr Position noneParked = nowhere - 1;

/// A subgroup yields after this many scalar operations per lane, since it may be spinning on another subgroup's flag.
constexpr std::uint64_t stepsPerTurn = 8192;

} // namespace

Subgroup::Subgroup(const Registers& registers, const Launch& facts, Workgroup& workgroup, std::uint32_t place,
                   Checks& checks, Outcome& outcome)
    : Registers(registers), launch(&facts), regions(workgroup.shared.regions()), traced(facts.dispatch->traced),
      turn(place),
      present(LaneMask::below(std::min(facts.widestSubgroup, static_cast<std::uint32_t>(facts.invocations.size()) -
                                                                 facts.subgroupOrder[place] * facts.widestSubgroup))),
      workgroup_(&workgroup), checks_(&checks), outcome_(&outcome),
      firstShadow_(facts.program->registers + scratchRegisters), blocksRun_(checks.blocksRun.data()),
      keepInactive_(fastest<runKeepingInactive>()) {}

std::string Subgroup::who(std::uint32_t lane) const {
    return launch->invocationName(turn, lane) + " of " + launch->workgroupName(workgroup_->ordering.workgroup());
}

void Subgroup::start() {
    state = State::eRunning;
    control.lanes = {};
    activate({0, present});
    firstParked_ = noneParked;
    parked_.clear();
}

std::uint64_t Subgroup::resume() {
    steps_ = 0;
    turnEnd_ = stepsPerTurn * present.count();
    if (traced || dispatch().schedule != inOrder) runOpByOp();
    else runBlocks(*this);
    outcome_->totalSteps += steps_;
    return steps_;
}

void Subgroup::runBlocks(Subgroup& group) {
    const Op* ops = group.program().ops.data();
    while (group.steps_ < group.turnEnd_) {
        const Op* op = ops + group.next;
        for (;; ++op) {
            for (; !group.mustKeepInactive(*op); ++op) op->run(group, *op);
            if (op->resultsNeededBefore == nowhere) break;
            group.keepInactive_(group, *op);
        }
        op->run(group, *op);
    }
}

void Subgroup::runOpByOp() {
    static const TracedHandler runTraced = tracedHandler();
    const Op* ops = program().ops.data();
    while (steps_ < turnEnd_) {
        if (control.lanes.any()) traceBlock(*this);
        const Op* op = ops + next;
        for (; op->resultsNeededBefore != nowhere; ++op) {
            const Handler run = mustKeepInactive(*op) ? keepInactive_ : op->run;
            if (traced) runTraced(*this, *op, run);
            else run(*this, *op);
            if (turnEnd_ != 0 || dispatch().schedule == inOrder) continue;
            next = op->index + 1;
            return;
        }
        if (traced && op->is<Branch>()) runTraced(*this, *op, op->run);
        else op->run(*this, *op);
    }
}

/// Runs an operation, and restores its result registers in inactive lanes. The reasons why values are undefined need no
/// restoring, since operations set them only in active lanes.
void Subgroup::runKeepingInactive(Subgroup& group, const Op& op) {
    if (op.is<Copy>() && !group.hasUndefined(op.in[0])) {
        group.blend(group[op.out[0]], group[op.in[0]], group.active_);
        return;
    }
    Row* saved = group.workgroup().spareRows(op.out.size() * group.stride());
    for (std::size_t i = 0; i < op.out.size(); ++i) group.copy(saved[i * group.stride()], group[op.out[i]]);
    op.run(group, op);
    for (std::size_t i = 0; i < op.out.size(); ++i)
        group.blend(group[op.out[i]], saved[i * group.stride()], ~group.active_);
}

inline void Subgroup::park(Position target, LaneMask lanes) {
    firstParked_ = std::min(firstParked_, target);
    auto place = parked_.end();
    while (place != parked_.begin() && std::prev(place)->next < target) --place;
    if (place != parked_.begin() && std::prev(place)->next == target) std::prev(place)->lanes |= lanes;
    else parked_.insert(place, {target, lanes});
}

void Subgroup::split(Position target, LaneMask some, Position otherwise) {
    Parked nearer{target, some};
    Parked further{otherwise, active_ & ~some};
    if (!nearer.lanes.any() || (further.lanes.any() && otherwise < target)) std::swap(nearer, further);
    if (further.lanes.any()) park(further.next, further.lanes);
    if (nearer.next < firstParked_) {
        activate(nearer);
    } else {
        park(nearer.next, nearer.lanes);
        retire();
    }
}

void Subgroup::retire() {
    if (parked_.empty()) {
        state = State::eDone;
        yield();
        return;
    }
    activate(parked_.back());
    parked_.pop_back();
    firstParked_ = parked_.empty() ? noneParked : parked_.back().next;
}

} // namespace vksg::sim
