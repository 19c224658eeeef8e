#include "analysis.hpp"

#include <algorithm>
#include <queue>
#include <ranges>

namespace vksg::sim {
namespace {

/// A linear-scan register allocator. A result never reuses an operand's register, as another lane may still read it.
class Allocator {
public:
    Allocator(Program& program, std::span<const Cell> constants, Slot temporaries)
        : program_(&program), constants_(constants), lifetimes_(lifetimesOf(program.ops, temporaries)),
          ofTemporaries_(temporaries, nowhere), ofConstants_(constants.size(), nowhere) {}

    [[nodiscard]] LiveRange liveRangeOf(Slot temporary) const {
        const Lifetime& lifetime = lifetimes_[temporary ^ temporaryBit];
        return lifetime.outlivesLoop ? LiveRange{0, lifetime.end + 1} : LiveRange{};
    }

    Slot registerOf(Slot slot, Position position) {
        if (isVariable(slot)) return slot;
        Slot& given = isConstant(slot) ? ofConstants_[slot ^ constantBit] : ofTemporaries_[slot ^ temporaryBit];
        if (given != nowhere) return given;
        if (isConstant(slot)) program_->constants.emplace_back(program_->registers, constants_[slot ^ constantBit]);
        const Lifetime* lifetime = isConstant(slot) ? nullptr : &lifetimes_[slot ^ temporaryBit];
        if (lifetime == nullptr || lifetime->outlivesLoop || lifetime->definition != position)
            return given = program_->registers++;
        for (; !taken_.empty() && taken_.top().first < position; taken_.pop()) spare_.push_back(taken_.top().second);
        if (spare_.empty()) spare_.push_back(program_->registers++);
        given = spare_.back();
        spare_.pop_back();
        taken_.emplace(lifetime->end, given);
        return given;
    }

private:
    using Reservation = std::pair<Position, Slot>;

    Program* program_;
    std::span<const Cell> constants_;
    std::vector<Lifetime> lifetimes_;
    std::vector<Slot> ofTemporaries_;
    std::vector<Slot> ofConstants_;
    std::priority_queue<Reservation, std::vector<Reservation>, std::greater<>> taken_;
    std::vector<Slot> spare_;
};

void keepUsedBuiltIns(Program& program) {
    std::vector<bool> isRead(program.registers);
    for (const Op& op : program.ops)
        for (const Slot slot : op.in | std::views::filter(isVariable)) isRead[slot] = true;
    std::erase_if(program.builtIns, [&](const BuiltIn& builtIn) { return !isRead[builtIn.slot]; });
    for (const BuiltIn& builtIn : program.builtIns)
        if (builtIn.which == spv::BuiltInWorkgroupId) program.interface.readsWorkgroupId.at(builtIn.component) = true;
}

} // namespace

void allocateRegisters(Program& program, std::span<const Cell> constants, Slot temporaries) {
    keepUsedBuiltIns(program);
    const Liveness liveness = livenessOf(program);
    Allocator allocator{program, constants, temporaries};
    std::uint32_t steps = 0;
    for (Position i = 0; i < program.ops.size(); ++i) {
        Op& op = program.ops[i];
        op.index = i;
        op.run = std::visit([](const auto& kind) { return handlerFor(kind); }, op.payload);
        LiveRange range;
        // Skip the results of Poison, which marks values as undefined and never overwrites them in inactive lanes.
        for (const Slot slot : op.is<Poison>() ? op.out.first(0) : op.out) {
            op.setsVariable |= isVariable(slot);
            range.add(isVariable(slot) ? liveness.liveRanges[slot] : allocator.liveRangeOf(slot));
        }
        op.resultsNeededFrom = range.from;
        op.resultsNeededBefore = range.before;
        for (const std::span slots : {op.in, op.out})
            for (Slot& slot : slots) slot = allocator.registerOf(slot, i);
        steps += static_cast<std::uint32_t>(std::max({std::size_t{1}, op.out.size(), op.in.size() / 2}));
        if (op.exit() == nullptr) continue;
        op.resultsNeededBefore = nowhere;
        op.exit()->steps = std::exchange(steps, 0);
    }
    program.isContended = std::vector<std::atomic<bool>>(program.accesses.size());
}

} // namespace vksg::sim
