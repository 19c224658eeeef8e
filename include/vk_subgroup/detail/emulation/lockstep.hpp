#pragma once

#include "live_values.hpp"
#include "translator.hpp"

namespace vksg::detail::emulation {

/// Rewrites a function so that the whole workgroup reaches each collective instruction (one that all invocations must
/// execute together, such as a barrier), even where the original control flow diverges.
/// Only the divergent regions that hold such an instruction change. There, each invocation keeps the index of its next
/// block, and all invocations step through all blocks in order. A block's code runs under a guard (an `if` on that
/// index), but its collective instructions run unguarded. A loop repeats while any invocation is still in it.
class Lockstep {
public:
    Lockstep(const Source& source, Translator& translator, LiveValues& values, Id function, const Blocks& blocks)
        : source_(source), translator_(translator), out_(translator.out), values_(values), function_(function),
          blocks_(blocks) {
        for (const Block& block : blocks) {
            std::size_t count = collectivesBefore_.back();
            forEachInstruction(block.body, [&](Instruction each) { count += translator.isCollective(each) ? 1U : 0U; });
            collectivesBefore_.push_back(count);
        }
    }

    /// Whether blocks [first, end) hold a collective instruction, ignoring block `first` if all invocations run it.
    [[nodiscard]] bool isNeededIn(std::size_t first, std::size_t end, const Dependence& varying) const {
        return hasCollective(varying.isRunByAll(blocks_[first].label) ? first + 1 : first, end);
    }

    void write(const Regions& regions, bool isCalledBySome) {
        ends_ = values_.begin(blocks_);
        out_.function(blocks_.header, blocks_[0].label, [&] {
            next_ = out_.variable(spv::StorageClassFunction, out_.wordType());
            for (std::size_t index = 0; index < blocks_.size();) {
                if (index != 0) out_.label(blocks_[index].label);
                if (index == 0 && isCalledBySome) isActive_ = out_.load(translator_.callerIsActive());
                const auto region = regions.find(index);
                if (region == regions.end()) copyBlock(index++);
                else index = writeRegion(index, region->second);
            }
        });
    }

private:
    struct Loop {
        std::size_t first = 0;
        std::size_t end = 0;
        Id top = 0;
        Id latch = 0;
        Id after = 0;
        bool hasExit = false;
        std::vector<Id> saved{}; ///< Values that are used after the loop, and so are saved in variables inside it.
    };

    [[nodiscard]] bool hasCollective(std::size_t first, std::size_t end) const {
        return collectivesBefore_[end] != collectivesBefore_[first];
    }
    [[nodiscard]] std::size_t indexOf(Id label) const { return source_.ids[label].block - 1; }

    /// Whether the loop or selection at block `index` can keep its original branches. It can if it holds no instruction
    /// that the whole workgroup must reach together, and exits only through its merge block.
    [[nodiscard]] bool canKeep(std::size_t index) const {
        const Block& header = blocks_[index];
        if (header.end == 0 || hasCollective(header.isLoop() ? index : index + 1, header.end)) return false;
        return std::all_of(&header, &blocks_[header.end], [&](const Block& block) {
            return block.firstTarget >= index && block.lastTarget <= header.end;
        });
    }

    /// Emits blocks [first, end) so that all invocations step through them in order. Returns the next block's index.
    std::size_t writeRegion(std::size_t first, std::size_t end) {
        out_.store(next_, isActive_ ? out_.select(*isActive_, out_.word(first), out_.word(end)) : out_.word(first));
        bool hasSameInvocations = true;
        std::size_t index = first;
        while (index < end) {
            const Block& block = blocks_[index];
            const bool isKept = canKeep(index);
            if (!hasSameInvocations || (block.isLoop() && !isKept)) {
                leaveGuard();
                if (block.isLoop() && !isKept) beginLoop(index);
                isActive_ = equal(out_.load(next_), index);
            }
            enterGuard();
            const std::size_t following = isKept ? copyConstruct(index) : writeBlock(index);
            const bool goesStraightOn =
                isKept || (block.terminator.opcode() == spv::OpBranch && indexOf(block.terminator[1]) == following);
            hasSameInvocations = goesStraightOn && following < end && blocks_[following].firstSource >= index;
            index = following;
            for (; !loops_.empty() && (loops_.back().end <= index || index >= end); hasSameInvocations = false)
                endLoop();
        }
        leaveGuard();
        isActive_.reset();
        if (index < blocks_.size()) out_.emit(spv::OpBranch, {blocks_[index].label});
        else if (source_.typeOf(function_).opcode() == spv::OpTypeVoid) out_.emit(spv::OpReturn);
        else out_.emit(spv::OpReturnValue, {values_.restore(function_)});
        return index;
    }

