#pragma once

#include "blocks.hpp"
#include "writer.hpp"

namespace vksg::detail::emulation {

/// Keeps SSA values usable while Lockstep restructures a function's control flow, by tracking each value's last use and
/// the id that now holds it. A position is an instruction's index in the function, in block order.
class LiveValues {
public:
    LiveValues(Source& source, Writer& out) : source_(source), out_(out), values_(source.bound) {}

    /// Finds the last use of each value in a function's `blocks`. Returns the position of each block's terminator.
    std::vector<std::size_t> begin(const Blocks& blocks) {
        std::vector<std::size_t> ends;
        std::vector<Instruction> all;
        for (const Block& block : blocks) {
            forEachInstruction(block.body, [&](Instruction each) { all.push_back(each); });
            ends.push_back(all.size());
            all.push_back(block.terminator);
        }
        phiInputs_.clear();
        const auto use = [this](Id id, std::size_t position) {
            values_[id].lastUse = (std::max)(values_[id].lastUse, position);
        };
        for (const Instruction phi : all) {
            for (std::size_t at = 3; phi.opcode() == spv::OpPhi && at + 1 < phi.size(); at += 2) {
                const std::size_t parent = source_.ids[phi[at + 1]].block;
                if (parent == 0 || parent > ends.size()) continue;
                phiInputs_.emplace(phi[at + 1], std::pair{phi[2], phi[at]});
                use(phi[at], ends[parent - 1]);
            }
        }
        for (std::size_t position = all.size(); position-- > 0;) {
            const Instruction each = all[position];
            if (each.opcode() == spv::OpPhi) continue;
            const std::size_t until = isRecomputed(each) ? (std::max)(position, values_[each[2]].lastUse) : position;
            source_.forEachOperand(each, [&](std::size_t at) { use(each[at], until); });
        }
        return ends;
    }

    [[nodiscard]] bool isNeededAt(Id id, std::size_t position) const { return values_[id].lastUse >= position; }
    void rename(Id id, Id current) { values_[id].current = current; }

    /// Marks `id` to be recomputed at each later use if it is a pointer or image, which an OpPhi cannot carry.
    bool expireIfRecomputed(Id id) { return values_[id].isExpired = isRecomputed(source_.ids[id].instruction); }

    // NOLINTBEGIN(misc-no-recursion): `depth` bounds it.
    Expr current(Id id, std::size_t depth = 0) {
        const Definition& definition = source_.ids[id];
        if (depth == deepest)
            source_.refuse(definition.instruction, "a chain of more than 32 pointers across a subgroup operation");
        if (!values_[id].isExpired || source_.refusal)
            return {&out_, values_[id].current != 0 ? values_[id].current : id, definition.type};
        Code copy = withCurrentOperands(definition.instruction, depth + 1);
        copy[2] = out_.fresh();
        append(out_.code, copy);
        if (definition.isNonUniform) append(out_.annotations, spv::OpDecorate, {copy[2], spv::DecorationNonUniform});
        return {&out_, copy[2], definition.type};
    }

    Code withCurrentOperands(Instruction each, std::size_t depth = 0) {
        Code words{each.all.begin(), each.all.end()};
        source_.forEachOperand(each, [&](std::size_t at) { words[at] = current(each[at], depth).id; });
        return words;
    }
    // NOLINTEND(misc-no-recursion)

    /// Stores the values that block `label` passes to its successors' OpPhis, which are replaced by variables.
    void setPhisAfter(Id label) {
        const auto [first, last] = phiInputs_.equal_range(label);
        for (auto input = first; input != last; ++input) save(input->second.first, current(input->second.second), true);
    }

    /// Stores `value` in the spill variable of `id`. `isInput` selects a second one, for an OpPhi's incoming value.
    void save(Id id, Expr value, bool isInput = false) {
        const Expr home = homeOf(id, isInput);
        const Id type = out_.shape(home.type)[3];
        out_.store(home, type == value.type ? value : out_.value(spv::OpCopyLogical, type, {value}));
    }

    Expr restore(Id id, bool isInput = false) {
        const Expr value = out_.load(homeOf(id, isInput));
        const Id type = source_.ids[id].type;
        return value.type == type ? value : out_.value(spv::OpCopyLogical, type, {value});
    }

private:
    static constexpr std::size_t deepest = 32;

    struct State {
        std::size_t lastUse = 0;
        Id current = 0;
        bool isExpired = false;
    };

    [[nodiscard]] bool isRecomputed(Instruction each) const {
        const Instruction type = source_.typeOf(resultOf(each));
        const std::uint32_t opcode = each.opcode();
        if (type.opcode() == spv::OpTypePointer)
            return isAccessChain(opcode) || opcode == spv::OpCopyObject || opcode == spv::OpImageTexelPointer;
        return (type.opcode() >= spv::OpTypeImage && type.opcode() <= spv::OpTypeSampledImage) ||
               type.opcode() == spv::OpTypeAccelerationStructureKHR;
    }

    Expr homeOf(Id id, bool isInput) {
        const auto [home, isNew] = homes_.try_emplace({id, isInput});
        if (!isNew) return home->second;
        home->second = out_.variable(spv::StorageClassFunction, withoutLayout(source_.ids[id].type));
        if (source_.pointsInto(id, spv::StorageClassPhysicalStorageBuffer))
            append(out_.annotations, spv::OpDecorate, {home->second, spv::DecorationAliasedPointer});
        return home->second;
    }

    /// Strips offsets and strides from a local variable's type, from SPIR-V 1.5 on (VUID-StandaloneSpirv-None-10684).
    // NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
    Id withoutLayout(Id id, std::size_t depth = 0) {
        const Instruction type = source_.ids[id].instruction;
        const bool isStruct = type.opcode() == spv::OpTypeStruct;
        if (source_.version < spirvVersion(1, 5) || (!isStruct && type.opcode() != spv::OpTypeArray) ||
            depth == deepest)
            return id;
        if (const auto known = plainTypes_.find(id); known != plainTypes_.end()) return known->second;
        Operands operands;
        for (const Id member : type.words(2, isStruct ? SIZE_MAX : 1))
            operands.emplace_back(withoutLayout(member, depth + 1));
        if (!isStruct) operands.emplace_back(type[3]);
        return plainTypes_[id] = out_.type(type.opcode(), operands);
    }

    Source& source_;
    Writer& out_;
    ById<State> values_;
    std::multimap<Id, std::pair<Id, Id>> phiInputs_; // Maps a predecessor's label to (OpPhi id, incoming value id).
    std::map<std::pair<Id, bool>, Expr> homes_;
    std::map<Id, Id> plainTypes_;
};

} // namespace vksg::detail::emulation
