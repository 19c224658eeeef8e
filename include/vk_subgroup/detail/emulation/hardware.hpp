#pragma once

#include "values.hpp"

namespace vksg::detail::emulation {

/// Emits subgroup operations on aligned groups of `span` lanes within one hardware subgroup, which is enough to emulate
/// a smaller subgroup size. An `isFull` parameter promises that every lane of such a group is active.
class Hardware : public Context {
public:
    explicit Hardware(const Context& context) : Context(context) {}

    /// Loads the real, unemulated value of the built-in `which`, and declares its input variable on first use.
    Expr builtIn(std::uint32_t which, Id type) {
        const auto [entry, isNew] = inputs_.try_emplace(which);
        if (isNew) {
            entry->second = out.variable(StorageClassInput, type);
            out.decorate(entry->second, {DecorationBuiltIn, which});
        }
        return out.load(entry->second);
    }

    Expr lane() { return target.width == 1 ? out.word(0) : builtIn(BuiltInSubgroupLocalInvocationId, out.wordType()); }

    /// Emits the emulated gl_LocalInvocationIndex. Unlike the real one, it always counts up along a subgroup's lanes.
    Expr localIndex() {
        if (target.width == 1) return builtIn(BuiltInLocalInvocationIndex, out.wordType());
        if (target.launched() == target.width) return lane();
        const Expr first = builtIn(BuiltInSubgroupId, out.wordType()) * target.width;
        return first + lane();
    }

    Expr native(std::uint32_t opcode, Id type, const Operands& operands) {
        return out.value(opcode, type, concat({out.word(ScopeSubgroup)}, operands));
    }

    Mask ballot(Expr predicate, std::uint32_t span) {
        if (span == 1) return {toWords(predicate)};
        const Expr all = native(OpGroupNonUniformBallot, out.vectorType(out.wordType(), 4), {predicate});
        Mask mask;
        for (std::uint32_t word = 0; 32 * word < span; ++word) {
            const bool isFixed = span == target.width || target.width <= 32;
            mask.words.push_back(
                isFixed ? out.component(all, word)
                        : out.value(OpVectorExtractDynamic, out.wordType(), {all, (firstLane(span) >> 5) + word}));
        }
        if (span < 32) mask.words[0] = mask.words[0] >> (firstLane(span) & 31) & ((1U << span) - 1);
        return mask;
    }

    /// Emits a bool that is true only in lane 0, if `condition` holds in any lane. One lane can then store for all.
    Expr inOneLane(Expr condition) { return both({equal(lane(), 0), !ballot(condition, target.width).isEmpty()}); }

    /// Reads `value` from lane `index` (modulo `span`) of the invocation's aligned group of `span` lanes.
    Expr shuffle(Expr value, Expr index, std::uint32_t span) {
        if (span == 1) return value;
        const Expr first = firstLane(span);
        return native(OpGroupNonUniformShuffle, value.type, {value, first | (index & (span - 1))});
    }

    /// Emits a reduction or scan over groups of `span` lanes. `opcode` is an arithmetic one, as OpGroupNonUniformIAdd.
    Expr combine(std::uint32_t opcode, std::uint32_t scan, Expr value, std::uint32_t span, bool isFull) {
        if (span == 1) return scan == GroupOperationExclusiveScan ? Combiner::of(opcode).identityLike(value) : value;
        if (isFull && target.prefersShuffles) return combineByShuffles(Combiner::of(opcode), scan, value, span, true);
        const bool hasArithmetic = target.supports(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT);
        if (span == target.width && hasArithmetic) return native(opcode, value.type, {scan, value});
        if (scan == GroupOperationReduce && target.supports(VK_SUBGROUP_FEATURE_CLUSTERED_BIT))
            return native(opcode, value.type, {GroupOperationClusteredReduce, value, out.word(span)});

        // Get an integer prefix sum over `span` lanes from the whole hardware subgroup's, by subtracting the sum before
        // those lanes. This is faster than shuffles if they would take five steps or must skip inactive lanes.
        if (opcode != OpGroupNonUniformIAdd || scan == GroupOperationReduce || !hasArithmetic || (isFull && span < 32))
            return combineByShuffles(Combiner::of(opcode), scan, value, span, isFull);
        const Expr before = native(opcode, value.type, {GroupOperationExclusiveScan, value});
        const Expr sum =
            before - shuffle(before, isFull ? out.word(0) : ballot(out.boolean(true), span).findBit(false), span);
        return scan == GroupOperationInclusiveScan ? sum + value : sum;
    }

private:
    Expr firstLane(std::uint32_t span) { return span == target.width ? out.word(0) : lane() & ~(span - 1); }

    /// Emits a reduction or scan as log2(span) shuffle steps, each of which doubles the lanes that a value covers.
    /// Inactive lanes are skipped by pointer jumping: `link` is the nearest earlier active lane not yet covered.
    Expr combineByShuffles(Combiner combiner, std::uint32_t scan, Expr value, std::uint32_t span, bool isFull) {
        if (isFull && scan == GroupOperationReduce) {
            for (std::uint32_t mask = 1; mask < span; mask *= 2)
                value = combiner(value, native(OpGroupNonUniformShuffleXor, value.type, {value, out.word(mask)}));
            return value;
        }
        const Expr own = lane() & (span - 1);
        const Mask active = isFull ? Mask{} : ballot(out.boolean(true), span);
        const Expr previous = isFull ? own - 1 : active.with(OpBitwiseAnd, Mask::upTo(own, false, span)).findBit(true);
        Expr link = previous;
        for (std::uint32_t covered = 1; covered < span; covered *= 2) {
            const Expr isLinked = link < span;
            value = out.select({isLinked, combiner(shuffle(value, link, span), value), value});
            if (2 * covered < span)
                link = isFull ? own - 2 * covered : out.select({isLinked, shuffle(link, link, span), link});
        }
        if (scan == GroupOperationInclusiveScan) return value;
        if (scan == GroupOperationReduce) return shuffle(value, active.findBit(true), span);
        const Expr before = shuffle(value, previous, span);
        return out.select({previous < span, before, combiner.identityLike(value)});
    }

    std::map<std::uint32_t, Expr> inputs_;
};

} // namespace vksg::detail::emulation