    /// Emits a block, replacing its branch by a store of the destination's index to `next_`. Returns `index + 1`.
    std::size_t writeBlock(std::size_t index) {
        writeBody(index);
        const Instruction branch = blocks_[index].terminator;
        const auto blockAt = [&](std::size_t at) { return out_.word(indexOf(branch[at])); };
        Expr target = out_.word(blocks_.size());
        if (branch.opcode() == spv::OpBranch) target = blockAt(1);
        if (branch.opcode() == spv::OpBranchConditional)
            target = out_.select(values_.current(branch[1]), blockAt(2), blockAt(3));
        if (branch.opcode() == spv::OpReturnValue) values_.save(function_, values_.current(branch[1]));
        if (branch.opcode() == spv::OpSwitch) {
            const Expr selector = values_.current(branch[1]);
            const std::size_t length = source_.wordsOfCase(branch);
            target = blockAt(2);
            for (std::size_t at = 3; at + length < branch.size(); at += length + 1) {
                const Words literal = branch.words(at, length);
                const Expr isCase =
                    equal(selector, out_.constant(spv::OpConstant, selector.type, {literal.begin(), literal.end()}));
                target = out_.select(isCase, blockAt(at + length), target);
            }
        }
        out_.store(next_, target);
        ++position_;
        return index + 1;
    }

    /// Emits the loop or selection at block `first` with its original branches. Returns its merge block's index.
    std::size_t copyConstruct(std::size_t first) {
        const Block& header = blocks_[first];
        const Id after = out_.fresh();
        if (header.isLoop())
            values_.rename(header.label, out_.fresh()), out_.fallInto(values_.current(header.label).id);
        values_.rename(header.merge[1], after);
        for (std::size_t index = first; index < header.end; ++index) {
            if (index != first) out_.label(blocks_[index].label);
            copyBlock(index);
        }
        values_.rename(header.merge[1], 0);
        out_.label(after);
        out_.store(next_, out_.word(header.end));
        return header.end;
    }

    void copyBlock(std::size_t index) {
        writeBody(index);
        append(out_.code, values_.withCurrentOperands(blocks_[index].merge));
        append(out_.code, values_.withCurrentOperands(blocks_[index].terminator));
        ++position_;
    }

    void writeBody(std::size_t index) {
        const Id label = blocks_[index].label;
        forEachInstruction(blocks_[index].body, [&](Instruction each) {
            if (each.opcode() == spv::OpVariable) {
                append(out_.locals, each.all);
            } else if (each.opcode() == spv::OpPhi) {
                values_.rename(each[2], values_.restore(each[2], true).id);
            } else if (isActive_ && translator_.isCollective(each)) {
                writeCollective(each, label);
            } else {
                translator_.write(each, {values_.withCurrentOperands(each)}, label);
            }
            if (isActive_ && each.opcode() != spv::OpVariable && resultOf(each) != 0) guarded_.push_back(each[2]);
            ++position_;
        });
        values_.setPhisAfter(label);
    }

    void enterGuard() {
        if (!isActive_ || afterGuard_ != 0) return;
        beforeGuard_ = out_.block;
        afterGuard_ = out_.beginIf(*isActive_);
        append(out_.code, translator_.line.all);
    }

