#pragma once

#include "source.hpp"

namespace vksg::detail::emulation {

/// A basic block. Its numbers are indices into the function's blocks, where one past the last block means a return.
struct Block {
    Id label = 0;
    Words body{}; ///< The instructions between the label and the merge instruction or terminator.
    Instruction merge{};
    Instruction terminator{};
    std::size_t end = 0;         ///< The index of the merge block if this block heads a loop or selection, or else 0.
    std::size_t firstSource = 0; ///< The lowest index among this block and the blocks that refer to its label.
    std::size_t firstTarget = 0; ///< The lowest index among this block and its branch, merge and continue targets.
    std::size_t lastTarget = 0;  ///< The highest index among this block and its branch, merge and continue targets.

    [[nodiscard]] bool isLoop() const { return merge.opcode() == spv::OpLoopMerge; }
};

/// A function's reachable blocks, ordered so that each construct is contiguous and only back edges lead backwards.
class Blocks : public std::vector<Block> {
public:
    /// Splits `function` into ordered blocks, and records each block's position in its label's Definition::block.
    Blocks(Source& source, Id function) {
        std::map<Id, Block> unordered;
        const Id entry = divide(source, function, unordered);
        if (!source.refusal) order(source, entry, unordered);
        for (std::size_t index = 0; index < size(); ++index)
            source.ids[(*this)[index].label].block = static_cast<std::uint32_t>(index + 1);
        for (std::size_t index = 0; index < size() && !source.refusal; ++index) link(source, index);
    }

    Words header; ///< The function's OpFunction and OpFunctionParameter instructions.

private:
    /// The labels that `block` refers to: its branch targets, then any continue target, then any merge block.
    static std::vector<Id> targetsOf(const Source& source, const Block& block) {
        std::vector<Id> targets;
        const std::size_t firstLabel = block.terminator.opcode() == spv::OpBranch ? 1 : 2;
        source.forEachOperand(block.terminator, [&](std::size_t at) {
            if (at >= firstLabel) targets.push_back(block.terminator[at]);
        });
        if (block.isLoop()) targets.push_back(block.merge[2]);
        if (block.merge.size() != 0) targets.push_back(block.merge[1]);
        return targets;
    }

    /// Splits the function's code into `blocks`, keyed by label. Returns the label of the entry block.
    Id divide(Source& source, Id function, std::map<Id, Block>& blocks) {
        const Words code = source.functions.at(function);
        Id entry = 0;
        Block* open = nullptr;
        forEachInstruction(code, [&](Instruction each) {
            const std::uint32_t opcode = each.opcode();
            const std::uint32_t* end = each.all.data() + each.size();
            if (opcode == spv::OpLine && (open == nullptr || open->merge.size() != 0)) return;
            if (opcode == spv::OpLabel && open == nullptr) {
                open = &(blocks[each[1]] = {.label = each[1], .body = {end, end}});
                if (entry == 0) entry = each[1];
            } else if (entry == 0 && (opcode == spv::OpFunction || opcode == spv::OpFunctionParameter)) {
                header = {code.data(), end};
            } else if (open == nullptr || opcode == spv::OpLabel || opcode == spv::OpFunction) {
                if (opcode != spv::OpNoLine) source.damaged(function);
            } else if (isTerminator(opcode)) {
                std::exchange(open, nullptr)->terminator = each;
            } else if (opcode == spv::OpLoopMerge || opcode == spv::OpSelectionMerge) {
                open->merge = each;
            } else {
                open->body = {open->body.data(), end};
            }
        });
        if (open != nullptr || entry == 0) source.damaged(function);
        return entry;
    }

    /// Stores the blocks in reverse postorder. A merge block is visited first, so that it follows its construct.
    void order(Source& source, Id entry, std::map<Id, Block>& unvisited) {
        std::set<Id> visited;
        std::vector<std::pair<Block, std::vector<Id>>> path;
        const auto visit = [&](Id label) {
            const auto found = unvisited.find(label);
            if (found == unvisited.end()) source.damaged(label);
            else if (visited.insert(label).second) path.emplace_back(found->second, targetsOf(source, found->second));
        };
        for (visit(entry); !path.empty();) {
            std::vector<Id>& targets = path.back().second;
            if (targets.empty()) {
                push_back(path.back().first);
                path.pop_back();
            } else {
                const Id next = targets.back();
                targets.pop_back();
                visit(next);
            }
        }
        std::ranges::reverse(*this);
        for (std::size_t index = 0; index < size(); ++index) (*this)[index].firstSource = index;
    }

    void link(Source& source, std::size_t index) {
        Block& block = (*this)[index];
        const bool returns =
            block.terminator.opcode() == spv::OpReturn || block.terminator.opcode() == spv::OpReturnValue;
        block.firstTarget = index;
        block.lastTarget = returns ? size() : index;
        for (const Id label : targetsOf(source, block)) {
            const std::size_t target = source.ids[label].block - 1;
            if (target == 0 || (target <= index && !(*this)[target].isLoop())) source.damaged(label);
            block.firstTarget = (std::min)(block.firstTarget, target);
            block.lastTarget = (std::max)(block.lastTarget, target);
            (*this)[target].firstSource = (std::min)((*this)[target].firstSource, index);
        }
        if (block.merge.size() == 0) return;
        block.end = source.ids[block.merge[1]].block - 1;
        if (block.end <= index) source.damaged(block.label);
    }
};

/// The blocks of each function, by the function's id.
using Flow = std::map<Id, Blocks>;

} // namespace vksg::detail::emulation
