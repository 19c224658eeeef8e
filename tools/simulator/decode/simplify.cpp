// Optimization passes that make a decoded program smaller and faster without changing its behaviour.

#include "analysis.hpp"

#include <algorithm>
#include <ranges>

namespace vksg::sim {
namespace {

/// For each Copy, finds the next operation that may overwrite its source or its destination, as `variableOf` selects.
std::vector<Position> nextWrites(const Program& program, Slot variableOf(const Op&)) {
    const std::vector<bool> indexed = indexedSlots(program);
    std::vector<Position> result(program.ops.size(), nowhere);
    std::vector<Position> next(program.registers, nowhere);
    Position nextIndexed = nowhere;
    for (auto i = static_cast<Position>(program.ops.size()); i-- > 0;) {
        const Op& op = program.ops[i];
        if (op.is<Copy>() && isVariable(variableOf(op)))
            result[i] = std::min(next[variableOf(op)], indexed[variableOf(op)] ? nextIndexed : nowhere);
        for (const Slot slot : op.out | std::views::filter(isVariable)) next[slot] = i;
        if (op.is<StoreLocal>()) nextIndexed = i;
    }
    return result;
}

/// Replaces each temporary in `slots` by the variable that `variables` maps it to, if there is one.
void rename(std::span<Slot> slots, const std::vector<Slot>& variables) {
    for (Slot& slot : slots)
        if (isTemporary(slot) && variables[slot ^ temporaryBit] != nowhere) slot = variables[slot ^ temporaryBit];
}

/// Copy propagation: replaces a temporary copy of a variable by the variable, if that is not written in the meantime.
void forwardCopies(Program& program, Slot temporaries) {
    const std::vector<Lifetime> lifetimes = lifetimesOf(program.ops, temporaries);
    const std::vector<Position> writes = nextWrites(program, [](const Op& op) { return op.in[0]; });
    std::vector<Slot> variables(temporaries, nowhere);
    for (Position i = 0; i < program.ops.size(); ++i) {
        const Op& op = program.ops[i];
        if (op.is<Copy>() && isVariable(op.in[0]) && isTemporary(op.out[0]) &&
            lifetimes[op.out[0] ^ temporaryBit].end < writes[i])
            variables[op.out[0] ^ temporaryBit] = op.in[0];
    }
    for (const Op& op : program.ops) rename(op.in, variables);
}

/// Removes the operations whose results nothing reads. Returns whether there were any.
bool dropUnused(Program& program, Slot temporaries) {
    std::vector<Op>& ops = program.ops;
    const Liveness liveness = livenessOf(program);
    std::vector<bool> isUsed(temporaries);
    std::vector<bool> erased(ops.size());
    // Operation 0 is never removed: faults about undefined constants need it as the operation to blame.
    for (auto i = static_cast<Position>(ops.size()); i-- > 1;) {
        Op& op = ops[i];
        const auto isDead = [&](Slot slot) {
            return isTemporary(slot) ? !isUsed[slot ^ temporaryBit] : liveness.deadWrites.contains({i, slot});
        };
        if (op.is<Undefine>() || op.is<Poison>())
            op.out = op.out.first(op.out.size() - std::ranges::remove_if(op.out, isDead).size());
        erased[i] = op.effect() == Effect::eNone && std::ranges::all_of(op.out, isDead);
        if (erased[i]) continue;
        for (const Slot slot : op.in | std::views::filter(isTemporary)) isUsed[slot ^ temporaryBit] = true;
    }
    eraseOps(ops, erased);
    return ops.size() < erased.size();
}

/// Copy coalescing: makes an operation write directly to a variable, instead of to a temporary that is copied to it.
void mergeCopies(Program& program, Slot temporaries) {
    std::vector<Op>& ops = program.ops;
    const std::vector<Lifetime> lifetimes = lifetimesOf(ops, temporaries);
    const std::vector<Position> writes = nextWrites(program, [](const Op& op) { return op.out[0]; });
    const std::vector<bool> indexed = indexedSlots(program);
    std::vector<Position> lastUse(program.registers);
    std::vector<bool> erased(ops.size());
    std::vector<Slot> variables(temporaries, nowhere);
    Position blockStart = 0;
    for (Position i = 0; i < ops.size(); ++i) {
        const Op& op = ops[i];
        rename(op.in, variables);
        if (op.is<Copy>() && isTemporary(op.in[0]) && isVariable(op.out[0]) && !indexed[op.out[0]]) {
            const Lifetime& value = lifetimes[op.in[0] ^ temporaryBit];
            Position& use = lastUse[op.out[0]];
            erased[i] = value.definition >= blockStart && value.definition < i && value.end < writes[i] &&
                        (use < value.definition || (use == value.definition && ops[use].is<Arithmetic>()));
            if (erased[i]) {
                variables[op.in[0] ^ temporaryBit] = op.out[0];
                use = value.end;
            }
        }
        for (const std::span slots : {op.in, op.out})
            for (const Slot slot : slots | std::views::filter(isVariable)) lastUse[slot] = std::max(lastUse[slot], i);
        if (op.exit() != nullptr) blockStart = i + 1;
    }
    for (const Op& op : ops) {
        rename(op.in, variables);
        rename(op.out, variables);
    }
    eraseOps(ops, erased);
}

} // namespace

void simplify(Program& program, Slot temporaries) {
    // Removing a dead write can make others dead, so the pass repeats. A few rounds find nearly all of them.
    constexpr int mostRounds = 3;
    dropUnused(program, temporaries);
    forwardCopies(program, temporaries);
    for (int round = 0; round < mostRounds && dropUnused(program, temporaries);) ++round;
    mergeCopies(program, temporaries);
}

} // namespace vksg::sim
