// Decodes the core SPIR-V instructions that have no side effects into scalar operations.

#include "decoder.hpp"

#include <algorithm>

namespace vksg::sim {
namespace {

Value joined(Value a, const Value& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

Value slice(const Value& value, std::size_t first, std::size_t count, std::size_t stride = 1) {
    Value part;
    for (std::size_t i = 0; i < count; ++i) part.push_back(value.at(first + i * stride));
    return part;
}

/// Returns the first scalar and the number of scalars of the part of a composite that `indices` select.
std::pair<std::size_t, std::size_t> locate(const Layout& slots, std::span<const std::uint32_t> indices) {
    std::size_t first = 0;
    const Layout* inner = &slots;
    for (const std::uint32_t index : indices) {
        const Layout::Member& member = inner->members.at(inner->kind == Layout::Kind::eStruct ? index : 0);
        first += member.offset + index * inner->stride;
        inner = member.layout.get();
    }
    return {first, inner->bytes};
}

Scalar saturatingAdd(Builder& build, Scalar a, Scalar b, bool isSigned) {
    const unsigned width = a.width;
    if (!isSigned) return build.apply(spv::OpIAdd, a, build.apply(glsl(GLSLstd450UMin), b, build.apply(spv::OpNot, a)));
    // Clamp b to the range in which a + b does not overflow.
    const Scalar zero = build.constant(0, width);
    const Scalar least = build.apply(spv::OpISub, build.constant(~(ones(width) >> 1), width),
                                     build.apply(glsl(GLSLstd450SMin), a, zero));
    const Scalar most =
        build.apply(spv::OpISub, build.constant(ones(width) >> 1, width), build.apply(glsl(GLSLstd450SMax), a, zero));
    return build.apply(spv::OpIAdd, a, build.apply(glsl(GLSLstd450SClamp), b, least, most));
}

} // namespace

Value Decoder::expression(const Instruction& in) {
    if (in.opcode == spv::OpExtInst) return extended(in);
    for (const auto family : {&Decoder::composite, &Decoder::arithmetic, &Decoder::product})
        if (std::optional<Value> result = (this->*family)(in)) return *std::move(result);
    if (findScalar(in.opcode) == nullptr) refuseUnsupported(in.opcodeName());
    return componentwise(in.opcode, in.operands);
}

Value Decoder::componentwise(Code code, std::span<const Id> operands) {
    const auto operand = [&](std::size_t i) { return i < operands.size() ? value(operands[i]) : Value{{}}; };
    return build_.each(code, operand(0), operand(1), operand(2));
}

std::optional<Value> Decoder::composite(const Instruction& in) {
    Value result;
    switch (in.opcode) {
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
    case spv::OpCompositeConstruct:
        for (const Id part : in.operands) result = joined(std::move(result), value(part));
        return result;
    case newer::opConstantCompositeReplicate:
    case newer::opSpecConstantCompositeReplicate:
    case newer::opCompositeConstructReplicate:
        return fill(in.type, [part = value(in[0]), i = std::size_t{0}](unsigned) mutable {
            return part.at(i++ % std::max<std::size_t>(part.size(), 1));
        });
    case spv::OpExpectKHR:
    case spv::OpCopyLogical: return value(in[0]);
    case spv::OpCompositeExtract: {
        const auto [first, count] = locate(*types_[module_->definition(in[0]).type].slots, in.from(1));
        return slice(values_.contains(in[0]) ? values_.at(in[0]) : value(in[0]), first, count);
    }
    case spv::OpCompositeInsert: {
        result = value(in[1]);
        std::size_t next = locate(*types_[in.type].slots, in.from(2)).first;
        for (const Scalar part : value(in[0])) result.at(next++) = part;
        return result;
    }
    case spv::OpVectorShuffle: {
        const Value both = joined(value(in[0]), value(in[1]));
        for (const std::uint32_t i : in.from(2))
            result.push_back(i < both.size() ? both[i] : build_.undefined(Cause::eNoSuchElement, both.at(0).width));
        return result;
    }
    case spv::OpVectorExtractDynamic:
    case spv::OpVectorInsertDynamic: {
        result = value(in[0]);
        const Scalar index = scalar(in.operands.back());
        const bool extracts = in.opcode == spv::OpVectorExtractDynamic;
        Scalar found = build_.undefined(Cause::eNoSuchElement, result.at(0).width);
        for (std::size_t i = 0; i < result.size(); ++i) {
            const Scalar isThis = build_.apply(spv::OpIEqual, index, build_.constant(i, index.width));
            if (extracts) found = build_.apply(spv::OpSelect, isThis, result[i], found);
            else result[i] = build_.apply(spv::OpSelect, isThis, scalar(in[1]), result[i]);
        }
        return extracts ? Value{found} : result;
    }
    default: return std::nullopt;
    }
}

std::optional<Value> Decoder::arithmetic(const Instruction& in) {
    switch (in.opcode) {
    case spv::OpConvertFToU:
    case spv::OpConvertFToS:
    case spv::OpConvertUToF:
    case spv::OpConvertSToF:
    case spv::OpUConvert:
    case spv::OpSConvert:
    case spv::OpFConvert: {
        const auto mode = module_->decoration(in.result, spv::DecorationFPRoundingMode);
        const auto rounding = mode ? std::optional{static_cast<Rounding>(*mode & 3)} : std::nullopt;
        return build_.convertEach(in.opcode, value(in[0]), widthOfType(in.type), rounding);
    }
    case spv::OpBitCount: return build_.convertEach(in.opcode, value(in[0]), widthOfType(in.type));
    case spv::OpConvertPtrToU:
    case spv::OpConvertUToPtr: return Value{build_.convert(spv::OpUConvert, scalar(in[0]), widthOfType(in.type))};
    case spv::OpBitcast: return bitcast(value(in[0]), widthOfType(in.type));
    case spv::OpPtrEqual: return componentwise(spv::OpIEqual, in.operands);
    case spv::OpPtrNotEqual: return componentwise(spv::OpINotEqual, in.operands);
    case spv::OpPtrDiff: {
        const Scalar elements = build_.apply(spv::OpSDiv, componentwise(spv::OpISub, in.operands).at(0),
                                             build_.constant(strideOf(in[0]), 64));
        return Value{build_.convert(spv::OpSConvert, elements, widthOfType(in.type))};
    }
    case spv::OpSelect: {
        // Optimizers write && and || as selects. Turn them back, so that `undefined && false` is still false.
        const Instruction& condition = module_->definition(in[0]);
        if (in[2] == in[0]) return componentwise(spv::OpLogicalAnd, in.operands.first(2));
        if (in[1] == in[0] || (condition.opcode == spv::OpLogicalNot && condition[0] == in[2]))
            return componentwise(spv::OpLogicalOr, in.from(1));
        return std::nullopt;
    }
    case spv::OpReadClockKHR: return bitcast({build_.produce(ReadClock{}, 64)}, widthOfType(in.type));
    case spv::OpAny: return Value{build_.fold(spv::OpLogicalOr, value(in[0]))};
    case spv::OpAll: return Value{build_.fold(spv::OpLogicalAnd, value(in[0]))};
    case spv::OpIAddCarry:
    case spv::OpISubBorrow: {
        const bool adds = in.opcode == spv::OpIAddCarry;
        const Value result = componentwise(adds ? spv::OpIAdd : spv::OpISub, in.operands);
        const Value wrapped = build_.each(adds ? spv::OpULessThan : spv::OpUGreaterThan, result, value(in[0]));
        const unsigned width = result.at(0).width;
        return joined(result,
                      build_.each(spv::OpSelect, wrapped, {build_.constant(1, width)}, {build_.constant(0, width)}));
    }
    case spv::OpUMulExtended:
    case spv::OpSMulExtended:
        return joined(componentwise(spv::OpIMul, in.operands), componentwise(in.opcode, in.operands));
    case spv::OpBitFieldInsert: {
        const Value base = value(in[0]);
        const auto placed = [&](const Value& bits) { return build_.each(in.opcode, bits, value(in[2]), value(in[3])); };
        const Value others = build_.each(spv::OpNot, placed({build_.constant(ones(64), base.at(0).width)}));
        return build_.each(spv::OpBitwiseOr, build_.each(spv::OpBitwiseAnd, base, others), placed(value(in[1])));
    }
    default: return std::nullopt;
    }
}

Value Decoder::bitcast(const Value& value, unsigned width) {
    const unsigned from = value.at(0).width;
    if (from == width) return value;
    Value result;
    for (std::size_t i = 0; i < value.size(); ++i) {
        if (from > width) {
            for (unsigned shift = 0; shift < from; shift += width) {
                const Scalar moved = build_.apply(spv::OpShiftRightLogical, value[i], build_.constant(shift));
                result.push_back(build_.convert(spv::OpUConvert, moved, width));
            }
            continue;
        }
        const std::size_t shift = i * from % width;
        const Scalar wide = build_.convert(spv::OpUConvert, value[i], width);
        if (shift == 0) result.push_back(wide);
        else
            result.back() = build_.apply(spv::OpBitwiseOr, result.back(),
                                         build_.apply(spv::OpShiftLeftLogical, wide, build_.constant(shift)));
    }
    return result;
}

Scalar Decoder::dot(const Value& a, const Value& b) { return build_.fold(spv::OpFAdd, build_.each(spv::OpFMul, a, b)); }

std::optional<Value> Decoder::product(const Instruction& in) {
    // Matrices are column-major. A vector counts as one row if it is the left operand, or one column if the right.
    const auto columns = [&](Id id) { return types_[module_->definition(id).type].slots->length; };
    const auto multiply = [&](std::size_t inner) {
        const Value left = value(in[0]);
        const Value right = value(in[1]);
        const std::size_t rows = left.size() / std::max<std::size_t>(inner, 1);
        Value result;
        for (std::size_t first = 0; inner != 0 && first < right.size(); first += inner)
            for (std::size_t row = 0; row < rows; ++row)
                result.push_back(dot(slice(left, row, inner, rows), slice(right, first, inner)));
        return result;
    };
    switch (in.opcode) {
    case spv::OpDot:
    case spv::OpVectorTimesMatrix:
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix: return multiply(columns(in[0]));
    case spv::OpOuterProduct: return multiply(1);
    case spv::OpTranspose: {
        const Value matrix = value(in[0]);
        const std::size_t rows = types_[in.type].slots->length;
        Value result;
        for (std::size_t row = 0; row < rows; ++row) result = joined(result, slice(matrix, row, columns(in[0]), rows));
        return result;
    }
    case newer::opFDot2MixAcc16:
    case newer::opFDot2MixAcc32: {
        const auto wide = [&](Id id) { return build_.convertEach(spv::OpFConvert, value(id), 32); };
        const Scalar sum = build_.apply(spv::OpFAdd, dot(wide(in[0]), wide(in[1])), wide(in[2]).at(0));
        return Value{build_.convert(spv::OpFConvert, sum, widthOfType(in.type))};
    }
    default:
        if (in.opcode < spv::OpSDot || in.opcode > spv::OpSUDotAccSat) return std::nullopt;
        return integerDot(in);
    }
}

Value Decoder::integerDot(const Instruction& in) {
    const bool accumulates = in.opcode >= spv::OpSDotAccSat;
    const std::uint32_t kind = accumulates ? in.opcode - spv::OpSDotAccSat + spv::OpSDot : in.opcode;
    const unsigned width = widthOfType(in.type);
    const auto widened = [&](Id id, bool isSigned) {
        Value parts = value(id);
        if (parts.size() == 1) parts = bitcast(parts, 8);
        return build_.convertEach(isSigned ? spv::OpSConvert : spv::OpUConvert, parts, width);
    };
    const Value products =
        build_.each(spv::OpIMul, widened(in[0], kind != spv::OpUDot), widened(in[1], kind == spv::OpSDot));
    const Scalar sum = build_.fold(spv::OpIAdd, products);
    return {accumulates ? saturatingAdd(build_, sum, scalar(in[2]), kind != spv::OpUDot) : sum};
}

} // namespace vksg::sim
