// Static analyses of loops, branches and memory accesses, for use by the run-time checks such as the race detector.

#include "analysis.hpp"

#include <algorithm>

namespace vksg::sim {
namespace {

/// How many operations after a read are searched for a related atomic or subgroup operation.
constexpr Position longestLookAhead = 256;
/// The most operations to search for spin-wait loops. After that, every atomic read in a loop counts as a spin-wait.
constexpr std::size_t maxWaitSearch = std::size_t{1} << 24;

/// Keeps the checks for reliance on reconvergence only on paths that must leave a loop, such as before a `break`.
void dropReconvergenceChecks(std::vector<Op>& ops) {
    const Loops loops{ops};
    std::vector<bool> erased(ops.size());
    std::vector<bool> staysInLoop(ops.size() + 1);
    for (auto i = static_cast<Position>(ops.size()); i-- > 0;) {
        const Loops::Loop* loop = loops.around(i);
        const auto staysInside = [&](Position target) {
            return target < loop->end && (target <= i || loops.around(target) != loop || staysInLoop[target]);
        };
        const Exit* exit = ops[i].exit();
        staysInLoop[i] =
            loop == nullptr || (exit != nullptr ? std::ranges::any_of(exit->targets, staysInside) : staysInLoop[i + 1]);
        erased[i] = ops[i].is<CheckReconvergence>() && (staysInLoop[i] || ops[i].as<CheckReconvergence>().isPromised);
    }
    eraseOps(ops, erased);
}

/// Sets each Branch::rejoin, where the branch's paths meet again: the furthest target of any jump inside the branch.
void findRejoins(std::vector<Op>& ops) {
    for (auto i = static_cast<Position>(ops.size()); i-- > 0;) {
        auto* branch = std::get_if<Branch>(&ops[i].payload);
        if (branch == nullptr) continue;
        Position rejoin = i + 1;
        for (Position at = i; at < rejoin; ++at) {
            const Exit* exit = ops[at].exit();
            if (exit == nullptr) continue;
            for (const Position target : exit->targets)
                if (target != nowhere) rejoin = std::max(rejoin, target);
            if (at == i || !ops[at].is<Branch>()) continue;
            rejoin = std::max(rejoin, ops[at].as<Branch>().rejoin);
            at = ops[at].as<Branch>().rejoin - 1;
        }
        branch->rejoin = rejoin;
    }
}

/// Whether the exit from `loop` depends on the result of the operation at `read`, by data flow or control flow.
bool decidesExit(const std::vector<Op>& ops, Position read, const Loops::Loop& loop) {
    std::set<Slot> tainted(ops[read].out.begin(), ops[read].out.end());
    std::set<std::uint32_t> taintedMemory; // The memory variables whose stored values depend on the read.
    Position controlledUntil = 0;
    // Scan the loop body twice, since the exit test may come before the read.
    for (Position step = 1; step < 2 * (loop.end - loop.begin); ++step) {
        const Position i = loop.begin + (read - loop.begin + step) % (loop.end - loop.begin);
        if (i == loop.begin) controlledUntil = 0;
        const Op& op = ops[i];
        if (op.is<Poison>()) continue;
        const bool loadsTaint = op.is<Load>() && taintedMemory.contains(op.access()->variable);
        if (i >= controlledUntil && !loadsTaint &&
            std::ranges::none_of(op.in, [&](Slot slot) { return tainted.contains(slot); }))
            continue;
        if (op.is<Store>()) taintedMemory.insert(op.access()->variable);
        // A loop that retries a compare-and-swap with the value that it read is not waiting for another invocation.
        if (op.is<Atomic>() && op.as<Atomic>().retries && tainted.contains(op.in.back())) return false;
        tainted.insert(op.out.begin(), op.out.end());
        if (op.is<Branch>()) controlledUntil = std::max(controlledUntil, op.as<Branch>().rejoin);
        if (controlledUntil >= loop.end) return true;
    }
    return false;
}

/// Classifies a non-atomic read that precedes an atomic on the same variable, as in `if (x > m) atomicMax(m, x)`. `end`
/// is the end of the read's loop, or of the program.
Access::Precheck precheckOf(const std::vector<Op>& ops, Position read, Position end) {
    const Access& access = *ops[read].access();
    bool isFirstEffect = true;
    for (Position i = read + 1; i < std::min(end, read + longestLookAhead); ++i) {
        const Op& op = ops[i];
        if (op.is<WorkgroupBarrier>()) break;
        if (op.is<Atomic>() && op.access()->variable == access.variable && op.access()->name == access.name) {
            if (op.as<Atomic>().compares) return Access::Precheck::eBeforeCompareExchange;
            if (isFirstEffect && (op.as<Atomic>().isIdempotent || op.access()->isUsed))
                return Access::Precheck::eBeforeUpdate;
        }
        if (op.is<Atomic>() || op.is<Store>() || op.is<WriteImage>()) isFirstEffect = false;
    }
    return Access::Precheck::eNo;
}

/// If the value loaded at `read` feeds a subgroup operation, records the range of operations after that subgroup
/// operation. They cannot race with the load, since a subgroup operation waits for the operands of all its lanes.
void findExchange(const std::vector<Op>& ops, const Loops& loops, const std::vector<Position>& earliestJumpTo,
                  Position read) {
    const auto isAmong = [](const std::set<Slot>& slots) { return [&](Slot slot) { return slots.contains(slot); }; };
    const auto last = static_cast<Position>(std::min<std::size_t>(ops.size(), read + longestLookAhead));
    std::set<Slot> tainted(ops[read].out.begin(), ops[read].out.end());
    Position at = read + 1;
    for (; at < last && ops[at].exit() == nullptr; ++at) {
        const Op& op = ops[at];
        const bool takes = std::ranges::any_of(op.in, isAmong(tainted));
        if (takes && (op.is<Shuffle>() || op.is<Combine>() || op.is<Ballot>() || op.is<Match>())) break;
        for (const Slot slot : op.out) {
            if (takes) tainted.insert(slot);
            else tainted.erase(slot);
        }
    }
    if (at == last || ops[at].exit() != nullptr) return;
    Access& access = *ops[read].access();
    access.exchangedFrom = at;
    while (at < last && earliestJumpTo[at] >= read && loops.around(at) == loops.around(read)) ++at;
    access.exchangedUntil = at;
}

void findExchanges(const std::vector<Op>& ops, const Loops& loops) {
    std::vector<Position> earliestJumpTo(ops.size(), nowhere);
    forEachJump(ops, [&](Position from, Position to) { earliestJumpTo[to] = std::min(earliestJumpTo[to], from); });
    for (Position i = 0; i < ops.size(); ++i)
        if (ops[i].is<Load>() || ops[i].is<ReadImage>()) findExchange(ops, loops, earliestJumpTo, i);
}

/// The operation's access, or null if it touches no memory, as when it only asks for a size.
Access* memoryAccessOf(const Op& op) {
    return op.is<ArrayLength>() || op.is<MeasureImage>() || op.is<LocateTexel>() ? nullptr : op.access();
}

void describeAccesses(const std::vector<Op>& ops, const Loops& loops) {
    std::set<Slot> operands;
    for (const Op& op : ops) operands.insert(op.in.begin(), op.in.end());
    const bool hasAtomics = std::ranges::any_of(ops, &Op::is<Atomic>);
    std::size_t searched = 0;
    for (auto i = static_cast<Position>(ops.size()); i-- > 0;) {
        const Op& op = ops[i];
        Access* access = memoryAccessOf(op);
        if (access == nullptr) continue;
        access->op = i;
        access->isUsed = std::ranges::any_of(op.out, [&](Slot slot) { return operands.contains(slot); });
        const bool reads = access->role == Access::Role::eRead;
        const Loops::Loop* loop = loops.around(i);
        if (loop != nullptr && reads && (access->isAtomic || access->isVolatile)) {
            searched += loop->end - loop->begin;
            access->waits = searched > maxWaitSearch || decidesExit(ops, i, *loop);
        }
        if (hasAtomics && reads && !access->isAtomic)
            access->precheck = precheckOf(ops, i, loop != nullptr ? loop->end : static_cast<Position>(ops.size()));
    }
}

/// Finds the ways in which the invocations of a program can synchronize, other than by workgroup barriers.
void describeSynchronization(Program& program) {
    bool writesFlags = false;
    bool readsFlags = false;
    bool releases = false;
    for (const Op& op : program.ops) {
        const Fence* fence =
            op.is<WorkgroupBarrier>() ? &op.as<WorkgroupBarrier>().fence : std::get_if<Fence>(&op.payload);
        const bool reachesOthers = fence != nullptr && fence->reachesOtherWorkgroups();
        program.interface.synchronizes |= reachesOthers;
        releases |= reachesOthers || op.is<Fence>();
        const Access* access = memoryAccessOf(op);
        if (access == nullptr) continue;
        const bool isShared = program.variables[access->variable].home == Variable::Home::eShared;
        program.interface.hasAtomics |= access->isAtomic;
        program.interface.synchronizes |= (access->isAtomic || access->isVolatile) && !isShared;
        program.usesCounter |= op.is<Atomic>() && op.as<Atomic>().adds && access->isUsed && !isShared;
        writesFlags |= access->isFlagWrite();
        readsFlags |= access->isFlagRead();
        releases |= access->releases != StorageSet{};
    }
    program.hasReleaseAcquire = releases && writesFlags && readsFlags;
}

} // namespace

void findPatterns(Program& program) {
    std::vector<Op>& ops = program.ops;
    dropReconvergenceChecks(ops);
    const Loops loops{ops};
    for (Position i = 0; i < ops.size(); ++i) {
        auto* check = std::get_if<CheckReconvergence>(&ops[i].payload);
        if (check != nullptr && loops.around(i) != nullptr) check->loopEnd = loops.around(i)->end;
    }
    findRejoins(ops);
    findExchanges(ops, loops);
    describeAccesses(ops, loops);
    describeSynchronization(program);
}

} // namespace vksg::sim
