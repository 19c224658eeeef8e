#pragma once

#include "lanes.hpp"

namespace vksg::detail::emulation {

/// Emits each subgroup operation and built-in for the emulated size, whether smaller or larger than the hardware's.
class Subgroup : public Lanes {
public:
    using Lanes::Lanes;

    /// Emits `operation` and returns its result. `isUniform` says that the whole workgroup has the same `index`.
    Expr compute(const Operation& operation, Id type, Expr value, Expr index, bool isUniform) {
        if (operation.isArithmetic()) return combine(operation.opcode, operation.scan, value, operation.span);
        if (operation.readsBallot()) return fromBallot(operation, type, value, index);
        switch (operation.opcode) {
        case OpGroupNonUniformElect: return equal(lane(), firstActive());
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
        const auto lanesBetween = [&](const Mask& from, const Mask& to) {
            return typed(from.with(OpBitwiseXor, to).words);
        };
        switch (which) {
        case BuiltInSubgroupSize: return typed({out.word(target.size)});
        case BuiltInNumSubgroups: return typed({out.word((target.invocations() - 1) / target.size + 1)});
        case BuiltInSubgroupId: return typed({hardware_.localIndex() / target.size});
        case BuiltInSubgroupLocalInvocationId: return typed({lane()});
        case BuiltInSubgroupEqMask: return lanesBetween(upToOwn(false), upToOwn(true));
        case BuiltInSubgroupGeMask: return lanesBetween(upToOwn(false), Mask::all(out, target.size));
        case BuiltInSubgroupGtMask: return lanesBetween(upToOwn(true), Mask::all(out, target.size));
        case BuiltInSubgroupLeMask: return typed(upToOwn(true).words);
        case BuiltInSubgroupLtMask: return typed(upToOwn(false).words);
        case BuiltInLocalInvocationIndex: return typed({hardware_.localIndex()});
        case BuiltInLocalInvocationId: return typed(invocationId(false));
        case BuiltInGlobalInvocationId: return typed(invocationId(true));
        default: return typed(toWords(hardware_.builtIn(which, wordsType(out.componentCount(type)))));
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
        for (std::uint32_t index = 0; index < out.componentCount(a.type); ++index)
            same = both(same, out.value(opcode, same.type, {out.component(a, index), out.component(b, index)}));
        return same;
    }

    Expr fromBallot(const Operation& operation, Id type, Expr bits, Expr index) {
        const bool isScan = operation.scan != GroupOperationReduce;
        const Mask counted =
            isScan ? upToOwn(operation.scan == GroupOperationInclusiveScan) : Mask::all(out, target.size);
        const Mask mask = counted.with(OpBitwiseAnd, {toWords(bits)});
        switch (operation.opcode) {
        case OpGroupNonUniformInverseBallot: return mask.contains(lane());
        case OpGroupNonUniformBallotBitExtract: return mask.contains(index);
        case OpGroupNonUniformBallotBitCount: return fromWords(out, type, {mask.count()});
        default: return fromWords(out, type, {mask.findBit(operation.opcode == OpGroupNonUniformBallotFindMSB)});
        }
    }

    Expr shuffleRelative(std::uint32_t opcode, Expr value, Expr distance) {
        if (target.size <= target.width && has(target.operations, VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT))
            return hardware_.native(opcode, value.type, {value, zeroIfInactive(distance)});
        return shuffle(value, opcode == OpGroupNonUniformShuffleUp ? lane() - distance : lane() + distance,
                       target.size);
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
