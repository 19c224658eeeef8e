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

    Expr lane() { return (target.size > target.width ? hardware_.localIndex() : hardware_.lane()) & (target.size - 1); }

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
        const Expr start = localIndex & ~(span - 1);
        const Expr from = start | (zeroIfInactive(index) & (span - 1));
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
            value = out.select({equal(parts[index].back(), 0), value, fromWords(out, value.type, parts[index])});
        return value;
    }

    /// Emits a reduction or scan over groups of `span` lanes. `opcode` is an arithmetic one, as OpGroupNonUniformIAdd.
    Expr combine(std::uint32_t opcode, std::uint32_t scan, Expr value, std::uint32_t span) {
        const Combiner op = Combiner::of(opcode);
        if (isActive_) value = masked(value, op.identityLike(value));
        const Expr own = hardware_.combine(opcode, scan, value, (std::min)(span, target.width), isConverged_);
        if (span <= target.width) return own;
        if (scan == GroupOperationReduce) return join(op, own, span, false);
        return op(join(op, scan == GroupOperationExclusiveScan ? op(own, value) : own, span, true), own);
    }

    Hardware& hardware_;

private:
    /// The most partial results to combine per pass through shared memory. Beyond it, another barrier is cheaper.
    static constexpr std::uint32_t maxParts = 8;

    /// Replaces `value` by `otherwise` in inactive lanes, because their operands are undefined.
    Expr masked(Expr value, Expr otherwise) { return isActive_ ? out.select({*isActive_, value, otherwise}) : value; }
    Expr ifActive(Expr condition) { return isActive_ ? both({*isActive_, condition}) : condition; }

    /// Combines the `partial` results of the hardware subgroups in an aligned group of `span` lanes, or with
    /// `onlyEarlier` of those before the invocation's own. `partial` is read from each hardware subgroup's last lane.
    Expr join(Combiner combiner, Expr partial, std::uint32_t span, bool onlyEarlier) {
        const Expr identity = combiner.identityLike(partial);
        std::optional<Expr> earlier;
        for (std::uint32_t part = target.width; part < span; part *= maxParts) {
            const std::uint32_t whole = (std::min)(span, part * maxParts);
            const std::vector<Expr> words = toWords(partial);
            const auto parts = gather(words, toWords(identity), part, whole);
            const Expr offset = hardware_.localIndex() & (whole - 1);
            Expr before = identity;
            partial = fromWords(out, partial.type, parts[0]);
            for (std::size_t index = 1; index < parts.size(); ++index) {
                if (onlyEarlier) before = out.select({offset < index * part, before, partial});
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
                parts[index][at] = out.select({sources[index] < present, parts[index][at], absent[at]});
        }
        return parts;
    }

    Scratch& scratch_;
    bool isConverged_;
    std::optional<Expr> isActive_;
};

/// Emits each subgroup operation and built-in for the emulated size, whether smaller or larger than the hardware's.
class Subgroup : public Lanes {
public:
    using Lanes::Lanes;

    /// Emits a subgroup operation. `isUniform` says that `index`, its lane or mask operand, is workgroup-uniform.
    Expr compute(const Operation& operation, Id type, Expr value, Expr index, bool isUniform) {
        if (operation.isArithmetic()) return combine(operation.opcode, operation.scan, value, operation.span);
        if (operation.readsBallot()) return fromBallot(operation, type, value, index);
        switch (operation.opcode) {
        case OpGroupNonUniformElect: return out.value(OpIEqual, out.boolType(), {lane(), firstActive()});
        case OpGroupNonUniformAll: return ballot(!value).isEmpty();
        case OpGroupNonUniformAny: return !ballot(value).isEmpty();
        case OpGroupNonUniformAllEqual: return ballot(!isSame(value, first(value))).isEmpty();
        case OpGroupNonUniformBallot: return fromWords(out, type, ballot(value).words);
        case OpGroupNonUniformBroadcastFirst: return first(value);
        case OpGroupNonUniformShuffleXor: return shuffleXor(value, index, operation.span, isUniform && areAllActive());
        case OpGroupNonUniformQuadSwap: return shuffleXor(value, index + 1, operation.span, false);
        case OpGroupNonUniformRotateKHR: return shuffle(value, lane() + index, operation.span);
        case OpGroupNonUniformShuffleUp:
        case OpGroupNonUniformShuffleDown: return shuffleRelative(operation.opcode, value, index);
        default: return shuffle(value, index, operation.span, isUniform);
        }
    }

