// Decodes the GLSL.std.450 instructions that need more than one scalar operation per component.

#include "decoder.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace vksg::sim {
namespace {

std::size_t sideOf(const Value& matrix) {
    for (std::size_t side = 1; side <= 4; ++side)
        if (side * side == matrix.size()) return side;
    refuseInvalid("a matrix is not square");
}

/// Computes a determinant by the Leibniz formula, which has at most 24 terms for a 4x4 matrix.
Scalar determinant(Builder& build, const Value& matrix) {
    const std::size_t side = sideOf(matrix);
    std::vector<std::size_t> rows(side);
    std::iota(rows.begin(), rows.end(), 0U);
    Scalar sum = build.real(-0.0, matrix[0].width); // The sum starts at -0, since +0 would lose the sign of a zero.
    for (bool more = true; more; more = std::ranges::next_permutation(rows).found) {
        Value factors;
        bool odd = false;
        for (std::size_t column = 0; column < side; ++column) {
            factors.push_back(matrix[column * side + rows[column]]);
            for (std::size_t later = column + 1; later < side; ++later) odd = odd != (rows[later] < rows[column]);
        }
        sum = build.apply(odd ? spv::OpFSub : spv::OpFAdd, sum, build.fold(spv::OpFMul, factors));
    }
    return sum;
}

Value inverse(Builder& build, const Value& matrix) {
    const std::size_t side = sideOf(matrix);
    Value adjugate;
    for (std::size_t i = 0; i < matrix.size(); ++i) {
        Value minor;
        for (std::size_t j = 0; j < matrix.size(); ++j)
            if (j / side != i % side && j % side != i / side) minor.push_back(matrix[j]);
        const Scalar cofactor = determinant(build, minor);
        adjugate.push_back((i / side + i % side) % 2 == 0 ? cofactor : build.apply(spv::OpFNegate, cofactor));
    }
    return build.each(spv::OpFDiv, adjugate, {determinant(build, matrix)});
}

struct Normalized {
    unsigned width;
    bool isSigned;
    bool packs;
};

const std::map<std::uint32_t, Normalized> normalizedFormats{
    {GLSLstd450PackSnorm4x8, {8, true, true}},      {GLSLstd450PackUnorm4x8, {8, false, true}},
    {GLSLstd450PackSnorm2x16, {16, true, true}},    {GLSLstd450PackUnorm2x16, {16, false, true}},
    {GLSLstd450UnpackSnorm4x8, {8, true, false}},   {GLSLstd450UnpackUnorm4x8, {8, false, false}},
    {GLSLstd450UnpackSnorm2x16, {16, true, false}}, {GLSLstd450UnpackUnorm2x16, {16, false, false}},
};

Scalar convertNormalized(Builder& build, Scalar x, const Normalized& format) {
    const Scalar scale = build.real(static_cast<double>(ones(format.width - (format.isSigned ? 1 : 0))), 32);
    const auto clamped = [&](Scalar real) {
        return build.apply(glsl(GLSLstd450FClamp), real, build.real(format.isSigned ? -1 : 0, 32), build.real(1, 32));
    };
    if (format.packs) {
        const Scalar rounded = build.apply(glsl(GLSLstd450Round), build.apply(spv::OpFMul, clamped(x), scale));
        return build.convert(format.isSigned ? spv::OpConvertFToS : spv::OpConvertFToU, rounded, format.width);
    }
    const Scalar whole = build.convert(format.isSigned ? spv::OpConvertSToF : spv::OpConvertUToF, x, 32);
    return clamped(build.apply(spv::OpFDiv, whole, scale));
}

} // namespace

Value Decoder::extended(const Instruction& in) {
    if (const std::string set = module_->instructionSet(in); set != "GLSL.std.450") refuseUnsupported(set);
    for (const auto family : {&Decoder::geometry, &Decoder::packing})
        if (std::optional<Value> result = (this->*family)(in)) return *std::move(result);
    const std::uint32_t which = in[1];
    Value x = value(in[2]);
    if (which == GLSLstd450Ldexp) {
        const Value exponents = build_.convertEach(spv::OpConvertSToF, value(in[3]), std::max(x.at(0).width, 32U));
        return build_.each(glsl(which), x, exponents);
    }
    const bool modf = which == GLSLstd450Modf || which == GLSLstd450ModfStruct;
    if (!modf && which != GLSLstd450Frexp && which != GLSLstd450FrexpStruct) {
        if (findScalar(glsl(which)) == nullptr)
            refuseUnsupported("instruction " + std::to_string(which) + " of GLSL.std.450");
        return componentwise(glsl(which), in.from(2));
    }
    // Modf and Frexp have a second result, which goes through a pointer or into a struct.
    Value result = build_.each(glsl(modf ? GLSLstd450Modf : GLSLstd450Frexp), x);
    const bool throughPointer = in.operands.size() > 3;
    const unsigned width = widthOfType(throughPointer ? pointer(in[3]).pointee : module_->definition(in.type)[1]);
    x = build_.convertEach(glsl(modf ? GLSLstd450Trunc : GLSLstd450FrexpStruct), x, width);
    if (throughPointer) store(pointer(in[3]), x);
    else result.insert(result.end(), x.begin(), x.end());
    return result;
}

