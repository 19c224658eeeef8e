#pragma once

#include "scratch.hpp"

namespace vksg::detail::emulation {

/// Emits the primitives from which all emulated subgroup operations are built: ballot, shuffle, and reduction or scan.
/// Each uses hardware operations within a hardware subgroup, and shared memory between hardware subgroups.
class Lanes : public Context {
public:
    /// `isConverged` says that all invocations execute the emitted code. If only some of them take part in the subgroup
    /// operation, `isActive` is the boolean that is true in those.
    Lanes(Hardware& hardware, Scratch& scratch, bool isConverged, std::optional<Expr> isActive)
        : Context(hardware), hardware_(hardware), scratch_(scratch), isConverged_(isConverged), isActive_(isActive) {}

protected:
    [[nodiscard]] bool areAllActive() const { return isConverged_ && !isActive_; }

    Expr lane() {
        return (target.size <= target.width ? hardware_.lane() : hardware_.localIndex()) & (target.size - 1);
    }

    /// Returns `index` in active lanes and 0 in inactive ones, where `index` may be undefined.
    Expr zeroIfInactive(Expr index) { return masked(index, out.word(0)); }

    Expr firstActive() { return areAllActive() ? out.word(0) : ballot(out.boolean(true)).findBit(false); }

    Mask ballot(Expr predicate) {
        const std::uint32_t width = target.width;
        Mask mask = hardware_.ballot(ifActive(predicate), (std::min)(target.size, width));
        if (target.size <= width) return mask;
        const std::uint32_t wordLanes = (std::min)(target.size, 32U);
        if (width < wordLanes) {
            const Expr bits = mask.words[0] << (lane() & (wordLanes - width));
            mask.words[0] = join(Combiner::of(OpGroupNonUniformBitwiseOr), bits, wordLanes, false);
        }
        if (target.size == wordLanes) return mask;
        Mask whole;
        const std::vector<Expr> none(mask.words.size(), out.word(0));
        for (const std::vector<Expr>& part : gather(mask.words, none, (std::max)(width, 32U), target.size))
            whole.words.insert(whole.words.end(), part.begin(), part.end());
        return whole;
    }

    /// Reads `value` from lane `index` of the invocation's aligned group of `span` lanes. `isBroadcast` promises that
    /// all lanes of the subgroup pass the same index.
    Expr shuffle(Expr value, Expr index, std::uint32_t span, bool isBroadcast = false) {
        if (span <= target.width) return hardware_.shuffle(value, zeroIfInactive(index), span);
        const Expr localIndex = hardware_.localIndex();
        const Expr from = (localIndex & ~(span - 1)) | (zeroIfInactive(index) & (span - 1));
        const auto slots = static_cast<std::uint32_t>(roundUp(target.launched(), span));
        const std::vector<Expr> words = toWords(value);
        if (!isBroadcast) return fromWords(out, value.type, scratch_.exchange(words, {}, localIndex, slots, {from})[0]);
        const Expr isSource = ifActive(equal(localIndex, from));
        const Expr group = localIndex / span;
        return fromWords(out, value.type, scratch_.exchange(words, isSource, group, slots / span, {group})[0]);
    }

    /// Reads `value` from the first active lane of the emulated subgroup, as subgroupBroadcastFirst() does.
    Expr first(Expr value) {
        const std::uint32_t width = target.width;
        if (!isActive_ || target.size <= width || target.size > maxParts * width)
            return shuffle(value, firstActive(), target.size, true);
        const Mask active = hardware_.ballot(*isActive_, width);
        std::vector<Expr> words = toWords(hardware_.shuffle(value, active.findBit(false), width));
        words.push_back(toWords(!active.isEmpty())[0]);
        const auto parts = gather(words, std::vector(words.size(), out.word(0)), width, target.size);
        for (std::size_t index = parts.size(); index-- > 0;)
            value = out.select(equal(parts[index].back(), 0), value, fromWords(out, value.type, parts[index]));
        return value;
    }

