// Subgroup operations, in terms of a few that cross lanes.

#include "../execute/handlers.hpp"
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

/// The four words of a ballot.
Value ballotWords(Builder& build, Op op, Scalar operand) {
    Value words;
    for (op.amount = 0; op.amount < 4; ++op.amount) words.push_back(build.produce(op, 32, {operand}));
    return words;
}

/// The lowest or highest lane in a ballot.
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

Scalar extractBit(Builder& build, const Value& ballot, Scalar lane) {
    Scalar word = build.undefined(Cause::eNoSuchElement, 32);
    const Scalar which = build.apply(spv::OpShiftRightLogical, lane, build.constant(5));
    for (std::size_t i = 0; i < 4; ++i)
        word = build.apply(spv::OpSelect, build.apply(spv::OpIEqual, which, build.constant(i, lane.width)),
                           ballot.at(i), word);
    const Scalar shift = build.apply(spv::OpBitwiseAnd, lane, build.constant(31, lane.width));
    return build.convert(spv::OpUConvert, build.apply(spv::OpShiftRightLogical, word, shift), 1);
}

Code equalityOf(const Layout& layout) {
    return partsOf(layout).at(0).scalar->kind == Layout::Kind::eFloat ? spv::OpFOrdEqual : spv::OpIEqual;
}

} // namespace

bool Decoder::decodeSubgroup(const Instruction& in) {
    for (const auto family : {&Decoder::vote, &Decoder::ballotQuery, &Decoder::shuffle, &Decoder::groupArithmetic}) {
        if (std::optional<Value> result = (this->*family)(in)) {
            define(in.result, *std::move(result));
            markSubgroupOperation(in);
            return true;
        }
    }
    return false;
}

void Decoder::markSubgroupOperation(const Instruction& in) {
    std::vector<SubgroupOperation>& operations = program_->interface.subgroupOperations;
    const auto [entry, isNew] = subgroupOperations_.try_emplace(in.index, operations.size());
    if (isNew) operations.push_back({in.opcodeName(), module_->place(in.index)});
    build_.emit({.run = handlers::reach, .amount = entry->second});
}

Value Decoder::builtIn(spv::BuiltIn which, unsigned components) {
    Value value;
    for (unsigned i = 0; i < components; ++i)
        value.push_back(build_.produce({.run = handlers::builtIn, .pure = true, .mode = which, .amount = i}, 32));
    return value;
}

Scalar Decoder::combine(Code code, Scalar value, std::uint32_t operation, Scalar key) {
    Op op = build_.scalarOp(code, value.width);
    op.run = handlers::combine;
    op.mode = operation;
    return build_.produce(op, value.width, {value, identityOf(build_, code, value.width), key});
}

Value Decoder::firstLane(const Value& value) {
    Value first;
    for (const Scalar part : value)
        first.push_back(build_.produce({.run = handlers::firstLane, .pure = true}, part.width, {part}));
    return first;
}

Value Decoder::allEqual(Id id) {
    const Value own = value(id);
    const Value equal = build_.each(equalityOf(*types_[module_->definition(id).type].memory), own, firstLane(own));
    return {combine(spv::OpBitwiseAnd, build_.fold(spv::OpLogicalAnd, equal))};
}

Scalar Decoder::clusterSize(Id id) {
    const std::uint64_t lanes = constantOf(id);
    build_.emit({.run = handlers::checkCluster, .amount = lanes});
    return build_.constant(lanes);
}

/// The older extensions' instructions have no scope, so most operands are counted from the end.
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
    case spv::OpGroupNonUniformBallot:
        return ballotWords(build_, {.run = handlers::ballot, .pure = true}, scalar(last()));
    case spv::OpGroupNonUniformPartitionNV: {
        Value peers{build_.constant(ones(32))};
        for (const Scalar part : value(in[0])) {
            Op op = build_.scalarOp(equalityOf(*types_[module_->definition(in[0]).type].memory), part.width);
            op.run = handlers::match;
            peers = build_.each(spv::OpBitwiseAnd, peers, ballotWords(build_, op, part));
        }
        return peers;
    }
    default: return std::nullopt;
    }
}

