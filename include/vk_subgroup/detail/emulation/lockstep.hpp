#pragma once

#include "live_values.hpp"
#include "translator.hpp"

namespace vksg::detail::emulation {

/// Rewrites a function so that the whole workgroup reaches each collective instruction (one that all invocations must
/// execute together, such as a barrier), even where the original control flow diverges.
/// Only the divergent regions that hold such an instruction change. There, each invocation keeps the index of its next
/// block, and all invocations step through all blocks in order. A block's code runs under a guard (an `if` on that
/// index), but its collective instructions run unguarded. A loop repeats while any invocation is still in it.
class Lockstep : Context {
public:
    Lockstep(Translator& translator, LiveValues& values, Id function, const Blocks& blocks)
        : Context(translator), translator_(translator), values_(values), function_(function), blocks_(blocks) {
        for (const Block& block : blocks) {
            const auto isCollective = [&](Instruction each) { return translator.isCollective(each); };
            collectivesBefore_.push_back(collectivesBefore_.back() + std::ranges::count_if(block.body, isCollective));
        }
    }

    /// Emits the function, restructuring only divergent regions with an instruction that the whole workgroup must run.
    void write() {
        Regions regions = translator_.varying.regionsOf(function_);
        std::erase_if(regions, [this](const auto& region) {
            const auto [first, end] = region;
            return !hasCollective(translator_.varying.isRunByAll(blocks_[first].label) ? first + 1 : first, end);
        });
        out.function(blocks_.header, blocks_[0].label, [&] { regions.empty() ? writeAsItIs() : writeBlocks(regions); });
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
    [[nodiscard]] std::size_t indexOf(Id label) const { return source.ids[label].block - 1; }

    /// Whether the loop or selection at block `index` can keep its original branches. It can if it holds no instruction
    /// that the whole workgroup must reach together, and exits only through its merge block.
    [[nodiscard]] bool canKeep(std::size_t index) const {
        const Block& header = blocks_[index];
        if (header.end == 0 || hasCollective(header.isLoop() ? index : index + 1, header.end)) return false;
        return std::all_of(&header, &blocks_[header.end], [&](const Block& block) {
            return block.firstTarget >= index && block.lastTarget <= header.end;
        });
    }

    void writeAsItIs() {
        Id label = 0;
        for (const Instruction each : source.functions.at(function_)) {
            if (label != 0) translator_.write(each, each, label);
            if (each.is(OpLabel)) label = each[1];
        }
    }

    void writeBlocks(const Regions& regions) {
        ends_ = values_.begin(blocks_);
        next_ = out.variable(StorageClassFunction, out.wordType());
        if (translator_.varying.isTainted(blocks_[0].label)) isActive_ = out.load(translator_.callerIsActive());
        for (std::size_t index = 0; index < blocks_.size();) {
            if (index != 0) out.label(blocks_[index].label);
            if (regions.contains(index)) index = writeRegion(index, regions.at(index));
            else copyBlock(index++);
        }
    }

    /// Emits blocks [first, end) so that all invocations step through them in order. Returns the next block's index.
    std::size_t writeRegion(std::size_t first, std::size_t end) {
        out.store(next_, isActive_ ? out.select({*isActive_, out.word(first), out.word(end)}) : out.word(first));
        bool keepsGuard = true;
        std::size_t index = first;
        while (index < end) {
            const Block& block = blocks_[index];
            const bool isKept = canKeep(index);
            if (!keepsGuard || (block.isLoop() && !isKept)) {
                leaveGuard();
                if (block.isLoop() && !isKept) beginLoop(index);
                isActive_ = equal(out.load(next_), index);
            }
            enterGuard();
            const std::size_t next = isKept ? copyConstruct(index) : writeBlock(index);
            const bool fallsThrough = isKept || (block.terminator.is(OpBranch) && indexOf(block.terminator[1]) == next);
            keepsGuard = fallsThrough && next < end && blocks_[next].firstSource >= index;
            index = next;
            for (; !loops_.empty() && (loops_.back().end <= index || index >= end); keepsGuard = false) endLoop();
        }
        leaveGuard();
        isActive_.reset();
        if (index < blocks_.size()) out.emit(OpBranch, {blocks_[index].label});
        else if (source.typeOf(function_).is(OpTypeVoid)) out.emit(OpReturn);
        else out.emit(OpReturnValue, {values_.restore(function_)});
        return index;
    }

    /// Emits a block, replacing its branch by a store of the destination's index to `next_`. Returns `index + 1`.
    std::size_t writeBlock(std::size_t index) {
        writeBody(index);
        const Instruction branch = blocks_[index].terminator;
        const auto blockAt = [&](std::size_t at) { return out.word(indexOf(branch[at])); };
        Expr next = out.word(blocks_.size());
        if (branch.is(OpBranch)) next = blockAt(1);
        if (branch.is(OpBranchConditional)) next = out.select({values_.current(branch[1]), blockAt(2), blockAt(3)});
        if (branch.is(OpReturnValue)) values_.save(function_, values_.current(branch[1]));
        if (branch.is(OpSwitch)) {
            const Expr selector = values_.current(branch[1]);
            const std::size_t length = source.wordsOfCase(branch);
            next = blockAt(2);
            for (std::size_t at = 3; at + length < branch.size(); at += length + 1) {
                const Expr literal = out.constant(OpConstant, selector.type, concat({}, branch.words(at, length)));
                const Expr isCase = equal(selector, literal);
                next = out.select({isCase, blockAt(at + length), next});
            }
        }
        out.store(next_, next);
        return index + 1;
    }

    /// Emits the loop or selection at block `first` with its original branches. Returns its merge block's index.
    std::size_t copyConstruct(std::size_t first) {
        const Block& header = blocks_[first];
        const Id after = out.newId();
        if (header.isLoop()) values_.rename(header.label, out.newId()), out.fallInto(values_.current(header.label).id);
        values_.rename(header.merge[1], after);
        for (std::size_t index = first; index < header.end; ++index) {
            if (index != first) out.label(blocks_[index].label);
            copyBlock(index);
        }
        values_.rename(header.merge[1], 0);
        out.label(after);
        out.store(next_, out.word(header.end));
        return header.end;
    }

    void copyBlock(std::size_t index) {
        writeBody(index);
        append(out.code, values_.withCurrentOperands(blocks_[index].merge));
        append(out.code, values_.withCurrentOperands(blocks_[index].terminator));
    }

    void writeBody(std::size_t index) {
        const Id label = blocks_[index].label;
        for (const Instruction each : blocks_[index].body) {
            if (each.is(OpVariable)) append(out.locals, each.all);
            else if (each.is(OpPhi)) values_.rename(each[2], values_.restore(each[2], true).id);
            else if (isActive_ && translator_.isCollective(each)) writeCollective(each, label);
            else translator_.write(each, {values_.withCurrentOperands(each)}, label);
            if (isActive_ && !each.is(OpVariable) && resultOf(each) != 0) guarded_.push_back(each[2]);
            ++position_;
        }
        values_.setPhisAfter(label);
        ++position_; // Count the block's terminator too.
    }

    void enterGuard() {
        if (!isActive_ || afterGuard_ != 0) return;
        beforeGuard_ = out.block;
        afterGuard_ = out.beginIf(*isActive_);
        append(out.code, translator_.line.all);
    }

    /// Closes the `if` that skips inactive invocations. Values defined in it and used later pass through an OpPhi.
    void leaveGuard() {
        if (afterGuard_ == 0) return;
        std::erase_if(guarded_,
                      [this](Id id) { return !values_.isNeededAt(id, position_) || values_.markIfRecomputed(id); });
        for (const Id id : guarded_) {
            if (outlivesLoop(id)) values_.save(id, values_.current(id)), loops_.back().saved.push_back(id);
        }
        const Id inside = out.block;
        out.fallInto(std::exchange(afterGuard_, 0));
        for (const Id id : std::exchange(guarded_, {})) {
            const Expr value = values_.current(id);
            const Expr undefined = out.constant(OpUndef, value.type);
            values_.rename(id, out.value(OpPhi, value.type, {value, inside, undefined, beforeGuard_}).id);
        }
        append(out.code, translator_.line.all);
    }

    [[nodiscard]] bool outlivesLoop(Id id) const {
        return !loops_.empty() && values_.isNeededAt(id, ends_[loops_.back().end - 1] + 1);
    }

    void beginLoop(std::size_t header) {
        if (hasCollective(header, blocks_[header].end)) writeExitTest();
        loops_.push_back({header, blocks_[header].end, out.newId(), out.newId(), out.newId()});
        out.fallInto(loops_.back().top);
        out.emit(OpLoopMerge, {loops_.back().after, loops_.back().latch, 0});
        out.fallInto(out.newId());
    }

    /// Emits the first half of the innermost loop's exit test, which asks whether any invocation is still in the loop.
    /// Returns nothing if already emitted. A test at the first barrier lets the last iteration skip later barriers.
    std::optional<Expr> beginExitTest() {
        if (loops_.empty() || std::exchange(loops_.back().hasExit, true)) return {};
        const Loop& loop = loops_.back();
        const Expr isInside = out.load(next_) - loop.first < loop.end - loop.first;
        if (hasCollective(loop.first, loop.end)) translator_.scratch.castVote(translator_.hardware.inOneLane(isInside));
        return isInside;
    }

    void exitUnless(Expr continues) {
        const Id rest = out.newId();
        out.emit(OpBranchConditional, {continues, rest, loops_.back().after});
        out.label(rest);
    }

    /// Emits the innermost loop's exit test if it has none yet. A loop with barriers exits by a workgroup-wide vote.
    void writeExitTest() {
        const std::optional<Expr> isInside = beginExitTest();
        if (!isInside) return;
        const bool isCollective = hasCollective(loops_.back().first, loops_.back().end);
        if (isCollective) translator_.scratch.barrier();
        exitUnless(isCollective ? translator_.scratch.countVotes() : *isInside);
    }

    void writeCollective(Instruction each, Id label) {
        leaveGuard();
        // If the operation needs a barrier anyway, the workgroup's vote on leaving the enclosing loop shares it.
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
        out.fallInto(loop.latch);
        out.emit(OpBranch, {loop.top});
        out.label(loop.after);
        for (const Id id : loop.saved) {
            values_.rename(id, values_.restore(id).id);
            if (outlivesLoop(id)) loops_.back().saved.push_back(id);
        }
    }

    Translator& translator_;
    LiveValues& values_;
    Id function_;
    const Blocks& blocks_;
    // Element i counts the instructions before block i that the whole workgroup must reach together.
    std::vector<std::ptrdiff_t> collectivesBefore_{0};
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
