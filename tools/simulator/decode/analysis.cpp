#include "analysis.hpp"

#include <ranges>

namespace vksg::sim {
namespace {

/// Once liveness analysis has visited this many blocks in all, the remaining variables count as live everywhere.
constexpr std::size_t maxLivenessWork = std::size_t{1} << 25;

struct Blocks {
    explicit Blocks(const std::vector<Op>& ops) {
        starts.push_back(0);
        for (Position i = 0; i < ops.size(); ++i) {
            of.push_back(static_cast<std::uint32_t>(starts.size() - 1));
            if (ops[i].exit() != nullptr) starts.push_back(i + 1);
        }
        predecessors.resize(starts.size());
        forEachJump(ops, [&](Position from, Position target) { predecessors[of.at(target)].push_back(of[from]); });
    }

    std::vector<Position> starts;
    std::vector<std::uint32_t> of; ///< The index of the basic block that each operation is in.
    std::vector<std::vector<std::uint32_t>> predecessors;
};

struct Occurrence {
    enum class Kind { eRead, eWrite, ePoison };
    Position position;
    Kind kind;
};

/// Finds where each variable is live, by walking back from its reads. The per-block tables store the last variable that
/// marked the block, so they need no clearing between variables.
class LivenessSearch {
public:
    explicit LivenessSearch(const std::vector<Op>& ops)
        : blocks_(ops), overwrites_(blocks_.starts.size(), none), liveIn_(overwrites_), liveOut_(overwrites_) {}

    [[nodiscard]] bool isOverBudget() const { return work_ > maxLivenessWork; }

    LiveRange spread(Slot variable, const std::vector<Occurrence>& occurrences) {
        LiveRange range;
        std::vector<std::uint32_t> open;
        const auto reach = [&](std::uint32_t block) {
            if (overwrites_[block] == variable || std::exchange(liveIn_[block], variable) == variable) return;
            range.add({blocks_.starts[block], blocks_.starts[block] + 1});
            open.push_back(block);
        };
        for (const auto& [position, kind] : occurrences) {
            if (kind == Occurrence::Kind::eRead) reach(blocks_.of[position]);
            if (kind == Occurrence::Kind::eWrite) overwrites_[blocks_.of[position]] = variable;
        }
        while (!open.empty()) {
            const std::vector<std::uint32_t>& predecessors = blocks_.predecessors[open.back()];
            open.pop_back();
            work_ += predecessors.size();
            for (const std::uint32_t block : predecessors) {
                liveOut_[block] = variable;
                reach(block);
            }
        }
        return range;
    }

    /// Finds the writes to `variable` that nothing reads. Call spread() first, to mark where the variable is live.
    void findDeadWrites(Slot variable, const std::vector<Occurrence>& occurrences, Liveness& liveness) const {
        std::uint32_t block = none;
        bool isLive = false;
        for (const auto& [position, kind] : occurrences | std::views::reverse) {
            if (std::exchange(block, blocks_.of[position]) != blocks_.of[position])
                isLive = liveOut_[block] == variable;
            if (kind != Occurrence::Kind::eRead && !isLive) liveness.deadWrites.emplace(position, variable);
            if (kind != Occurrence::Kind::ePoison) isLive = kind == Occurrence::Kind::eRead;
        }
    }

private:
    static constexpr std::uint32_t none = ~0U;
    Blocks blocks_;
    std::vector<Slot> overwrites_;
    std::vector<Slot> liveIn_;
    std::vector<Slot> liveOut_;
    std::size_t work_ = 0;
};

} // namespace

void eraseOps(std::vector<Op>& ops, const std::vector<bool>& erased) {
    std::vector<Position> moved;
    Position kept = 0;
    for (std::size_t i = 0; i < ops.size(); ++i) {
        moved.push_back(kept);
        if (!erased[i]) ops[kept++] = ops[i];
    }
    ops.resize(kept);
    forEachJump(ops, [&](Position /*from*/, Position& target) { target = moved.at(target); });
}

Loops::Loops(const std::vector<Op>& ops) {
    for (Position i = 0; i < ops.size(); ++i)
        if (const Exit* exit = ops[i].exit(); exit != nullptr && std::ranges::min(exit->targets) <= i)
            loops_.push_back({std::ranges::min(exit->targets), i + 1});
    std::ranges::sort(loops_, {}, [](const Loop& loop) { return std::pair{loop.begin, ~loop.end}; });
    auto next = loops_.begin();
    const Loop* current = nullptr;
    for (Position i = 0; i < ops.size(); ++i) {
        while (current != nullptr && current->end <= i) current = current->outer;
        for (; next != loops_.end() && next->begin == i; ++next) next->outer = std::exchange(current, &*next);
        innermost_.push_back(current);
    }
}

std::vector<Lifetime> lifetimesOf(const std::vector<Op>& ops, Slot temporaries) {
    std::vector<Lifetime> lifetimes(temporaries);
    for (Position i = 0; i < ops.size(); ++i) {
        for (const Slot slot : ops[i].in | std::views::filter(isTemporary)) {
            lifetimes[slot ^ temporaryBit].end = i;
            lifetimes[slot ^ temporaryBit].isUsed = true;
        }
        for (const Slot slot : ops[i].out | std::views::filter(isTemporary))
            lifetimes[slot ^ temporaryBit].definition = i;
    }
    const Loops loops{ops};
    for (Lifetime& lifetime : lifetimes) {
        if (lifetime.definition == nowhere) continue;
        lifetime.end = std::max(lifetime.end, lifetime.definition);
        for (const auto* loop = loops.around(lifetime.end); loop != nullptr && loop->begin > lifetime.definition;
             loop = loop->outer)
            lifetime.end = std::max(lifetime.end, loop->end - 1);
        const auto* home = loops.around(lifetime.definition);
        lifetime.outlivesLoop = home != nullptr && lifetime.end >= home->end;
    }
    return lifetimes;
}

std::vector<bool> indexedSlots(const Program& program) {
    std::vector<bool> indexed(program.registers);
    for (const Variable& variable : program.variables)
        if (variable.isIndexed) std::fill_n(indexed.begin() + variable.start, variable.block.layout->bytes, true);
    return indexed;
}

Liveness livenessOf(const Program& program) {
    const std::vector<Op>& ops = program.ops;
    const std::vector<bool> indexed = indexedSlots(program);
    const auto isFollowed = [&](Slot slot) { return isVariable(slot) && !indexed[slot]; };
    std::vector<std::vector<Occurrence>> occurrences(program.registers);
    std::vector<bool> isWritten(program.registers);
    for (Position i = 0; i < ops.size(); ++i) {
        for (const Slot slot : ops[i].in | std::views::filter(isFollowed))
            occurrences[slot].push_back({i, Occurrence::Kind::eRead});
        for (const Slot slot : ops[i].out | std::views::filter(isFollowed)) {
            occurrences[slot].push_back(
                {i, ops[i].is<Poison>() ? Occurrence::Kind::ePoison : Occurrence::Kind::eWrite});
            isWritten[slot] = true;
        }
    }
    // By default a variable is live everywhere but at the last operation, where lanes only terminate.
    Liveness liveness{std::vector(program.registers, LiveRange{0, static_cast<Position>(ops.size() - 1)}), {}};
    LivenessSearch search{ops};
    for (Slot variable = 0; variable < program.registers && !search.isOverBudget(); ++variable) {
        if (!isWritten[variable]) continue;
        liveness.liveRanges[variable] = search.spread(variable, occurrences[variable]);
        search.findDeadWrites(variable, occurrences[variable], liveness);
    }
    return liveness;
}

} // namespace vksg::sim