    /// Closes the `if` that skips inactive invocations. Values defined in it and used later pass through an OpPhi.
    void leaveGuard() {
        if (afterGuard_ == 0) return;
        std::erase_if(guarded_,
                      [this](Id id) { return !values_.isNeededAt(id, position_) || values_.expireIfRecomputed(id); });
        for (const Id id : guarded_) {
            if (outlivesLoop(id)) values_.save(id, values_.current(id)), loops_.back().saved.push_back(id);
        }
        const Id inside = out_.block;
        out_.fallInto(std::exchange(afterGuard_, 0));
        for (const Id id : std::exchange(guarded_, {})) {
            const Expr value = values_.current(id);
            const Expr undefined = out_.constant(spv::OpUndef, value.type);
            values_.rename(id, out_.value(spv::OpPhi, value.type, {value, inside, undefined, beforeGuard_}).id);
        }
        append(out_.code, translator_.line.all);
    }

    [[nodiscard]] bool outlivesLoop(Id id) const {
        return !loops_.empty() && values_.isNeededAt(id, ends_[loops_.back().end - 1] + 1);
    }

    void beginLoop(std::size_t header) {
        if (hasCollective(header, blocks_[header].end)) writeExitTest();
        const Loop& loop =
            loops_.emplace_back(Loop{header, blocks_[header].end, out_.fresh(), out_.fresh(), out_.fresh()});
        out_.fallInto(loop.top);
        out_.emit(spv::OpLoopMerge, {loop.after, loop.latch, 0});
        out_.fallInto(out_.fresh());
    }

    /// Starts the innermost loop's test of whether any invocation is still in it, or returns nothing if the loop has
    /// its test already. Testing at the loop's first barrier lets a `for` loop's last round skip its other barriers.
    std::optional<Expr> beginExitTest() {
        if (loops_.empty() || std::exchange(loops_.back().hasExit, true)) return {};
        const Loop& loop = loops_.back();
        const Expr isInside = out_.load(next_) - loop.first < loop.end - loop.first;
        if (hasCollective(loop.first, loop.end)) translator_.scratch.castVote(translator_.hardware.inOneLane(isInside));
        return isInside;
    }

    void exitUnless(Expr goesOn) {
        const Id rest = out_.fresh();
        out_.emit(spv::OpBranchConditional, {goesOn, rest, loops_.back().after});
        out_.label(rest);
    }

    /// Emits the innermost loop's exit test, unless it has one. Invocations vote only if the loop needs them all.
    void writeExitTest() {
        const std::optional<Expr> isInside = beginExitTest();
        if (!isInside) return;
        const bool isCollective = hasCollective(loops_.back().first, loops_.back().end);
        if (isCollective) translator_.scratch.barrier();
        exitUnless(isCollective ? translator_.scratch.countVotes() : *isInside);
    }

    void writeCollective(Instruction each, Id label) {
        leaveGuard();
        // If the operation has a barrier of its own, the vote on leaving the enclosing loop reuses that barrier.
        const bool sharesBarrier = translator_.usesScratch(each) && beginExitTest();
        writeExitTest();
        translator_.write(each, {values_.withCurrentOperands(each)}, label, isActive_);
        if (sharesBarrier) exitUnless(translator_.scratch.countVotes());
        enterGuard();
    }

    void endLoop() {
        leaveGuard();
        writeExitTest();
        const Loop loop = std::move(loops_.back());
        loops_.pop_back();
        out_.fallInto(loop.latch);
        out_.emit(spv::OpBranch, {loop.top});
        out_.label(loop.after);
        for (const Id id : loop.saved) {
            values_.rename(id, values_.restore(id).id);
            if (outlivesLoop(id)) loops_.back().saved.push_back(id);
        }
    }

    const Source& source_;
    Translator& translator_;
    Writer& out_;
    LiveValues& values_;
    Id function_;
    const Blocks& blocks_;
    // Element i counts the instructions before block i that the whole workgroup must reach together.
    std::vector<std::size_t> collectivesBefore_{0};
    std::vector<std::size_t> ends_;
    std::size_t position_ = 0;

    Expr next_;
    std::optional<Expr> isActive_; // Whether the invocation runs the current block. Empty if all invocations do.
    std::vector<Loop> loops_;
    Id beforeGuard_ = 0;
    Id afterGuard_ = 0; // The merge label of the open `if` that skips inactive invocations, or 0 if none is open.
    std::vector<Id> guarded_;
};

} // namespace vksg::detail::emulation
