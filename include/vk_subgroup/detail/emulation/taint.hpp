#pragma once

#include "blocks.hpp"

namespace vksg::detail::emulation {

/// The divergent ranges of a function's blocks, which only some invocations may run. Each entry maps the index of a
/// range's first block to that of the block where invocations reconverge. No branch enters a range in its middle.
using Regions = std::map<std::size_t, std::size_t>;

/// Taint analysis that finds every id that depends on those given to taint(), through operands, variables, calls and
/// branches. A variable is tainted if any value stored in it is, and a function if its return value is.
class TaintAnalysis {
public:
    TaintAnalysis(const Source& source, const Target& target, const ControlFlow& flow)
        : source_(source), target_(target), flow_(flow), nodes_(source.bound) {
        for (const auto& [function, blocks] : flow) {
            for (const Block& block : blocks) {
                for (const Instruction each : block.body) connect(each, block.label);
                if (block.terminator.is(OpBranchConditional, OpSwitch))
                    nodes_[block.terminator[1]].branches.push_back(block.label);
                if (!block.terminator.is(OpReturnValue)) continue;
                connect(block.terminator[1], function);
                if (&block != blocks.data()) connect(block.label, function);
            }
        }
        // A store in a divergent block taints a local variable only if another block also uses that variable.
        for (const auto& [label, variable] : localStores_) {
            if (nodes_[variable].block != label) connect(label, variable);
        }
    }

    /// Taints `seed` and its dependents. Tainting a function's first label means that only some invocations call it.
    void taint(Id seed) {
        for (mark(seed); !pending_.empty();) {
            const Node& node = nodes_[pending_.back()];
            pending_.pop_back();
            for (const Id user : node.users) mark(user);
            for (const Id label : node.branches) diverge(source_.ids[label]);
        }
    }

    /// Whether `id` depends on a tainted id. For a label, this means that a tainted branch decides if its block runs.
    [[nodiscard]] bool isTainted(Id id) const { return nodes_[id].isTainted; }

    /// Whether all invocations run block `label` together: no tainted branch in its function or a caller controls it.
    [[nodiscard]] bool isRunByAll(Id label) const { return !isTainted(label) && !isTainted(firstLabelOf(label)); }

    /// Whether any instruction may write through a pointer into this variable.
    [[nodiscard]] bool isWritten(Id variable) const { return nodes_[variable].isWritten; }

    [[nodiscard]] Regions regionsOf(Id function) const {
        const Blocks& blocks = flow_.at(function);
        if (isTainted(blocks[0].label)) return {{0, blocks.size()}};
        return regions_.contains(function) ? regions_.at(function) : Regions{};
    }

    /// Whether `operation` spans the whole workgroup and gives every active invocation the same result.
    [[nodiscard]] bool isWorkgroupWide(const Operation& operation) const {
        if (!target_.isOneSubgroup() || operation.span != target_.size) return false;
        if (operation.isArithmetic()) return operation.scan == GroupOperationReduce;
        return operation.opcode >= OpGroupNonUniformAll && operation.opcode <= OpGroupNonUniformBallot;
    }

private:
    struct Node {
        std::vector<Id> users{};    ///< The ids that depend on this one.
        std::vector<Id> branches{}; ///< The labels of the blocks that branch on this id.
        Id block = 0; ///< For a variable: the label of the only block that uses it, or UINT32_MAX if several do.
        bool isTainted = false;
        bool isWritten = false;
    };

    static constexpr Id several = UINT32_MAX;

    [[nodiscard]] Id firstLabelOf(Id label) const { return flow_.at(source_.ids[label].function)[0].label; }

    /// Makes `user` control-dependent on block `label`, and on the calls of the function that contains that block.
    void connectControl(Id label, Id user) {
        connect(label, user);
        connect(firstLabelOf(label), user);
    }

    void connect(Id used, Id user) { nodes_[used].users.push_back(user); }

    void connect(Instruction each, Id label) {
        source_.forEachOperand(each, [&](std::size_t at) {
            Id& block = nodes_[source_.ids[each[at]].variable].block;
            block = block == 0 || block == label ? label : several;
        });
        if (each.is(OpVariable) && each.size() > 4) nodes_[each[2]].block = several;
        const auto operation = operationIn(source_.facts, each, target_.size);
        const bool isWide = operation && isWorkgroupWide(*operation);
        if (each.is(OpFunctionCall)) connectCall(each, label);
        else if (isWide) connectControl(label, each[2]);
        else connectOperands(each, label);
        if (isWide) connect(operation->index, each[2]);
    }

    /// Adds edges from each operand of the instruction to its result, and to each variable that it may write.
    void connectOperands(Instruction each, Id label) {
        const Id result = resultOf(each);
        const Id firstLabel = firstLabelOf(label);
        const bool onlyReads = each.is(OpLoad, OpArrayLength, OpCopyObject) || isAccessChain(each);
        source_.forEachOperand(each, [&](std::size_t at) {
            // Skip the function's first label as an OpPhi operand: its taint means only that the call is divergent.
            if (result != 0 && each[at] != firstLabel) connect(each[at], result);
            const Id variable = onlyReads ? 0 : noteWrite(each[at]);
            if (variable == 0) return;
            const Definition& definition = source_.ids[variable];
            if (definition.function == 0 || !definition.instruction.is(OpVariable)) connectControl(label, variable);
            else if (label != firstLabel) localStores_.emplace_back(label, variable);
            if (result != 0) connect(result, variable);
            else source_.forEachOperand(each, [&](std::size_t other) { connect(each[other], variable); });
        });
    }

