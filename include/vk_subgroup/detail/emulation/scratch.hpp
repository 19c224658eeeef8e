#pragma once

#include "hardware.hpp"

namespace vksg::detail::emulation {

/// The shared memory through which hardware subgroups exchange values. All invocations of the workgroup must run the
/// code that this class emits together. Exchanges alternate between two halves of the memory, so each needs only one
/// barrier: its writes cannot overwrite what the previous exchange is still reading.
class Scratch {
public:
    Scratch(const Source& source, Writer& out, const Target& target) : source_(source), out_(out), target_(target) {
        for (const Instruction each : source.preamble) {
            if (each.opcode() == spv::OpMemoryModel) hasVulkanModel_ = each[2] == spv::MemoryModelVulkan;
        }
        for (const Instruction each : source.declarations) {
            const bool isShared = each.opcode() == spv::OpVariable && each[3] == spv::StorageClassWorkgroup;
            if (isShared && source.facts[source.typeOf(each[2])[3]].decorations.isBlock) blocks_.push_back(each[2]);
        }
    }

    /// Emits an exchange through a shared array of `slots` entries. Each invocation for which `isWriter` holds (all, if
    /// it is empty) writes `words` to entry `slot`. Returns the entries indexed by `sources`, undefined if unwritten.
    std::vector<std::vector<Expr>> exchange(const std::vector<Expr>& words, std::optional<Expr> isWriter, Expr slot,
                                            std::uint32_t slots, const std::vector<Expr>& sources) {
        const std::uint64_t taken = roundUp(target_.usedMemory, 4) + 4 * voteWords;
        const std::uint64_t room = target_.memoryLimit > taken ? (target_.memoryLimit - taken) / 8 / slots : 0;
        const auto batch =
            static_cast<std::size_t>(std::clamp<std::uint64_t>(room, 1, (std::min<std::size_t>)(words.size(), 4)));
        halfLength_ = (std::max)(halfLength_, batch * slots);

        std::vector<std::vector<Expr>> results(sources.size());
        for (std::size_t first = 0; first < words.size(); first += batch) {
            const std::size_t count = (std::min)(batch, words.size() - first);
            const Expr half = (increment(turns_) & 1) * Expr{&out_, halfLengthId_, out_.wordType()} + voteWords;
            const Id after = isWriter ? out_.beginIf(*isWriter) : 0;
            for (std::size_t at = 0; at < count; ++at) write(half + slot + at * slots, words[first + at]);
            if (isWriter) out_.fallInto(after);
            barrier();
            for (std::size_t source = 0; source < sources.size(); ++source) {
                for (std::size_t at = 0; at < count; ++at)
                    results[source].push_back(read(half + sources[source] + at * slots));
            }
        }
        return results;
    }

    /// Starts a vote on whether `condition` holds in any invocation. After a barrier, countVotes() gives the answer. A
    /// yes is stored as the vote's sequence number, so the shared word needs no reset between votes.
    void castVote(Expr condition) {
        const Expr vote = increment(votes_);
        const Id after = out_.beginIf(condition);
        out_.emit(spv::OpAtomicStore, {pointer(vote & 1), out_.word(spv::ScopeWorkgroup), out_.word(0), vote});
        out_.fallInto(after);
    }

    Expr countVotes() {
        const Expr vote = out_.load(votes_);
        return equal(read(vote & 1), vote);
    }

    void barrier() {
        constexpr std::uint32_t acquireAndReleaseShared = 0x108;
        constexpr std::uint32_t makeAvailableAndVisible = 0x6000;
        const Expr workgroup = out_.word(spv::ScopeWorkgroup);
        const Expr semantics = out_.word(acquireAndReleaseShared | (hasVulkanModel_ ? makeAvailableAndVisible : 0));
        out_.emit(spv::OpControlBarrier, {workgroup, workgroup, semantics});
    }

    /// Declares the shared array and emits its initialization. Call this last, when the array's size is known.
    void finish(Expr position) {
        if (turns_.id == 0 && votes_.id == 0) return;
        append(out_.declarations, spv::OpConstant,
               {out_.wordType(), halfLengthId_, static_cast<std::uint32_t>(halfLength_)});
        Id type = out_.type(spv::OpTypeArray, {out_.wordType(), out_.word(voteWords + 2 * halfLength_)});
        if (!blocks_.empty()) type = layOutBlock(type);
        append(out_.declarations, spv::OpVariable,
               {out_.pointerType(spv::StorageClassWorkgroup, type), memory_, spv::StorageClassWorkgroup});
        out_.addToInterface(memory_, spv::StorageClassWorkgroup);

        if (turns_.id != 0) out_.store(turns_, out_.word(0));
        if (votes_.id == 0) return;
        out_.store(votes_, out_.word(0));
        const Id after = out_.beginIf(equal(position, 0));
        for (std::uint32_t word = 0; word < voteWords; ++word) write(out_.word(word), out_.word(0));
        out_.fallInto(after);
        barrier();
    }

private:
    static constexpr std::size_t voteWords = 2;
    static constexpr std::uint32_t nonPrivatePointer = 0x20;

    Expr increment(Expr& counter) {
        if (counter.id == 0) counter = out_.variable(spv::StorageClassPrivate, out_.wordType());
        const Expr count = out_.load(counter) + 1;
        out_.store(counter, count);
        return count;
    }

    Expr pointer(Expr index) {
        const Id type = out_.pointerType(spv::StorageClassWorkgroup, out_.wordType());
        return out_.value(spv::OpAccessChain, type,
                          blocks_.empty() ? Operands{memory_, index} : Operands{memory_, out_.word(0), index});
    }
    Expr read(Expr index) {
        return out_.value(spv::OpLoad, out_.wordType(), {pointer(index), hasVulkanModel_ ? nonPrivatePointer : 0});
    }
    void write(Expr index, Expr word) {
        out_.emit(spv::OpStore, {pointer(index), word, hasVulkanModel_ ? nonPrivatePointer : 0});
    }

    /// Wraps `array` in a Block, as all shared variables must be if one is. Blocks overlap in memory, so the array gets
    /// an offset past the shader's own shared data.
    Id layOutBlock(Id array) {
        const Id block = out_.type(spv::OpTypeStruct, {array});
        append(out_.annotations, spv::OpDecorate, {array, spv::DecorationArrayStride, 4});
        append(out_.annotations, spv::OpDecorate, {block, spv::DecorationBlock});
        append(out_.annotations, spv::OpMemberDecorate,
               {block, 0, spv::DecorationOffset, static_cast<std::uint32_t>(roundUp(target_.usedMemory, 4))});
        std::set<Id> unaliased{blocks_.begin(), blocks_.end()};
        unaliased.insert(memory_);
        for (const Instruction each : source_.annotations) {
            if (each.opcode() == spv::OpDecorate && each[2] == spv::DecorationAliased) unaliased.erase(each[1]);
        }
        for (const Id variable : unaliased)
            append(out_.annotations, spv::OpDecorate, {variable, spv::DecorationAliased});
        return block;
    }

    const Source& source_;
    Writer& out_;
    const Target& target_;
    Id memory_ = out_.fresh();
    Id halfLengthId_ = out_.fresh();
    std::size_t halfLength_ = 0;
    Expr turns_; // A private variable that counts exchanges, created on first use. All invocations agree on it.
    Expr votes_;
    std::vector<Id> blocks_;
    bool hasVulkanModel_ = false;
};

} // namespace vksg::detail::emulation
