#pragma once

#include "blocks.hpp"
#include "writer.hpp"

namespace vksg::detail::emulation {

/// Keeps SSA values usable while a function's control flow is restructured, by tracking each value's last use and the
/// id that now holds it. A position is an instruction's index in the function, in block order.
class LiveValues : Context {
public:
    explicit LiveValues(const Context& context) : Context(context) {}

    /// Finds the last use of each value in a function's `blocks`. Returns the position of each block's terminator.
    std::vector<std::size_t> begin(const Blocks& blocks) {
        std::vector<std::size_t> ends;
        Instructions all;
        for (const Block& block : blocks) {
            all.insert(all.end(), block.body.begin(), block.body.end());
            ends.push_back(all.size());
            all.push_back(block.terminator);
        }
        phiInputs_.clear();
        const auto use = [this](Id id, std::size_t at) { values_[id].lastUse = (std::max)(values_[id].lastUse, at); };
        for (const Instruction phi : all) {
            for (std::size_t at = 3; phi.is(OpPhi) && at + 1 < phi.size(); at += 2) {
                const std::size_t parent = source.ids[phi[at + 1]].block;
                if (parent == 0 || parent > ends.size()) continue;
                phiInputs_.emplace(phi[at + 1], std::pair{phi[2], phi[at]});
                use(phi[at], ends[parent - 1]);
            }
        }
        for (std::size_t position = all.size(); position-- > 0;) {
            const Instruction each = all[position];
            if (each.is(OpPhi)) continue;
            const std::size_t until = isRecomputed(each) ? (std::max)(position, values_[each[2]].lastUse) : position;
            source.forEachOperand(each, [&](std::size_t at) { use(each[at], until); });
        }
        return ends;
    }

    [[nodiscard]] bool isNeededAt(Id id, std::size_t position) const { return values_[id].lastUse >= position; }
    void rename(Id id, Id current) { values_[id].current = current; }

    /// Marks `id` to be recomputed at each later use if it is a pointer or image, which an OpPhi cannot carry.
    bool markIfRecomputed(Id id) { return values_[id].needsRecompute = isRecomputed(source.ids[id].instruction); }

    // NOLINTBEGIN(misc-no-recursion): `depth` bounds it.
    Expr current(Id id, std::size_t depth = 0) {
        const Definition& definition = source.ids[id];
        if (depth == maxDepth)
            source.refuse(definition.instruction, "a chain of more than 32 pointers across a subgroup operation");
        if (!values_[id].needsRecompute || source.refusal)
            return {&out, values_[id].current != 0 ? values_[id].current : id, definition.type};
        Code copy = withCurrentOperands(definition.instruction, depth + 1);
        copy[2] = out.newId();
        append(out.code, copy);
        if (source.hasDecoration(id, DecorationNonUniform)) out.decorate(copy[2], {DecorationNonUniform});
        return {&out, copy[2], definition.type};
    }

    Code withCurrentOperands(Instruction each, std::size_t depth = 0) {
        Code words{each.all.begin(), each.all.end()};
        source.forEachOperand(each, [&](std::size_t at) { words[at] = current(each[at], depth).id; });
        return words;
    }
    // NOLINTEND(misc-no-recursion)

    /// Stores the values that block `label` passes to its successors' OpPhis, which are replaced by variables.
    void setPhisAfter(Id label) {
        const auto [first, last] = phiInputs_.equal_range(label);
        for (auto input = first; input != last; ++input) save(input->second.first, current(input->second.second), true);
    }

    /// Stores `value` in the local variable for `id`. With `isInput`, it uses the variable for an OpPhi's next value.
    void save(Id id, Expr value, bool isInput = false) {
        const Expr spill = spillOf(id, isInput);
        out.store(spill, copyAs(out.typeInfo(spill.type)[3], value));
    }

    Expr restore(Id id, bool isInput = false) { return copyAs(source.ids[id].type, out.load(spillOf(id, isInput))); }

private:
    static constexpr std::size_t maxDepth = 32;

    struct State {
        std::size_t lastUse = 0;
        Id current = 0;
        bool needsRecompute = false;
    };

    /// Converts `value` to `type`, which differs from its own type at most in offsets and strides.
    Expr copyAs(Id type, Expr value) { return value.type == type ? value : out.value(OpCopyLogical, type, {value}); }

    [[nodiscard]] bool isRecomputed(Instruction each) const {
        const Instruction type = source.typeOf(resultOf(each));
        if (type.is(OpTypePointer)) return isAccessChain(each) || each.is(OpCopyObject, OpImageTexelPointer);
        return type.isWithin(OpTypeImage, OpTypeSampledImage) || type.is(OpTypeAccelerationStructureKHR);
    }

    Expr spillOf(Id id, bool isInput) {
        Expr& spill = spills_[{id, isInput}];
        if (spill.id != 0) return spill;
        spill = out.variable(StorageClassFunction, withoutLayout(source.ids[id].type));
        if (source.pointsInto(id, StorageClassPhysicalStorageBuffer)) out.decorate(spill, {DecorationAliasedPointer});
        return spill;
    }

    /// Strips offsets and strides from a local variable's type, from SPIR-V 1.5 on (VUID-StandaloneSpirv-None-10684).
    // NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
    Id withoutLayout(Id id, std::size_t depth = 0) {
        const Instruction type = source.ids[id].instruction;
        const bool isStruct = type.is(OpTypeStruct);
        if (source.version < spirvVersion(1, 5) || !type.is(OpTypeStruct, OpTypeArray) || depth == maxDepth) return id;
        if (const auto known = plainTypes_.find(id); known != plainTypes_.end()) return known->second;
        Operands parts;
        for (const Id part : type.words(2, isStruct ? SIZE_MAX : 1)) parts.emplace_back(withoutLayout(part, depth + 1));
        if (!isStruct) parts.emplace_back(type[3]);
        return plainTypes_[id] = out.type(type.opcode(), parts);
    }

    ById<State> values_{source.bound};
    std::multimap<Id, std::pair<Id, Id>> phiInputs_; // Maps a predecessor's label to (OpPhi id, incoming value id).
    std::map<std::pair<Id, bool>, Expr> spills_;
    std::map<Id, Id> plainTypes_;
};

} // namespace vksg::detail::emulation
