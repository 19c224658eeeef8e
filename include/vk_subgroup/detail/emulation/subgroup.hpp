#pragma once

#include "lanes.hpp"
#include "operation.hpp"

namespace vksg::detail::emulation {

/// Emits each subgroup operation and built-in for the emulated size, whether smaller or larger than the hardware's.
class Subgroup {
public:
    Subgroup(Writer& out, Hardware& hardware, const Lanes& lanes, const Target& target)
        : out_(out), hardware_(hardware), lanes_(lanes), target_(target) {}

    /// Emits `operation` and returns its result. `isUniform` says that the whole workgroup has the same `index`.
    Expr compute(const Operation& operation, Id type, Expr value, Expr index, bool isUniform) {
        if (operation.isArithmetic()) return lanes_.combine(operation.opcode, operation.scan, value, operation.span);
        if (operation.readsBallot()) return fromBallot(operation, type, value, index);
        switch (operation.opcode) {
        case spv::OpGroupNonUniformElect: return equal(lanes_.lane(), lanes_.firstActive());
        case spv::OpGroupNonUniformAll: return lanes_.ballot(!value).isEmpty();
        case spv::OpGroupNonUniformAny: return !lanes_.ballot(value).isEmpty();
        case spv::OpGroupNonUniformAllEqual: return lanes_.ballot(!isSame(value, lanes_.first(value))).isEmpty();
        case spv::OpGroupNonUniformBallot: return fromWords(out_, type, lanes_.ballot(value).words);
        case spv::OpGroupNonUniformBroadcastFirst: return lanes_.first(value);
        case spv::OpGroupNonUniformShuffleXor:
            return shuffleXor(value, index, operation.span, isUniform && lanes_.areAllActive());
        case spv::OpGroupNonUniformQuadSwap: return shuffleXor(value, index + 1, operation.span, false);
        case spv::OpGroupNonUniformRotateKHR: return lanes_.shuffle(value, lanes_.lane() + index, operation.span);
        case spv::OpGroupNonUniformShuffleUp:
        case spv::OpGroupNonUniformShuffleDown: return shuffleRelative(operation.opcode, value, index);
        default: return lanes_.shuffle(value, index, operation.span, isUniform);
        }
    }

    Expr builtIn(std::uint32_t which, Id type) {
        const auto typed = [&](const std::vector<Expr>& words) { return fromWords(out_, type, words); };
        const auto lanesBetween = [&](const Mask& from, const Mask& to) {
            return typed(from.with(spv::OpBitwiseXor, to).words);
        };
        switch (which) {
        case spv::BuiltInSubgroupSize: return typed({out_.word(target_.size)});
        case spv::BuiltInNumSubgroups: return typed({out_.word((target_.invocations() - 1) / target_.size + 1)});
        case spv::BuiltInSubgroupId: return typed({hardware_.position() / target_.size});
        case spv::BuiltInSubgroupLocalInvocationId: return typed({lanes_.lane()});
        case spv::BuiltInSubgroupEqMask: return lanesBetween(upToOwn(false), upToOwn(true));
        case spv::BuiltInSubgroupGeMask: return lanesBetween(upToOwn(false), Mask::all(out_, target_.size));
        case spv::BuiltInSubgroupGtMask: return lanesBetween(upToOwn(true), Mask::all(out_, target_.size));
        case spv::BuiltInSubgroupLeMask: return typed(upToOwn(true).words);
        case spv::BuiltInSubgroupLtMask: return typed(upToOwn(false).words);
        case spv::BuiltInLocalInvocationIndex: return typed({hardware_.position()});
        case spv::BuiltInLocalInvocationId: return typed(invocationId(false));
        case spv::BuiltInGlobalInvocationId: return typed(invocationId(true));
        default: return typed(toWords(hardware_.builtIn(which, wordsType(out_.componentCount(type)))));
        }
    }

private:
    Id wordsType(std::uint32_t count) { return count == 1 ? out_.wordType() : out_.vectorType(out_.wordType(), count); }
    Mask upToOwn(bool inclusive) { return Mask::upTo(lanes_.lane(), inclusive, target_.size); }

