// Decodes subgroup instructions into a few cross-lane primitives, such as Shuffle, Ballot and Combine.

#include "decoder.hpp"

#include <cmath>

namespace vksg::sim {
namespace {

const std::map<std::uint32_t, Code> combiners{
    {spv::OpGroupNonUniformIAdd, spv::OpIAdd},
    {spv::OpGroupNonUniformFAdd, spv::OpFAdd},
    {spv::OpGroupNonUniformIMul, spv::OpIMul},
    {spv::OpGroupNonUniformFMul, spv::OpFMul},
    {spv::OpGroupNonUniformSMin, glsl(GLSLstd450SMin)},
    {spv::OpGroupNonUniformUMin, glsl(GLSLstd450UMin)},
    {spv::OpGroupNonUniformFMin, glsl(GLSLstd450FMin)},
    {spv::OpGroupNonUniformSMax, glsl(GLSLstd450SMax)},
    {spv::OpGroupNonUniformUMax, glsl(GLSLstd450UMax)},
    {spv::OpGroupNonUniformFMax, glsl(GLSLstd450FMax)},
    {spv::OpGroupNonUniformBitwiseAnd, spv::OpBitwiseAnd},
    {spv::OpGroupNonUniformBitwiseOr, spv::OpBitwiseOr},
    {spv::OpGroupNonUniformBitwiseXor, spv::OpBitwiseXor},
    {spv::OpGroupNonUniformLogicalAnd, spv::OpBitwiseAnd},
    {spv::OpGroupNonUniformLogicalOr, spv::OpBitwiseOr},
    {spv::OpGroupNonUniformLogicalXor, spv::OpBitwiseXor},
};

Scalar identityOf(Builder& build, Code code, unsigned width) {
    switch (code) {
    case spv::OpIMul: return build.constant(1, width);
    case spv::OpFMul: return build.real(1, width);
    case spv::OpBitwiseAnd:
    case glsl(GLSLstd450UMin): return build.constant(ones(width), width);
    case glsl(GLSLstd450SMin): return build.constant(ones(width) >> 1, width);
    case glsl(GLSLstd450SMax): return build.constant(~(ones(width) >> 1), width);
    case glsl(GLSLstd450FMin): return build.real(HUGE_VAL, width);
    case glsl(GLSLstd450FMax): return build.real(-HUGE_VAL, width);
    default: return build.constant(0, width);
    }
}

/// Returns the lowest or highest lane whose bit is set in a ballot, or an undefined value if no bit is set.
Scalar findLane(Builder& build, const Value& ballot, bool highest) {
    Scalar lane = build.undefined(Cause::eNoSuchElement, 32);
    for (std::size_t i = 0; i < 4; ++i) {
        const std::size_t word = highest ? i : 3 - i;
        const Scalar bit = build.apply(glsl(highest ? GLSLstd450FindUMsb : GLSLstd450FindILsb), ballot.at(word));
        lane = build.apply(spv::OpSelect, build.apply(spv::OpUGreaterThan, ballot[word], build.constant(0)),
                           build.apply(spv::OpIAdd, bit, build.constant(32 * word)), lane);
    }
    return lane;
}

/// Reads one lane's bit from a ballot. A bit past the subgroup's size is undefined.
Scalar extractBit(Builder& build, const Value& ballot, Scalar lane) {
    const Scalar missing = build.undefined(Cause::eNoSuchElement, 32);
    const Scalar size = build.convert(spv::OpUConvert, build.builtIn(spv::BuiltInSubgroupSize), lane.width);
    Scalar word = ballot.at(0);
    const Scalar which = build.apply(spv::OpShiftRightLogical, lane, build.constant(5));
    for (std::size_t i = 1; i < 4; ++i)
        word = build.apply(spv::OpSelect, build.apply(spv::OpIEqual, which, build.constant(i, lane.width)),
                           ballot.at(i), word);
    word = build.apply(spv::OpSelect, build.apply(spv::OpULessThan, lane, size), word, missing);
    const Scalar shift = build.apply(spv::OpBitwiseAnd, lane, build.constant(31, lane.width));
    return build.convert(spv::OpUConvert, build.apply(spv::OpShiftRightLogical, word, shift), 1);
}

Code equalityOf(const Layout& layout) {
    return partsOf(layout).at(0).scalar->kind == Layout::Kind::eFloat ? spv::OpFOrdEqual : spv::OpIEqual;
}

} // namespace

bool Decoder::decodeSubgroup(const Instruction& in) {
    for (const auto family :
         {&Decoder::vote, &Decoder::ballotQuery, &Decoder::shuffle, &Decoder::groupArithmetic, &Decoder::derivative}) {
        if (std::optional<Value> result = (this->*family)(in)) {
            define(in.result, *std::move(result));
            // Instructions that only inspect a ballot value read no other lane, so they need no reconvergence check.
            if (family != &Decoder::ballotQuery) build_.emit(CheckReconvergence{{}, reconvergesMaximally_});
            return true;
        }
    }
    return false;
}

Value Decoder::builtIn(spv::BuiltIn which, unsigned components) {
    Value value;
    for (unsigned i = 0; i < std::min(components, 4U); ++i) {
        const Scalar size = build_.constant(program_->interface.workgroupSize.at(i % 3));
        if (which == spv::BuiltInWorkgroupSize) {
            value.push_back(size);
        } else if (which == spv::BuiltInGlobalInvocationId) {
            const Scalar first = build_.apply(spv::OpIMul, build_.builtIn(spv::BuiltInWorkgroupId, i), size);
            value.push_back(build_.apply(spv::OpIAdd, first, build_.builtIn(spv::BuiltInLocalInvocationId, i)));
        } else {
            value.push_back(build_.builtIn(which, i));
        }
    }
    return value;
}

Scalar Decoder::combine(Code code, Scalar value, std::uint32_t operation, Scalar key) {
    if (operation > spv::GroupOperationExclusiveScan) refuseInvalid("a group operation is unknown");
    // Half floats are reduced and scanned in 32 bits, like all other arithmetic on half floats.
    const bool widens = value.width == 16 && findScalar(code)->takesFloats;
    if (widens) value = build_.convert(spv::OpFConvert, value, 32);
    const Combine kind{{}, build_.arithmetic(code, value.width), static_cast<Combine::Extent>(operation)};
    const Scalar total = build_.produce(kind, value.width, {value, identityOf(build_, code, value.width), key});
    return widens ? build_.convert(spv::OpFConvert, total, 16) : total;
}

Value Decoder::firstLane(Value value) {
    for (Scalar& part : value) part = build_.produce(FirstLane{}, part.width, {part});
    return value;
}

Value Decoder::fromLane(Value value, Scalar lane) {
    for (Scalar& part : value) part = build_.produce(Shuffle{}, part.width, {part, lane});
    return value;
}

Scalar Decoder::uniform(Scalar value, const char* what, bool inQuad) {
    return build_.known(value) ? value : build_.produce(RequireUniform{{}, what, inQuad}, value.width, {value});
}

Value Decoder::allEqual(Id id) {
    const Value own = value(id);
    const Value equal = build_.each(equalityOf(*types_[module_->definition(id).type].memory), own, firstLane(own));
    return {combine(spv::OpBitwiseAnd, build_.fold(spv::OpLogicalAnd, equal))};
}

Scalar Decoder::clusterSize(Id id) {
    const std::uint64_t lanes = constantOf(id);
    build_.emit(CheckCluster{{}, lanes});
    return build_.constant(lanes);
}

/// Decodes votes and ballots. Their KHR forms have no scope operand, so operands are counted from the end.
std::optional<Value> Decoder::vote(const Instruction& in) {
    const auto last = [&] { return in[in.operands.size() - 1]; };
    switch (in.opcode) {
    case spv::OpGroupNonUniformElect: return build_.each(spv::OpIEqual, {laneId()}, firstLane({laneId()}));
    case spv::OpSubgroupAllKHR:
    case spv::OpGroupNonUniformAll: return Value{combine(spv::OpBitwiseAnd, scalar(last()))};
    case spv::OpSubgroupAnyKHR:
    case spv::OpGroupNonUniformAny: return Value{combine(spv::OpBitwiseOr, scalar(last()))};
    case newer::opQuadAll:
    case newer::opQuadAny:
        return Value{combine(in.opcode == newer::opQuadAll ? spv::OpBitwiseAnd : spv::OpBitwiseOr, scalar(last()),
                             spv::GroupOperationReduce, build_.apply(spv::OpUDiv, laneId(), build_.constant(4)))};
    case spv::OpSubgroupAllEqualKHR:
    case spv::OpGroupNonUniformAllEqual: return allEqual(last());
    case spv::OpSubgroupFirstInvocationKHR:
    case spv::OpGroupNonUniformBroadcastFirst: return firstLane(value(last()));
    case spv::OpSubgroupBallotKHR:
    case spv::OpGroupNonUniformBallot: return build_.emit(Ballot{}, {scalar(last())}, 4);
    case spv::OpGroupNonUniformPartitionNV: {
        Value peers{build_.constant(ones(32))};
        for (const Scalar part : value(in[0])) {
            const Match match{
                {}, build_.arithmetic(equalityOf(*types_[module_->definition(in[0]).type].memory), part.width)};
            peers = build_.each(spv::OpBitwiseAnd, peers, build_.emit(match, {part}, 4));
        }
        return peers;
    }
    default: return std::nullopt;
    }
}

std::optional<Value> Decoder::ballotQuery(const Instruction& in) {
    // Clears a ballot's bits beyond the subgroup size and, for a scan, those of lanes that this lane does not count.
    const auto within = [&](Id id, std::uint32_t operation = spv::GroupOperationReduce) {
        const bool exclusive = operation == spv::GroupOperationExclusiveScan;
        Value mask = builtIn(exclusive ? spv::BuiltInSubgroupLtMask : spv::BuiltInSubgroupLeMask, 4);
        if (operation == spv::GroupOperationReduce)
            mask = build_.each(spv::OpBitwiseOr, mask, builtIn(spv::BuiltInSubgroupGtMask, 4));
        return build_.each(spv::OpBitwiseAnd, value(id), mask);
    };
    switch (in.opcode) {
    case spv::OpGroupNonUniformInverseBallot: {
        Value ballot = within(in[1]);
        for (Scalar& word : ballot) word = uniform(word, "the mask of an inverse ballot");
        return Value{extractBit(build_, ballot, laneId())};
    }
    case spv::OpGroupNonUniformBallotBitExtract: return Value{extractBit(build_, value(in[1]), scalar(in[2]))};
    case spv::OpGroupNonUniformBallotFindLSB: return Value{findLane(build_, within(in[1]), false)};
    case spv::OpGroupNonUniformBallotFindMSB: return Value{findLane(build_, within(in[1]), true)};
    case spv::OpGroupNonUniformBallotBitCount:
        return Value{build_.fold(spv::OpIAdd, build_.each(spv::OpBitCount, within(in[2], in[1])))};
    default: return std::nullopt;
    }
}

std::optional<Value> Decoder::shuffle(const Instruction& in) {
    const bool isOld = in.opcode == spv::OpSubgroupReadInvocationKHR;
    const auto operand = [&] { return build_.convert(spv::OpUConvert, scalar(in[isOld ? 1 : 2]), 32); };
    // Returns the lane at index `place` modulo `lanes` within the current lane's cluster of `lanes` lanes.
    const auto inCluster = [&](Scalar lanes, Scalar place) {
        const Scalar low = build_.apply(spv::OpISub, lanes, build_.constant(1));
        return build_.apply(spv::OpBitwiseOr, build_.apply(spv::OpBitwiseAnd, laneId(), build_.apply(spv::OpNot, low)),
                            build_.apply(spv::OpBitwiseAnd, place, low));
    };
    Scalar source;
    switch (in.opcode) {
    case spv::OpSubgroupReadInvocationKHR:
    case spv::OpGroupNonUniformBroadcast: source = uniform(operand(), "the lane of a broadcast"); break;
    case spv::OpGroupNonUniformShuffle: source = operand(); break;
    case spv::OpGroupNonUniformShuffleXor: source = build_.apply(spv::OpBitwiseXor, laneId(), operand()); break;
    case spv::OpGroupNonUniformShuffleUp: source = build_.apply(spv::OpISub, laneId(), operand()); break;
    case spv::OpGroupNonUniformShuffleDown: source = build_.apply(spv::OpIAdd, laneId(), operand()); break;
    case spv::OpGroupNonUniformQuadBroadcast:
        source = inCluster(build_.constant(4), uniform(operand(), "the index of a quad broadcast", true));
        break;
    case spv::OpGroupNonUniformQuadSwap:
        source = build_.apply(spv::OpBitwiseXor, laneId(), build_.apply(spv::OpIAdd, operand(), build_.constant(1)));
        break;
    case spv::OpGroupNonUniformRotateKHR:
        source = inCluster(in.operands.size() > 3 ? clusterSize(in[3]) : builtIn(spv::BuiltInSubgroupSize, 1)[0],
                           build_.apply(spv::OpIAdd, laneId(), uniform(operand(), "the distance of a rotation")));
        break;
    default: return std::nullopt;
    }
    return fromLane(value(in[isOld ? 0 : 1]), source);
}

/// Decodes the derivative instructions, which are differences between the lanes of a quad.
std::optional<Value> Decoder::derivative(const Instruction& in) {
    if (in.opcode < spv::OpDPdx || in.opcode > spv::OpFwidthCoarse) return std::nullopt;
    const auto along = [&](std::uint32_t step) {
        return changeInQuad(value(in[0]), step, in.opcode >= spv::OpDPdxCoarse);
    };
    // The derivative opcodes come in groups of three: DPdx, DPdy and Fwidth.
    if (const std::uint32_t which = (in.opcode - spv::OpDPdx) % 3; which < 2) return along(which + 1);
    return build_.each(spv::OpFAdd, build_.each(glsl(GLSLstd450FAbs), along(1)),
                       build_.each(glsl(GLSLstd450FAbs), along(2)));
}

Value Decoder::changeInQuad(const Value& value, std::uint32_t step, bool isCoarse) {
    const Scalar near = build_.apply(spv::OpBitwiseAnd, laneId(), build_.constant(~(isCoarse ? 3 : step)));
    const Scalar far = build_.apply(spv::OpBitwiseOr, near, build_.constant(step));
    return build_.each(spv::OpFSub, fromLane(value, far), fromLane(value, near));
}

std::optional<Value> Decoder::groupArithmetic(const Instruction& in) {
    if (!combiners.contains(in.opcode)) return std::nullopt;
    std::uint32_t operation = in[1];
    Scalar key;
    if (operation == spv::GroupOperationClusteredReduce) {
        operation = spv::GroupOperationReduce;
        key = build_.apply(spv::OpUDiv, laneId(), clusterSize(in[3]));
    } else if (operation >= spv::GroupOperationPartitionedReduceNV) {
        operation -= spv::GroupOperationPartitionedReduceNV;
        key = findLane(build_, value(in[3]), false);
    }
    Value result = value(in[2]);
    for (Scalar& part : result) part = combine(combiners.at(in.opcode), part, operation, key);
    return result;
}

} // namespace vksg::sim