std::optional<Value> Decoder::geometry(const Instruction& in) {
    const Value a = value(in[2]);
    const auto times = [&](const Value& x, const Value& y) { return build_.each(spv::OpFMul, x, y); };
    const auto minus = [&](const Value& x, const Value& y) { return build_.each(spv::OpFSub, x, y); };
    const auto number = [&](double x) { return Value{build_.real(x, a.at(0).width)}; };
    const auto length = [&](const Value& x) {
        return x.size() == 1 ? build_.each(glsl(GLSLstd450FAbs), x) : build_.each(glsl(GLSLstd450Sqrt), {dot(x, x)});
    };
    const auto ifNegative = [&](const Value& x, const Value& then, const Value& otherwise) {
        return build_.each(spv::OpSelect, build_.each(spv::OpFOrdLessThan, x, number(0)), then, otherwise);
    };
    switch (in[1]) {
    // Vulkan defines degrees() and radians() as products with a constant that is rounded to the operand's type.
    case GLSLstd450Degrees: return times(a, number(180 / std::numbers::pi));
    case GLSLstd450Radians: return times(a, number(std::numbers::pi / 180));
    case GLSLstd450Determinant: return Value{determinant(build_, a)};
    case GLSLstd450MatrixInverse: return inverse(build_, a);
    case GLSLstd450Length: return length(a);
    case GLSLstd450Distance: return length(minus(a, value(in[3])));
    case GLSLstd450Normalize: return build_.each(spv::OpFDiv, a, length(a));
    case GLSLstd450Cross: {
        const auto turned = [](const Value& x) { return Value{x.at(1), x.at(2), x.at(0)}; };
        return turned(minus(times(a, turned(value(in[3]))), times(turned(a), value(in[3]))));
    }
    case GLSLstd450FaceForward: return ifNegative({dot(value(in[4]), value(in[3]))}, a, build_.each(spv::OpFNegate, a));
    case GLSLstd450Reflect: return minus(a, times(times(number(2), {dot(value(in[3]), a)}), value(in[3])));
    case GLSLstd450Refract: {
        const Value normal = value(in[3]);
        const Value eta{build_.convert(spv::OpFConvert, scalar(in[4]), a.at(0).width)};
        const Value cosine{dot(normal, a)};
        const Value k = minus(number(1), times(times(eta, eta), minus(number(1), times(cosine, cosine))));
        const Value along = build_.each(spv::OpFAdd, times(eta, cosine), build_.each(glsl(GLSLstd450Sqrt), k));
        return ifNegative(k, number(0), minus(times(eta, a), times(along, normal)));
    }
    default: return std::nullopt;
    }
}

std::optional<Value> Decoder::packing(const Instruction& in) {
    switch (in[1]) {
    case GLSLstd450PackDouble2x32: return bitcast(value(in[2]), 64);
    case GLSLstd450UnpackDouble2x32: return bitcast(value(in[2]), 32);
    case GLSLstd450PackHalf2x16: return bitcast(build_.convertEach(spv::OpFConvert, value(in[2]), 16), 32);
    case GLSLstd450UnpackHalf2x16: return build_.convertEach(spv::OpFConvert, bitcast(value(in[2]), 16), 32);
    default: break;
    }
    if (!normalizedFormats.contains(in[1])) return std::nullopt;
    const Normalized& format = normalizedFormats.at(in[1]);
    Value parts = format.packs ? value(in[2]) : bitcast(value(in[2]), format.width);
    for (Scalar& part : parts) part = convertNormalized(build_, part, format);
    return format.packs ? bitcast(parts, 32) : parts;
}

} // namespace vksg::sim