    void connectCall(Instruction call, Id label) {
        const Blocks& callee = flow_.at(call[3]);
        connect(call[3], call[2]);
        connectControl(label, callee[0].label);
        std::size_t at = 4;
        forEachInstruction(callee.header, [&](Instruction parameter) {
            if (!parameter.is(OpFunctionParameter)) return;
            connect(call[at], parameter[2]);
            if (const Id variable = noteWrite(call[at++]); variable != 0) connect(parameter[2], variable);
        });
    }

    /// Marks the variable that `operand` points into as written. Returns it if it is Function or Private, or else 0.
    Id noteWrite(Id operand) {
        if (!source_.typeOf(operand).is(OpTypePointer)) return 0;
        const Id variable = source_.ids[operand].variable;
        nodes_[variable].isWritten = true;
        return isOneOf(source_.typeOf(operand)[2], StorageClassFunction, StorageClassPrivate) ? variable : 0;
    }

    void mark(Id id) {
        if (id != 0 && !std::exchange(nodes_[id].isTainted, true)) pending_.push_back(id);
    }

    /// Records the divergent range of blocks around block `label`, whose branch is tainted. The range grows until
    /// branches enter it only at its first block and leave it only to the block after its last.
    void diverge(const Definition& label) {
        const Blocks& blocks = flow_.at(label.function);
        Regions& regions = regions_[label.function];
        std::size_t first = label.block - 1;
        std::size_t end = label.block;
        std::size_t low = first; // Blocks [low, high) have been visited. The loop below extends them to [first, end).
        std::size_t high = first;
        const auto absorb = [&](std::size_t index) -> std::pair<std::size_t, std::size_t> {
            first = (std::min)(first, blocks[index].firstTarget);
            end = (std::max)(end, blocks[index].lastTarget);
            const auto after = regions.upper_bound(index);
            if (after == regions.begin() || std::prev(after)->second <= index) return {index, index + 1};
            const std::pair<std::size_t, std::size_t> whole = *std::prev(after);
            regions.erase(whole.first);
            first = (std::min)(first, whole.first);
            end = (std::max)(end, whole.second);
            return whole;
        };
        const auto markInterior = [&](std::size_t index) {
            first = (std::min)(first, blocks[index].firstSource);
            mark(blocks[index].label);
        };
        for (std::tie(low, high) = absorb(low); high < end || low > first;) {
            markInterior(high < end ? high : low);
            if (high < end) high = absorb(high).second;
            else low = absorb(low - 1).first;
        }
        if (blocks[low].isLoop()) mark(blocks[low].label);
        regions[low] = high;
    }

    const Source& source_;
    const Target& target_;
    const ControlFlow& flow_;
    ById<Node> nodes_;
    std::vector<std::pair<Id, Id>> localStores_; // Pairs of a block's label and a local variable that the block writes.
    std::vector<Id> pending_;
    std::map<Id, Regions> regions_;
};

/// Taints the values that differ between invocations: built-ins, and subgroup, atomic, ray query and clock results.
inline void taintInvocations(const Source& source, std::uint32_t size, TaintAnalysis& varying) {
    for (const Instruction variable : source.declarations) {
        if (!variable.is(OpVariable) || variable[3] != StorageClassInput) continue;
        const std::uint32_t builtIn = source.facts[variable[2]].decorations.builtIn.value_or(0);
        if (!isOneOf(builtIn, BuiltInNumWorkgroups, BuiltInWorkgroupId, BuiltInSubgroupSize, BuiltInNumSubgroups))
            varying.taint(variable[2]);
    }
    source.forEachCode([&](Instruction each) {
        bool varies = isAtomic(each) || each.is(OpRayQueryProceedKHR, OpRayQueryGetIntersectionTypeKHR, OpReadClockKHR);
        if (const auto operation = operationIn(source.facts, each, size)) {
            const bool readsOwnBits = each.is(OpGroupNonUniformInverseBallot) || operation->scan != 0;
            varies = operation->readsBallot() ? readsOwnBits : !varying.isWorkgroupWide(*operation);
        }
        if (varies) varying.taint(resultOf(each));
    });
}

inline bool isVolatile(const Source& source, Instruction load) {
    constexpr std::uint32_t volatileAccess = 1;
    const Id variable = source.ids[load[3]].variable;
    return has(load[4], volatileAccess) || source.hasDecoration(variable, DecorationVolatile, DecorationCoherent) ||
           source.hasDecoration(source.typeOf(variable)[3], DecorationVolatile, DecorationCoherent);
}

/// Taints values read from memory that may change during the dispatch. Two invocations can read different values from
/// one such address, and a barrier under a branch on that value could hang the GPU.
inline void taintChangingMemory(const Source& source, TaintAnalysis& varying) {
    source.forEachCode([&](Instruction each) {
        if (each.is(OpImageRead, OpImageSparseRead)) varying.taint(each[2]);
        if (!each.is(OpLoad, OpCopyMemory)) return;
        const Id pointer = each[each.is(OpLoad) ? 3 : 2];
        const std::uint32_t storage = source.typeOf(pointer)[2];
        if (isOneOf(storage, StorageClassFunction, StorageClassPrivate, StorageClassUniformConstant)) return;
        const Id variable = source.ids[pointer].variable;
        const bool isReadOnly = source.ids[variable].instruction.is(OpVariable) && !varying.isWritten(variable);
        if (each.is(OpCopyMemory)) varying.taint(source.ids[each[1]].variable);
        else if (!isReadOnly || isVolatile(source, each)) varying.taint(each[2]);
    });
}

} // namespace vksg::detail::emulation
