#pragma once

#include "source.hpp"

namespace vksg::detail::emulation {

/// A basic block. Its size_t members index the function's blocks, and the index one past the last block means a return.
struct Block {
    Id label = 0;
    Instructions body{}; ///< The instructions between the label and the merge instruction or terminator.
    Instruction merge{};
    Instruction terminator{};
    std::size_t end = 0;         ///< The index of the merge block if this block heads a loop or selection, or else 0.
    std::size_t firstSource = 0; ///< The lowest index among this block and the blocks that refer to its label.
    std::size_t firstTarget = 0; ///< The lowest index among this block and its branch, merge and continue targets.
    std::size_t lastTarget = 0;  ///< The highest index among this block and its branch, merge and continue targets.

    [[nodiscard]] bool isLoop() const { return merge.is(OpLoopMerge); }
};

/// A function's reachable blocks, ordered so that each construct is contiguous and only back edges lead backwards.
class Blocks : public std::vector<Block> {
public:
    /// Splits `function` into ordered basic blocks, and records each block's position under its label in `source.ids`.
    Blocks(Source& source, Id function) {
        std::map<Id, Block> unordered;
        const Id entry = divide(source, function, unordered);
        if (!source.refusal) order(source, entry, unordered);
        for (std::size_t index = 0; index < size(); ++index) {
            (*this)[index].firstSource = index;
            source.ids[(*this)[index].label].block = static_cast<std::uint32_t>(index + 1);
        }
        for (std::size_t index = 0; index < size() && !source.refusal; ++index) link(source, index);
    }

    Code header; ///< The function's OpFunction and OpFunctionParameter instructions.

private:
    /// The labels that `block` refers to: its branch targets, then any continue target, then any merge block.
    static std::vector<Id> targetsOf(const Source& source, const Block& block) {
        std::vector<Id> targets;
        const std::size_t firstLabel = block.terminator.is(OpBranch) ? 1 : 2;
        source.forEachOperand(block.terminator, [&](std::size_t at) {
            if (at >= firstLabel) targets.push_back(block.terminator[at]);
        });
        if (block.isLoop()) targets.push_back(block.merge[2]);
        if (block.merge.size() != 0) targets.push_back(block.merge[1]);
        return targets;
    }

    /// Splits the function's code into `blocks`, keyed by label. Returns the label of the entry block.
    Id divide(Source& source, Id function, std::map<Id, Block>& blocks) {
        Id entry = 0;
        Block* open = nullptr;
        for (const Instruction each : source.functions.at(function)) {
            if (each.is(OpLine, OpNoLine) && (open == nullptr || open->merge.size() != 0)) continue;
            if (entry == 0 && each.is(OpLabel)) entry = each[1];
            if (entry == 0 && each.is(OpFunction, OpFunctionParameter)) append(header, each.all);
            else if (open == nullptr && each.is(OpLabel)) open = &(blocks[each[1]] = {.label = each[1]});
            else if (open == nullptr || each.is(OpLabel)) source.reportMalformed(function);
            else if (each.isWithin(OpBranch, OpUnreachable)) std::exchange(open, nullptr)->terminator = each;
            else if (each.is(OpLoopMerge, OpSelectionMerge)) open->merge = each;
            else open->body.push_back(each);
        }
        if (open != nullptr || entry == 0) source.reportMalformed(function);
        return entry;
    }

    /// Stores the blocks in reverse postorder. A merge block is visited first, so that it follows its construct.
    void order(Source& source, Id entry, std::map<Id, Block>& blocks) {
        std::set<Id> visited;
        for (std::vector<std::pair<Id, bool>> stack{{entry, false}}; !stack.empty();) {
            const auto [label, isFinished] = stack.back();
            stack.pop_back();
            if (isFinished) push_back(std::move(blocks[label]));
            if (!blocks.contains(label)) source.reportMalformed(label);
            if (source.refusal || !visited.insert(label).second) continue;
            stack.emplace_back(label, true);
            for (const Id target : targetsOf(source, blocks[label])) stack.emplace_back(target, false);
        }
        std::ranges::reverse(*this);
    }

    void link(Source& source, std::size_t index) {
        Block& block = (*this)[index];
        block.firstTarget = index;
        block.lastTarget = block.terminator.is(OpReturn, OpReturnValue) ? size() : index;
        for (const Id label : targetsOf(source, block)) {
            const std::size_t target = source.ids[label].block - 1;
            if (target == 0 || (target <= index && !(*this)[target].isLoop())) source.reportMalformed(label);
            block.firstTarget = (std::min)(block.firstTarget, target);
            block.lastTarget = (std::max)(block.lastTarget, target);
            (*this)[target].firstSource = (std::min)((*this)[target].firstSource, index);
        }
        if (block.merge.size() == 0) return;
        block.end = source.ids[block.merge[1]].block - 1;
        if (block.end <= index) source.reportMalformed(block.label);
    }
};

/// The blocks of each function, by the function's id.
using ControlFlow = std::map<Id, Blocks>;

} // namespace vksg::detail::emulation