std::optional<Value> Decoder::ballotQuery(const Instruction& in) {
    // Only the bits of lanes within the subgroup count.
    const auto within = [&](Id id, std::uint32_t operation = spv::GroupOperationReduce) {
        const bool exclusive = operation == spv::GroupOperationExclusiveScan;
        Value mask = builtIn(exclusive ? spv::BuiltInSubgroupLtMask : spv::BuiltInSubgroupLeMask, 4);
        if (operation == spv::GroupOperationReduce)
            mask = build_.each(spv::OpBitwiseOr, mask, builtIn(spv::BuiltInSubgroupGtMask, 4));
        return build_.each(spv::OpBitwiseAnd, value(id), mask);
    };
    switch (in.opcode) {
    case spv::OpGroupNonUniformInverseBallot: return Value{extractBit(build_, value(in[1]), laneId())};
    case spv::OpGroupNonUniformBallotBitExtract: return Value{extractBit(build_, value(in[1]), scalar(in[2]))};
    case spv::OpGroupNonUniformBallotFindLSB: return Value{findLane(build_, within(in[1]), false)};
    case spv::OpGroupNonUniformBallotFindMSB: return Value{findLane(build_, within(in[1]), true)};
    case spv::OpGroupNonUniformBallotBitCount:
        return Value{build_.fold(spv::OpIAdd, build_.each(spv::OpBitCount, within(in[2], in[1])))};
    default: return std::nullopt;
    }
}

std::optional<Value> Decoder::shuffle(const Instruction& in) {
    const auto operand = [&] { return build_.convert(spv::OpUConvert, scalar(in[2]), 32); };
    // The lane at `place`, wrapped around, in the same cluster as this one.
    const auto inCluster = [&](Scalar lanes, Scalar place) {
        const Scalar low = build_.apply(spv::OpISub, lanes, build_.constant(1));
        return build_.apply(spv::OpBitwiseOr, build_.apply(spv::OpBitwiseAnd, laneId(), build_.apply(spv::OpNot, low)),
                            build_.apply(spv::OpBitwiseAnd, place, low));
    };
    Scalar source;
    switch (in.opcode) {
    case spv::OpSubgroupReadInvocationKHR: source = scalar(in[1]); break;
    case spv::OpGroupNonUniformBroadcast:
    case spv::OpGroupNonUniformShuffle: source = scalar(in[2]); break;
    case spv::OpGroupNonUniformShuffleXor: source = build_.apply(spv::OpBitwiseXor, laneId(), operand()); break;
    case spv::OpGroupNonUniformShuffleUp: source = build_.apply(spv::OpISub, laneId(), operand()); break;
    case spv::OpGroupNonUniformShuffleDown: source = build_.apply(spv::OpIAdd, laneId(), operand()); break;
    case spv::OpGroupNonUniformQuadBroadcast: source = inCluster(build_.constant(4), operand()); break;
    case spv::OpGroupNonUniformQuadSwap:
        source = build_.apply(spv::OpBitwiseXor, laneId(), build_.apply(spv::OpIAdd, operand(), build_.constant(1)));
        break;
    case spv::OpGroupNonUniformRotateKHR:
        source = inCluster(in.operands.size() > 3 ? clusterSize(in[3]) : builtIn(spv::BuiltInSubgroupSize, 1)[0],
                           build_.apply(spv::OpIAdd, laneId(), operand()));
        break;
    default: return std::nullopt;
    }
    Value result = value(in[in.opcode == spv::OpSubgroupReadInvocationKHR ? 0 : 1]);
    for (Scalar& part : result)
        part = build_.produce({.run = handlers::shuffle, .pure = true}, part.width, {part, source});
    return result;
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
