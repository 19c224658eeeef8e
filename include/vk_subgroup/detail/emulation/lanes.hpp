#pragma once

#include "scratch.hpp"

namespace vksg::detail::emulation {

/// Emits the primitives from which all emulated subgroup operations are built: ballot, shuffle, and reduction or scan.
/// Each uses hardware operations within a hardware subgroup, and shared memory between hardware subgroups.
class Lanes {
public:
    /// `isConverged` says that all invocations execute the emitted code. If only some of them take part in the subgroup
    /// operation, `isActive` is the boolean that is true in those.
    Lanes(Hardware& hardware, Scratch& scratch, const Target& target, bool isConverged, std::optional<Expr> isActive)
        : hardware_(hardware), scratch_(scratch), target_(target), isConverged_(isConverged), isActive_(isActive) {}

    [[nodiscard]] bool areAllActive() const { return isConverged_ && !isActive_; }

    Expr lane() {
        return (target_.size <= target_.width ? hardware_.lane() : hardware_.position()) & (target_.size - 1);
    }

    /// Returns `index` in active lanes and 0 in inactive ones, where `index` may be undefined.
    Expr defined(Expr index) { return masked(index, index.writer->word(0)); }

    Expr firstActive() {
        const Expr own = lane();
        return areAllActive() ? own.writer->word(0) : ballot(own.writer->truth(true)).edge(false);
    }

    Mask ballot(Expr predicate) {
        const std::uint32_t width = target_.width;
        Mask mask =
            hardware_.ballot(isActive_ ? both(*isActive_, predicate) : predicate, (std::min)(target_.size, width));
        if (target_.size <= width) return mask;
        const std::uint32_t wordLanes = (std::min)(target_.size, 32U);
        if (width < wordLanes) {
            const Expr bits = mask.words[0] << (lane() & (wordLanes - width));
            mask.words[0] = join(Combiner::of(spv::OpGroupNonUniformBitwiseOr), bits, wordLanes, false);
        }
        if (target_.size == wordLanes) return mask;
        Mask whole;
        const std::vector<Expr> none(mask.words.size(), predicate.writer->word(0));
        for (const std::vector<Expr>& part : gather(mask.words, none, (std::max)(width, 32U), target_.size))
            whole.words.insert(whole.words.end(), part.begin(), part.end());
        return whole;
    }

    /// Reads `value` from lane `index` of the invocation's aligned group of `span` lanes. `isBroadcast` promises that
    /// all lanes of the subgroup pass the same index.
    Expr shuffle(Expr value, Expr index, std::uint32_t span, bool isBroadcast = false) {
        if (span <= target_.width) return hardware_.shuffle(value, defined(index), span);
        const Expr position = hardware_.position();
        const Expr source = (position & ~(span - 1)) | (defined(index) & (span - 1));
        const auto slots = static_cast<std::uint32_t>(roundUp(target_.launched(), span));
        const std::vector<Expr> words = toWords(value);
        if (!isBroadcast)
            return fromWords(*value.writer, value.type, scratch_.exchange(words, {}, position, slots, {source})[0]);
        const Expr isSource = isActive_ ? both(*isActive_, equal(position, source)) : equal(position, source);
        const Expr run = position / span;
        return fromWords(*value.writer, value.type, scratch_.exchange(words, isSource, run, slots / span, {run})[0]);
    }

    /// Reads `value` from the first active lane of the emulated subgroup, as subgroupBroadcastFirst() does.
    Expr first(Expr value) {
        const std::uint32_t width = target_.width;
        if (!isActive_ || target_.size <= width || target_.size > mostParts * width)
            return shuffle(value, firstActive(), target_.size, true);
        Writer& out = *value.writer;
        const Mask active = hardware_.ballot(*isActive_, width);
        std::vector<Expr> words = toWords(hardware_.shuffle(value, active.edge(false), width));
        words.push_back(toWords(!active.isEmpty())[0]);
        const auto parts = gather(words, std::vector(words.size(), out.word(0)), width, target_.size);
        for (std::size_t index = parts.size(); index-- > 0;)
            value = out.select(equal(parts[index].back(), 0), value, fromWords(out, value.type, parts[index]));
        return value;
    }