    Expr builtIn(std::uint32_t which, Id type) {
        const auto typed = [&](const std::vector<Expr>& words) { return fromWords(out, type, words); };
        const auto between = [&](std::array<Mask, 2> ends) { return typed(ends[0].with(OpBitwiseXor, ends[1]).words); };
        switch (which) {
        case BuiltInSubgroupSize: return typed({out.word(target.size)});
        case BuiltInNumSubgroups: return typed({out.word((target.invocations() - 1) / target.size + 1)});
        case BuiltInSubgroupId: return typed({hardware_.localIndex() / target.size});
        case BuiltInSubgroupLocalInvocationId: return typed({lane()});
        case BuiltInSubgroupEqMask: return between({upToOwn(false), upToOwn(true)});
        case BuiltInSubgroupGeMask: return between({upToOwn(false), Mask::all(out, target.size)});
        case BuiltInSubgroupGtMask: return between({upToOwn(true), Mask::all(out, target.size)});
        case BuiltInSubgroupLeMask: return typed(upToOwn(true).words);
        case BuiltInSubgroupLtMask: return typed(upToOwn(false).words);
        case BuiltInLocalInvocationIndex: return typed({hardware_.localIndex()});
        case BuiltInLocalInvocationId: return typed(invocationId(false));
        case BuiltInGlobalInvocationId: return typed(invocationId(true));
        default: return typed(toWords(hardware_.builtIn(which, wordsType(out.lengthOf(type)))));
        }
    }

private:
    Id wordsType(std::uint32_t count) { return count == 1 ? out.wordType() : out.vectorType(out.wordType(), count); }
    Mask upToOwn(bool inclusive) { return Mask::upTo(lane(), inclusive, target.size); }

    std::vector<Expr> invocationId(bool isGlobal) {
        const auto [x, y, z] = target.workgroup;
        const Expr localIndex = hardware_.localIndex();
        std::vector<Expr> id{y * z == 1 ? localIndex : localIndex % x, y == 1 ? out.word(0) : localIndex / x % y,
                             z == 1 ? out.word(0) : localIndex / (x * y)};
        for (std::uint32_t axis = 0; isGlobal && axis < 3; ++axis) {
            const Expr workgroup = out.component(hardware_.builtIn(BuiltInWorkgroupId, wordsType(3)), axis);
            id[axis] = workgroup * target.workgroup[axis] + id[axis];
        }
        return id;
    }

    Expr isSame(Expr a, Expr b) {
        const std::uint32_t scalar = out.typeInfo(out.componentType(a.type)).opcode();
        std::uint32_t opcode = OpIEqual;
        if (scalar == OpTypeFloat) opcode = OpFOrdEqual;
        if (scalar == OpTypeBool) opcode = OpLogicalEqual;
        Expr same = out.boolean(true);
        for (std::uint32_t index = 0; index < out.lengthOf(a.type); ++index)
            same = both({same, out.value(opcode, same.type, {out.component(a, index), out.component(b, index)})});
        return same;
    }

    Expr fromBallot(const Operation& query, Id type, Expr bits, Expr index) {
        const bool isScan = query.scan != GroupOperationReduce;
        const Mask counted = isScan ? upToOwn(query.scan == GroupOperationInclusiveScan) : Mask::all(out, target.size);
        const Mask mask = counted.with(OpBitwiseAnd, {toWords(bits)});
        switch (query.opcode) {
        case OpGroupNonUniformInverseBallot: return mask.contains(lane());
        case OpGroupNonUniformBallotBitExtract: return mask.contains(index);
        case OpGroupNonUniformBallotBitCount: return fromWords(out, type, {mask.count()});
        default: return fromWords(out, type, {mask.findBit(query.opcode == OpGroupNonUniformBallotFindMSB)});
        }
    }

    Expr shuffleRelative(std::uint32_t opcode, Expr value, Expr delta) {
        if (target.size <= target.width && target.supports(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT))
            return hardware_.native(opcode, value.type, {value, zeroIfInactive(delta)});
        return shuffle(value, opcode == OpGroupNonUniformShuffleUp ? lane() - delta : lane() + delta, target.size);
    }

    /// Emits an XOR shuffle. If `mask` is uniform and below the hardware's subgroup size, the shuffle runs no barrier.
    Expr shuffleXor(Expr value, Expr mask, std::uint32_t span, bool isUniform) {
        const auto inHardware = [&] {
            return hardware_.native(OpGroupNonUniformShuffleXor, value.type, {value, zeroIfInactive(mask)});
        };
        const auto throughLanes = [&] { return shuffle(value, lane() ^ mask, span); };
        if (target.width == 1 || (span > target.width && !isUniform)) return throughLanes();
        if (span <= target.width) return inHardware();
        const Expr result = out.variable(StorageClassFunction, value.type);
        out.store(result, inHardware());
        out.when(!(mask < target.width), [&] { out.store(result, throughLanes()); });
        return out.load(result);
    }
};

} // namespace vksg::detail::emulation
