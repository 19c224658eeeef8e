// The passes that make a decoded program small and quick. None changes what it does.

#include "../execute/handlers.hpp"
#include "builder.hpp"

#include <ranges>
#include <utility>

namespace vksg::sim {
namespace {

bool isTemporary(Slot slot) { return (slot & (temporaryBit | constantBit)) == temporaryBit; }

struct Temporary {
    std::uint32_t block = 0;
    std::uint32_t lastUse = 0; ///< 0 if it has none.
    bool local = true;         ///< It is used only after its definition, in the same block.
    Slot replacement = noSlot;
};

class Temporaries {
public:
    explicit Temporaries(const std::vector<Op>& ops) {
        std::uint32_t block = 1;
        for (std::uint32_t i = 0; i < ops.size(); ++i) {
            for (const Slot slot : ops[i].in | std::views::filter(isTemporary)) {
                (*this)[slot].lastUse = i;
                (*this)[slot].local &= (*this)[slot].block == block;
            }
            if (isTemporary(ops[i].result)) (*this)[ops[i].result].block = block;
            block += ops[i].endsBlock ? 1U : 0U;
        }
    }

    Temporary& operator[](Slot slot) {
        const std::size_t index = slot ^ temporaryBit;
        if (index >= all_.size()) all_.resize(index + 1);
        return all_[index];
    }

private:
    std::vector<Temporary> all_;
};

/// Reads a variable in place of its copy, where nothing writes it in between.
void forwardCopies(Program& program) {
    Temporaries temporaries{program.ops};
    std::vector<std::size_t> nextWrite(program.registers, program.ops.size());
    std::size_t nextUnknownWrite = program.ops.size();
    for (std::size_t i = program.ops.size(); i-- > 0;) {
        const Op& op = program.ops[i];
        if (op.run == handlers::scatter || op.cost > 1) nextUnknownWrite = i;
        if (op.result < program.registers) nextWrite[op.result] = i;
        if (op.run != handlers::copy || !isTemporary(op.result) || op.in[0] >= program.registers) continue;
        Temporary& copy = temporaries[op.result];
        if (copy.local && copy.lastUse < std::min(nextWrite[op.in[0]], nextUnknownWrite)) copy.replacement = op.in[0];
    }
    for (Op& op : program.ops)
        for (Slot& slot : op.in)
            if (isTemporary(slot) && temporaries[slot].replacement != noSlot) slot = temporaries[slot].replacement;
}

/// Returns the new index of each operation, or of the next one that is kept.
std::vector<std::uint32_t> dropUnused(std::vector<Op>& ops) {
    std::unordered_map<Slot, std::uint32_t> uses;
    for (const Op& op : ops)
        for (const Slot slot : op.in) ++uses[slot];
    for (Op& op : ops | std::views::reverse) {
        if (!isTemporary(op.result) || uses[op.result] != 0) continue;
        op.result = noSlot;
        if (!op.pure) continue;
        op.run = nullptr;
        for (const Slot slot : op.in) --uses[slot];
    }
    std::vector<std::uint32_t> indices;
    std::uint32_t kept = 0;
    for (Op& op : ops) {
        indices.push_back(op.index = kept);
        kept += op.run != nullptr ? 1U : 0U;
    }
    std::erase_if(ops, [](const Op& op) { return op.run == nullptr; });
    return indices;
}

/// An operation's result never shares a register with its operands, since a lane may read another's.
void assignRegisters(Program& program) {
    Temporaries temporaries{program.ops};
    std::vector<Slot> spare;
    const auto assign = [&](Temporary& temporary) {
        if (temporary.replacement != noSlot) return temporary.replacement;
        if (!temporary.local || spare.empty()) return temporary.replacement = program.registers++;
        temporary.replacement = spare.back();
        spare.pop_back();
        return temporary.replacement;
    };
    for (Op& op : program.ops) {
        if (isTemporary(op.result)) op.result = assign(temporaries[op.result]);
        for (Slot& slot : op.in) {
            if (!isTemporary(slot)) continue;
            Temporary& temporary = temporaries[slot];
            slot = assign(temporary);
            if (!temporary.local || temporary.lastUse != op.index) continue;
            spare.push_back(slot);
            temporary.lastUse = 0;
        }
    }
}

} // namespace

void allocateRegisters(Program& program, std::span<const std::uint32_t> labelPositions) {
    forwardCopies(program);
    const std::vector<std::uint32_t> indices = dropUnused(program.ops);
    assignRegisters(program);
    program.entry = indices.at(labelPositions[program.entry]);
    std::uint32_t cost = 0;
    for (Op& op : program.ops) {
        cost += op.cost;
        if (!op.endsBlock) continue;
        op.cost = std::exchange(cost, 0);
        for (std::uint32_t& target : op.targets) target = indices.at(labelPositions[target]);
    }
}

} // namespace vksg::sim