    std::vector<Expr> invocationId(bool isGlobal) {
        const auto [x, y, z] = target_.workgroup;
        const Expr position = hardware_.position();
        std::vector<Expr> id{y * z == 1 ? position : position % x, y == 1 ? out_.word(0) : position / x % y,
                             z == 1 ? out_.word(0) : position / (x * y)};
        for (std::uint32_t axis = 0; isGlobal && axis < 3; ++axis)
            id[axis] = out_.component(hardware_.builtIn(spv::BuiltInWorkgroupId, wordsType(3)), axis) *
                           target_.workgroup[axis] +
                       id[axis];
        return id;
    }

    Expr isSame(Expr a, Expr b) {
        const std::uint32_t scalar = out_.shape(out_.componentType(a.type)).opcode();
        std::uint32_t opcode = spv::OpIEqual;
        if (scalar == spv::OpTypeFloat) opcode = spv::OpFOrdEqual;
        if (scalar == spv::OpTypeBool) opcode = spv::OpLogicalEqual;
        Expr same = out_.truth(true);
        for (std::uint32_t index = 0; index < out_.componentCount(a.type); ++index)
            same = both(same, out_.value(opcode, same.type, {out_.component(a, index), out_.component(b, index)}));
        return same;
    }

    Expr fromBallot(const Operation& operation, Id type, Expr ballot, Expr index) {
        const bool isScan = operation.scan != spv::GroupOperationReduce;
        const Mask counted =
            isScan ? upToOwn(operation.scan == spv::GroupOperationInclusiveScan) : Mask::all(out_, target_.size);
        const Mask mask = counted.with(spv::OpBitwiseAnd, {toWords(ballot)});
        switch (operation.opcode) {
        case spv::OpGroupNonUniformInverseBallot: return mask.contains(lanes_.lane());
        case spv::OpGroupNonUniformBallotBitExtract: return mask.contains(index);
        case spv::OpGroupNonUniformBallotBitCount: return fromWords(out_, type, {mask.count()});
        default: return fromWords(out_, type, {mask.edge(operation.opcode == spv::OpGroupNonUniformBallotFindMSB)});
        }
    }

    Expr shuffleRelative(std::uint32_t opcode, Expr value, Expr distance) {
        if (target_.size <= target_.width && has(target_.operations, VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT))
            return hardware_.native(opcode, value.type, {value, lanes_.defined(distance)});
        const Expr source =
            opcode == spv::OpGroupNonUniformShuffleUp ? lanes_.lane() - distance : lanes_.lane() + distance;
        return lanes_.shuffle(value, source, target_.size);
    }

    /// Emits an XOR shuffle. If `mask` is uniform and below the hardware's subgroup size, the shuffle runs no barrier.
    Expr shuffleXor(Expr value, Expr mask, std::uint32_t span, bool isUniform) {
        const auto inHardware = [&] {
            return hardware_.native(spv::OpGroupNonUniformShuffleXor, value.type, {value, lanes_.defined(mask)});
        };
        const auto throughLanes = [&] { return lanes_.shuffle(value, lanes_.lane() ^ mask, span); };
        if (target_.width == 1 || (span > target_.width && !isUniform)) return throughLanes();
        if (span <= target_.width) return inHardware();
        const Expr result = out_.variable(spv::StorageClassFunction, value.type);
        out_.store(result, inHardware());
        const Id after = out_.beginIf(!(mask < target_.width));
        out_.store(result, throughLanes());
        out_.fallInto(after);
        return out_.load(result);
    }

    Writer& out_;
    Hardware& hardware_;
    Lanes lanes_;
    const Target& target_;
};

} // namespace vksg::detail::emulation
