#pragma once

#include "blocks.hpp"
#include "operation.hpp"

namespace vksg::detail::emulation {

/// The divergent ranges of a function's blocks, which only some invocations may run. Each entry maps the index of a
/// range's first block to that of the block where invocations reconverge. No branch enters a range in its middle.
using Regions = std::map<std::size_t, std::size_t>;

/// Taint analysis that finds every id that depends on those given to taint(), through operands, variables, calls and
/// branches. A variable is tainted if any value stored in it is, and a function if its return value is.
class Dependence {
public:
    /// `isOneSubgroup` says that the workgroup is one subgroup of `size`, so votes and reductions stop the taint.
    Dependence(const Source& source, const Flow& flow, std::uint32_t size, bool isOneSubgroup)
        : source_(source), flow_(flow), size_(size), isOneSubgroup_(isOneSubgroup), nodes_(source.bound) {
        for (const auto& [function, blocks] : flow) {
            for (const Block& block : blocks) {
                forEachInstruction(block.body, [&](Instruction each) { connect(each, block.label); });
                const std::uint32_t opcode = block.terminator.opcode();
                if (opcode == spv::OpBranchConditional || opcode == spv::OpSwitch)
                    connect(block.terminator[1], block.label, true);
                if (opcode != spv::OpReturnValue) continue;
                connect(block.terminator[1], function);
                if (&block != blocks.data()) connect(block.label, function);
            }
        }
        // A store in a divergent block taints a local variable only if another block also uses that variable.
        for (const auto& [label, variable] : localStores_) {
            if (nodes_[variable].block != label) connect(label, variable);
        }
    }

    /// Taints `seed` and its dependents. Tainting a function's entry label means that only some invocations call it.
    void taint(Id seed) {
        for (mark(seed); !pending_.empty();) {
            const Id id = pending_.back();
            pending_.pop_back();
            for (std::size_t next = nodes_[id].firstEdge; next != 0; next = edges_[next].next) {
                if (edges_[next].isBranch) diverge(source_.ids[edges_[next].user]);
                else mark(edges_[next].user);
            }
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
        const bool isReduction = operation.isArithmetic() && operation.scan == spv::GroupOperationReduce;
        const bool isVoteOrBroadcast =
            operation.opcode >= spv::OpGroupNonUniformAll && operation.opcode <= spv::OpGroupNonUniformBallot;
        return isOneSubgroup_ && operation.span == size_ && (isReduction || isVoteOrBroadcast);
    }

private:
    struct Node {
        std::uint32_t firstEdge = 0;
        Id block = 0; ///< If this node is a variable: the label of the only block that uses it, or else `several`.
        bool isTainted = false;
        bool isWritten = false;
    };
    struct Edge {
        Id user = 0;
        std::uint32_t next = 0;
        bool isBranch = false; ///< If true, `user` is the label of a block that branches on the edge's source.
    };

    static constexpr Id several = UINT32_MAX;

    [[nodiscard]] Id firstLabelOf(Id label) const { return flow_.at(source_.ids[label].function)[0].label; }

    /// Makes `user` control-dependent on block `label`, and on the calls of the function that contains that block.
    void connectControl(Id label, Id user) {
        connect(label, user);
        connect(firstLabelOf(label), user);
    }

    void connect(Id used, Id user, bool isBranch = false) {
        edges_.push_back({user, nodes_[used].firstEdge, isBranch});
        nodes_[used].firstEdge = static_cast<std::uint32_t>(edges_.size() - 1);
    }

    void connect(Instruction each, Id label) {
        const std::uint32_t opcode = each.opcode();
        source_.forEachOperand(each, [&](std::size_t at) {
            Id& block = nodes_[source_.ids[each[at]].variable].block;
            block = block == 0 || block == label ? label : several;
        });
        if (opcode == spv::OpVariable && each.size() > 4) nodes_[each[2]].block = several;
        if (opcode == spv::OpFunctionCall) {
            connectCall(each, label);
        } else if (const auto operation = operationIn(source_, each, size_); operation && isWorkgroupWide(*operation)) {
            connectControl(label, each[2]);
            connect(operation->index, each[2]);
        } else {
            connectOperands(each, label);
        }
    }

    /// Adds edges from each operand of the instruction to its result, and to each variable that it may write.
    void connectOperands(Instruction each, Id label) {
        const std::uint32_t opcode = each.opcode();
        const Id result = resultOf(each);
        const Id firstLabel = firstLabelOf(label);
        const bool onlyReads = opcode == spv::OpLoad || opcode == spv::OpArrayLength || opcode == spv::OpCopyObject;
        source_.forEachOperand(each, [&](std::size_t at) {
            // An OpPhi depends on its predecessors' labels, except the entry label, whose taint describes the caller.
            if (result != 0 && each[at] != firstLabel) connect(each[at], result);
            const Id variable = onlyReads || isAccessChain(opcode) ? 0 : noteWrite(each[at]);
            if (variable == 0) return;
            const Definition& definition = source_.ids[variable];
            if (definition.function == 0 || definition.instruction.opcode() != spv::OpVariable)
                connectControl(label, variable);
            else if (label != firstLabel) localStores_.emplace_back(label, variable);
            if (result != 0) connect(result, variable);
            else source_.forEachOperand(each, [&](std::size_t other) { connect(each[other], variable); });
        });
    }

    void connectCall(Instruction call, Id label) {
        const auto callee = flow_.find(call[3]);
        if (callee == flow_.end()) return;
        connect(call[3], call[2]);
        connectControl(label, callee->second[0].label);
        std::size_t at = 4;
        forEachInstruction(callee->second.header, [&](Instruction parameter) {
            if (parameter.opcode() != spv::OpFunctionParameter) return;
            connect(call[at], parameter[2]);
            if (const Id variable = noteWrite(call[at++]); variable != 0) connect(parameter[2], variable);
        });
    }

    /// Marks the variable that `operand` points into as written. Returns it if it is Function or Private, or else 0.
    Id noteWrite(Id operand) {
        if (source_.typeOf(operand).opcode() != spv::OpTypePointer) return 0;
        const Id variable = source_.ids[operand].variable;
        nodes_[variable].isWritten = true;
        const std::uint32_t storage = source_.typeOf(operand)[2];
        return storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ? variable : 0;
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
        std::size_t low = first; // Blocks [low, high) are already in the range, which must grow to cover [first, end).
        std::size_t high = first;
        const auto takeIn = [&](std::size_t index) -> std::pair<std::size_t, std::size_t> {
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
        const auto enclose = [&](std::size_t index) {
            first = (std::min)(first, blocks[index].firstSource);
            mark(blocks[index].label);
        };
        for (std::tie(low, high) = takeIn(low); high < end || low > first;) {
            enclose(high < end ? high : low);
            if (high < end) high = takeIn(high).second;
            else low = takeIn(low - 1).first;
        }
        if (blocks[low].isLoop()) mark(blocks[low].label);
        regions[low] = high;
    }

    const Source& source_;
    const Flow& flow_;
    std::uint32_t size_;
    bool isOneSubgroup_;
    ById<Node> nodes_;
    std::vector<Edge> edges_{Edge{}};            // Each node's edges form a linked list, ended by index 0.
    std::vector<std::pair<Id, Id>> localStores_; // Pairs of a block's label and a local variable that the block writes.
    std::vector<Id> pending_;
    std::map<Id, Regions> regions_;
};

} // namespace vksg::detail::emulation
