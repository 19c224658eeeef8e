#pragma once

#include "hardware.hpp"

namespace vksg::detail::emulation {

/// The shared memory through which hardware subgroups exchange values. All invocations of the workgroup must run the
/// code that this class emits together. Exchanges alternate between two halves of the memory, so each needs only one
/// barrier: its writes cannot overwrite what the previous exchange is still reading.
class Scratch : Context {
public:
    explicit Scratch(const Context& context) : Context(context) {
        for (const Instruction each : source.declarations) {
            const bool isShared = each.is(OpVariable) && each[3] == StorageClassWorkgroup;
            if (isShared && source.facts[source.typeOf(each[2])[3]].decorations.isBlock) blocks_.insert(each[2]);
        }
    }

    /// Emits an exchange through a shared array of `slots` entries. Each invocation for which `isWriter` holds (all, if
    /// it is empty) writes `words` to entry `slot`. Returns the entries indexed by `sources`, undefined if unwritten.
    std::vector<std::vector<Expr>> exchange(const std::vector<Expr>& words, std::optional<Expr> isWriter, Expr slot,
                                            std::uint32_t slots, const std::vector<Expr>& sources) {
        const std::uint64_t taken = roundUp(target.shader.sharedMemory, 4) + 4 * voteWords;
        const std::uint64_t room = target.memoryLimit > taken ? (target.memoryLimit - taken) / 8 / slots : 0;
        const auto batch =
            static_cast<std::size_t>(std::clamp<std::uint64_t>(room, 1, (std::min<std::size_t>)(words.size(), 4)));
        halfLength_ = (std::max)(halfLength_, batch * slots);

        std::vector<std::vector<Expr>> results(sources.size());
        for (std::size_t first = 0; first < words.size(); first += batch) {
            const std::size_t count = (std::min)(batch, words.size() - first);
            const Expr half = (increment(exchanges_) & 1) * Expr{&out, halfLengthId_, out.wordType()} + voteWords;
            out.when(isWriter, [&] {
                for (std::size_t at = 0; at < count; ++at) write(half + slot + at * slots, words[first + at]);
            });
            barrier();
            for (std::size_t index = 0; index < sources.size(); ++index) {
                for (std::size_t at = 0; at < count; ++at)
                    results[index].push_back(read(half + sources[index] + at * slots));
            }
        }
        return results;
    }

    /// Starts a vote on whether `condition` holds in any invocation. After a barrier, countVotes() gives the answer. A
    /// yes is stored as the vote's sequence number, so the shared word needs no reset between votes.
    void castVote(Expr condition) {
        const Expr vote = increment(votes_);
        out.when(condition,
                 [&] { out.emit(OpAtomicStore, {pointer(vote & 1), out.word(ScopeWorkgroup), out.word(0), vote}); });
    }

    Expr countVotes() {
        const Expr vote = out.load(votes_);
        return equal(read(vote & 1), vote);
    }

    void barrier() {
        constexpr std::uint32_t acquireAndReleaseShared = 0x108;
        constexpr std::uint32_t makeAvailableAndVisible = 0x6000;
        const Expr workgroup = out.word(ScopeWorkgroup);
        const std::uint32_t semantics = acquireAndReleaseShared | (source.hasVulkanModel ? makeAvailableAndVisible : 0);
        out.emit(OpControlBarrier, {workgroup, workgroup, out.word(semantics)});
    }

    /// Declares the shared array that subgroups communicate through, and initializes it. Call this after all its uses.
    void finish(Expr localIndex) {
        if (exchanges_.id == 0 && votes_.id == 0) return;
        append(out.declarations, OpConstant, {out.wordType(), halfLengthId_, static_cast<std::uint32_t>(halfLength_)});
        Id type = out.type(OpTypeArray, {out.wordType(), out.word(voteWords + 2 * halfLength_)});
        if (!blocks_.empty()) type = layOutBlock(type);
        append(out.declarations, OpVariable, {pointerTo(type), memory_, StorageClassWorkgroup});
        out.addToInterface(memory_, StorageClassWorkgroup);

        if (exchanges_.id != 0) out.store(exchanges_, out.word(0));
        if (votes_.id == 0) return;
        out.store(votes_, out.word(0));
        out.when(equal(localIndex, 0), [&] {
            for (std::uint32_t word = 0; word < voteWords; ++word) write(out.word(word), out.word(0));
        });
        barrier();
    }

private:
    static constexpr std::size_t voteWords = 2;
    static constexpr std::uint32_t nonPrivatePointer = 0x20;

    Expr increment(Expr& counter) {
        if (counter.id == 0) counter = out.variable(StorageClassPrivate, out.wordType());
        const Expr count = out.load(counter) + 1;
        out.store(counter, count);
        return count;
    }

    Id pointerTo(Id type) { return out.pointerType(StorageClassWorkgroup, type); }
    Expr pointer(Expr index) {
        const Id type = pointerTo(out.wordType());
        if (blocks_.empty()) return out.value(OpAccessChain, type, {memory_, index});
        return out.value(OpAccessChain, type, {memory_, out.word(0), index});
    }
    Expr read(Expr index) { return out.value(OpLoad, out.wordType(), {pointer(index), memoryAccess_}); }
    void write(Expr index, Expr word) { out.emit(OpStore, {pointer(index), word, memoryAccess_}); }

    /// Wraps `array` in a struct decorated Block: if one shared variable is a Block, all must be. Blocks overlap in
    /// memory, so the array gets an offset past the shader's own shared data.
    Id layOutBlock(Id array) {
        const Id block = out.type(OpTypeStruct, {array});
        const auto offset = static_cast<std::uint32_t>(roundUp(target.shader.sharedMemory, 4));
        out.decorate(array, {DecorationArrayStride, 4});
        out.decorate(block, {DecorationBlock});
        append(out.annotations, OpMemberDecorate, {block, 0, DecorationOffset, offset});
        blocks_.insert(memory_);
        for (const Id variable : blocks_) {
            if (!source.hasDecoration(variable, DecorationAliased)) out.decorate(variable, {DecorationAliased});
        }
        return block;
    }

    std::uint32_t memoryAccess_ = source.hasVulkanModel ? nonPrivatePointer : 0;
    Id memory_ = out.newId();
    Id halfLengthId_ = out.newId();
    std::size_t halfLength_ = 0;
    Expr exchanges_; // A Private variable that counts exchanges through shared memory, and is workgroup-uniform.
    Expr votes_;
    std::set<Id> blocks_;
};

} // namespace vksg::detail::emulation