    /// Emits a reduction or scan over `span` lanes. `opcode` is an arithmetic subgroup opcode, as for Combiner::of().
    Expr combine(std::uint32_t opcode, std::uint32_t scan, Expr value, std::uint32_t span) {
        const Combiner combiner = Combiner::of(opcode);
        if (isActive_) value = masked(value, combiner.identityLike(value));
        const Expr own = hardware_.combine(opcode, scan, value, (std::min)(span, target_.width), isConverged_);
        if (span <= target_.width) return own;
        if (scan == spv::GroupOperationReduce) return join(combiner, own, span, false);
        return combiner(
            join(combiner, scan == spv::GroupOperationExclusiveScan ? combiner(own, value) : own, span, true), own);
    }

private:
    /// The most partial results that one shared memory exchange combines. Loading more costs more than a barrier.
    static constexpr std::uint32_t mostParts = 8;

    /// Replaces `value` by `otherwise` in inactive lanes, because their operands are undefined.
    Expr masked(Expr value, Expr otherwise) {
        return isActive_ ? value.writer->select(*isActive_, value, otherwise) : value;
    }

    /// Combines the partial results (`share`) of the hardware subgroups in an aligned group of `span` lanes, or with
    /// `onlyEarlier` of those before the invocation's own. `share` is read from each hardware subgroup's last lane.
    Expr join(Combiner combiner, Expr share, std::uint32_t span, bool onlyEarlier) {
        Writer& out = *share.writer;
        const Expr identity = combiner.identityLike(share);
        std::optional<Expr> earlier;
        for (std::uint32_t part = target_.width; part < span; part *= mostParts) {
            const std::uint32_t whole = (std::min)(span, part * mostParts);
            const auto parts = gather(toWords(share), toWords(identity), part, whole);
            const Expr offset = hardware_.position() & (whole - 1);
            Expr before = identity;
            share = fromWords(out, share.type, parts[0]);
            for (std::size_t index = 1; index < parts.size(); ++index) {
                if (onlyEarlier) before = out.select(offset < index * part, before, share);
                share = combiner(share, fromWords(out, share.type, parts[index]));
            }
            if (onlyEarlier) earlier = earlier ? combiner(before, *earlier) : before;
        }
        return earlier.value_or(share);
    }

    /// Splits the invocation's aligned group of `whole` lanes into pieces of `part` lanes, and returns the `words` of
    /// each piece, through shared memory. A piece beyond the end of the workgroup gives `absent` instead.
    std::vector<std::vector<Expr>> gather(const std::vector<Expr>& words, const std::vector<Expr>& absent,
                                          std::uint32_t part, std::uint32_t whole) {
        Writer& out = *words[0].writer;
        const Expr position = hardware_.position();
        const Expr slot = position / part;
        const Expr firstSlot = slot & ~(whole / part - 1);
        std::vector<Expr> sources(whole / part);
        for (std::size_t index = 0; index < sources.size(); ++index) sources[index] = firstSlot + index;
        const auto slots = static_cast<std::uint32_t>(roundUp(target_.launched(), whole)) / part;
        const auto present = static_cast<std::uint32_t>(roundUp(target_.launched(), part)) / part;
        auto parts = scratch_.exchange(words, equal(position & (part - 1), target_.width - 1), slot, slots, sources);
        for (std::size_t index = parts.size() - (slots - present); index < parts.size(); ++index) {
            for (std::size_t at = 0; at < words.size(); ++at)
                parts[index][at] = out.select(sources[index] < present, parts[index][at], absent[at]);
        }
        return parts;
    }

    Hardware& hardware_;
    Scratch& scratch_;
    const Target& target_;
    bool isConverged_;
    std::optional<Expr> isActive_;
};

} // namespace vksg::detail::emulation