    /// Emits a reduction or scan over `span` lanes. `opcode` is an arithmetic subgroup opcode, as for Combiner::of().
    Expr combine(std::uint32_t opcode, std::uint32_t scan, Expr value, std::uint32_t span) {
        const Combiner combiner = Combiner::of(opcode);
        if (isActive_) value = masked(value, combiner.identityLike(value));
        const Expr own = hardware_.combine(opcode, scan, value, (std::min)(span, target.width), isConverged_);
        if (span <= target.width) return own;
        if (scan == GroupOperationReduce) return join(combiner, own, span, false);
        return combiner(join(combiner, scan == GroupOperationExclusiveScan ? combiner(own, value) : own, span, true),
                        own);
    }

    Hardware& hardware_;

private:
    /// The most partial results that one shared memory exchange combines. Loading more costs more than a barrier.
    static constexpr std::uint32_t maxParts = 8;

    /// Replaces `value` by `otherwise` in inactive lanes, because their operands are undefined.
    Expr masked(Expr value, Expr otherwise) { return isActive_ ? out.select(*isActive_, value, otherwise) : value; }
    Expr ifActive(Expr condition) { return isActive_ ? both(*isActive_, condition) : condition; }

    /// Combines the `partial` results of the hardware subgroups in an aligned group of `span` lanes, or with
    /// `onlyEarlier` of those before the invocation's own. `partial` is read from each hardware subgroup's last lane.
    Expr join(Combiner combiner, Expr partial, std::uint32_t span, bool onlyEarlier) {
        const Expr identity = combiner.identityLike(partial);
        std::optional<Expr> earlier;
        for (std::uint32_t part = target.width; part < span; part *= maxParts) {
            const std::uint32_t whole = (std::min)(span, part * maxParts);
            const auto parts = gather(toWords(partial), toWords(identity), part, whole);
            const Expr offset = hardware_.localIndex() & (whole - 1);
            Expr before = identity;
            partial = fromWords(out, partial.type, parts[0]);
            for (std::size_t index = 1; index < parts.size(); ++index) {
                if (onlyEarlier) before = out.select(offset < index * part, before, partial);
                partial = combiner(partial, fromWords(out, partial.type, parts[index]));
            }
            if (onlyEarlier) earlier = earlier ? combiner(before, *earlier) : before;
        }
        return earlier.value_or(partial);
    }

    /// Splits the invocation's aligned group of `whole` lanes into pieces of `part` lanes, and returns the `words` of
    /// each piece, through shared memory. A piece beyond the end of the workgroup gives `absent` instead.
    std::vector<std::vector<Expr>> gather(const std::vector<Expr>& words, const std::vector<Expr>& absent,
                                          std::uint32_t part, std::uint32_t whole) {
        const Expr localIndex = hardware_.localIndex();
        const Expr slot = localIndex / part;
        const Expr firstSlot = slot & ~(whole / part - 1);
        std::vector<Expr> sources(whole / part);
        for (std::size_t index = 0; index < sources.size(); ++index) sources[index] = firstSlot + index;
        const auto slots = static_cast<std::uint32_t>(roundUp(target.launched(), whole)) / part;
        const auto present = static_cast<std::uint32_t>(roundUp(target.launched(), part)) / part;
        auto parts = scratch_.exchange(words, equal(localIndex & (part - 1), target.width - 1), slot, slots, sources);
        for (std::size_t index = parts.size() - (slots - present); index < parts.size(); ++index) {
            for (std::size_t at = 0; at < words.size(); ++at)
                parts[index][at] = out.select(sources[index] < present, parts[index][at], absent[at]);
        }
        return parts;
    }

    Scratch& scratch_;
    bool isConverged_;
    std::optional<Expr> isActive_;
};

} // namespace vksg::detail::emulation
