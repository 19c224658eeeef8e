// The operations whose result is an integer or a Boolean.

#include "../floats.hpp"
#include "shading.hpp"

#include <algorithm>
#include <cmath>

namespace vksg::sim {
namespace {

using Bits = std::uint64_t;

/// An operand, read as unsigned, signed or float.
struct In {
    Bits u;
    const Op* op;
    [[nodiscard]] unsigned width() const { return op->width; }
    [[nodiscard]] std::int64_t s() const { return signExtend(u, op->width); }
    [[nodiscard]] double f() const { return toReal(u, op->width); }
};

template <class Function>
Bits bitsOf(const Op& op, Bits a, Bits b, Bits c) {
    return static_cast<Bits>(callWith(Function{}, In{a, &op}, In{b, &op}, In{c, &op})) & ones(op.resultWidth);
}

/// Operands for which the result is undefined. It still has the bits that hardware is likely to give.
enum class Hazard { eNone, eShift, eDivision, eField };

template <Hazard hazard>
Cause causeOf(const Op& op, Bits a, Bits b, Bits c) {
    if (hazard == Hazard::eShift && b >= op.width && a != 0) return Cause::eLongShift;
    if (hazard == Hazard::eField && (b > op.width || c > op.width - b)) return Cause::eLongShift;
    if (hazard == Hazard::eDivision && b == 0) return Cause::eDivisionByZero;
    return Cause::eNone;
}

template <class Function, Hides hides, Hazard hazard>
Cell applyToBits(const Op& op, const Cell& a, const Cell& b, const Cell& c) {
    Cell result{bitsOf<Function>(op, a.bits, b.bits, c.bits), {}};
    if (!a.shade.clear() || !b.shade.clear() || !c.shade.clear()) [[unlikely]]
        result.shade = shadeOfBits(op, bitsOf<Function>, hides, a, b, c);
    const Cause cause = causeOf<hazard>(op, a.bits, b.bits, c.bits);
    if (cause != Cause::eNone && !result.shade.undefined()) [[unlikely]]
        result.shade = Shade::undefinedBy(cause, op.index, b.bits + c.bits);
    return result;
}

template <Hides hides = Hides::eNever, Hazard hazard = Hazard::eNone, class Function>
ScalarOperation of(Function function) {
    return lifted<applyToBits<Function, hides, hazard>>(
        std::is_same_v<decltype(callWith(function, In{}, In{}, In{})), bool>);
}

ScalarOperation bitwise(auto function) { return of<Hides::eByBit>(function); }
ScalarOperation shift(auto function) { return of<Hides::eByShift, Hazard::eShift>(function); }
ScalarOperation field(auto function) { return of<Hides::eByShift, Hazard::eField>(function); }
ScalarOperation division(auto function) { return of<Hides::eNever, Hazard::eDivision>(function); }

Bits distance(In shift) { return shift.u & (shift.width() - 1); }

Bits extract(In value, In offset, In count) {
    return count.u == 0 ? 0 : value.u >> (offset.u & 63) & ones(static_cast<unsigned>(std::min<Bits>(count.u, 64)));
}

Bits extractSigned(In value, In offset, In count) {
    const auto width = static_cast<unsigned>(std::clamp<Bits>(count.u, 1, 64));
    return static_cast<Bits>(signExtend(extract(value, offset, count), width));
}

Bits quotient(In a, In b) {
    if (b.u == 0) return ~Bits{0};
    return b.s() == -1 ? 0 - a.u : static_cast<Bits>(a.s() / b.s());
}

std::int64_t remainder(In a, In b) { return b.u == 0 || b.s() == -1 ? 0 : a.s() % b.s(); }

std::int64_t modulo(In a, In b) {
    const std::int64_t rest = remainder(a, b);
    return rest != 0 && (rest < 0) != (b.s() < 0) ? rest + b.s() : rest;
}

Bits highProduct(In a, In b) {
    __extension__ using Wide = unsigned __int128;
    return static_cast<Bits>(Wide{a.u} * b.u >> a.width());
}

Bits highSignedProduct(In a, In b) { return highProduct(a, b) - (a.s() < 0 ? b.u : 0) - (b.s() < 0 ? a.u : 0); }

Bits reversed(In a) {
    Bits result = 0;
    for (unsigned i = 0; i < a.width(); ++i) result = result << 1 | (a.u >> i & 1);
    return result;
}

int highestBit(Bits bits) { return 63 - std::countl_zero(bits); }

// Out of range is undefined, but every GPU saturates, and shaders rely on it.
Bits toUnsigned(In a) {
    if (a.f() >= std::ldexp(1.0, a.op->resultWidth)) return ~Bits{0};
    return a.f() > 0 ? static_cast<Bits>(a.f()) : 0;
}

Bits toSigned(In a) {
    const Bits greatest = ones(a.op->resultWidth) >> 1;
    if (std::abs(a.f()) >= std::ldexp(0.5, a.op->resultWidth)) return a.f() > 0 ? greatest : ~greatest;
    return std::isnan(a.f()) ? 0 : static_cast<Bits>(static_cast<std::int64_t>(a.f()));
}

int exponentOf(In a) {
    int exponent = 0;
    return std::isfinite(std::frexp(a.f(), &exponent)) ? exponent : 0;
}

using Table = std::unordered_map<Code, ScalarOperation>;

Table arithmetic() {
    return {
        {spv::OpIAdd, of([](In a, In b) { return a.u + b.u; })},
        {spv::OpISub, of([](In a, In b) { return a.u - b.u; })},
        {spv::OpIMul, of<Hides::eByZero>([](In a, In b) { return a.u * b.u; })},
        {spv::OpSNegate, of([](In a) { return 0 - a.u; })},
        {spv::OpUDiv, division([](In a, In b) { return b.u == 0 ? ~Bits{0} : a.u / b.u; })},
        {spv::OpUMod, division([](In a, In b) { return b.u == 0 ? ~Bits{0} : a.u % b.u; })},
        {spv::OpSDiv, division([](In a, In b) { return quotient(a, b); })},
        {spv::OpSRem, division([](In a, In b) { return remainder(a, b); })},
        {spv::OpSMod, division([](In a, In b) { return modulo(a, b); })},
        {spv::OpUMulExtended, of([](In a, In b) { return highProduct(a, b); })},
        {spv::OpSMulExtended, of([](In a, In b) { return highSignedProduct(a, b); })},
        {glsl(GLSLstd450SAbs), of([](In a) { return a.s() < 0 ? 0 - a.u : a.u; })},
        {glsl(GLSLstd450SSign), of([](In a) { return std::clamp<std::int64_t>(a.s(), -1, 1); })},
        {glsl(GLSLstd450UMin), of<Hides::eByZero>([](In a, In b) { return std::min(a.u, b.u); })},
        {glsl(GLSLstd450UMax), of<Hides::eByZero>([](In a, In b) { return std::max(a.u, b.u); })},
        {glsl(GLSLstd450SMin), of([](In a, In b) { return std::min(a.s(), b.s()); })},
        {glsl(GLSLstd450SMax), of([](In a, In b) { return std::max(a.s(), b.s()); })},
        {glsl(GLSLstd450UClamp), of([](In a, In b, In c) { return std::min(std::max(a.u, b.u), c.u); })},
        {glsl(GLSLstd450SClamp), of([](In a, In b, In c) { return std::min(std::max(a.s(), b.s()), c.s()); })},
        {glsl(GLSLstd450FrexpStruct), of([](In a) { return exponentOf(a); })},
        {spv::OpConvertFToU, of([](In a) { return toUnsigned(a); })},
        {spv::OpConvertFToS, of([](In a) { return toSigned(a); })},
        {spv::OpSelect, lifted<select>()},
    };
}

Table bitOperations() {
    return {
        {spv::OpUConvert, bitwise([](In a) { return a.u; })},
        {spv::OpSConvert, bitwise([](In a) { return a.s(); })},
        {spv::OpNot, bitwise([](In a) { return ~a.u; })},
        {spv::OpBitwiseAnd, bitwise([](In a, In b) { return a.u & b.u; })},
        {spv::OpBitwiseOr, bitwise([](In a, In b) { return a.u | b.u; })},
        {spv::OpBitwiseXor, bitwise([](In a, In b) { return a.u ^ b.u; })},
        {spv::OpBitReverse, bitwise([](In a) { return reversed(a); })},
        {spv::OpShiftLeftLogical, shift([](In a, In b) { return a.u << distance(b); })},
        {spv::OpShiftRightLogical, shift([](In a, In b) { return a.u >> distance(b); })},
        {spv::OpShiftRightArithmetic, shift([](In a, In b) { return a.s() >> distance(b); })},
        {spv::OpBitFieldUExtract, field([](In a, In b, In c) { return extract(a, b, c); })},
        {spv::OpBitFieldSExtract, field([](In a, In b, In c) { return extractSigned(a, b, c); })},
        {spv::OpBitFieldInsert, field([](In a, In b, In c) { return extract(a, {0, a.op}, c) << (b.u & 63); })},
        {spv::OpBitCount, of([](In a) { return std::popcount(a.u); })},
        {glsl(GLSLstd450FindILsb), of([](In a) { return highestBit(a.u & (0 - a.u)); })},
        {glsl(GLSLstd450FindUMsb), of([](In a) { return highestBit(a.u); })},
        {glsl(GLSLstd450FindSMsb), of([](In a) { return highestBit(static_cast<Bits>(std::max(a.s(), ~a.s()))); })},
    };
}

Table comparisons() {
    return {
        {spv::OpIEqual, of([](In a, In b) { return a.u == b.u; })},
        {spv::OpINotEqual, of([](In a, In b) { return a.u != b.u; })},
        {spv::OpULessThan, of<Hides::eByZero>([](In a, In b) { return a.u < b.u; })},
        {spv::OpULessThanEqual, of<Hides::eByZero>([](In a, In b) { return a.u <= b.u; })},
        {spv::OpUGreaterThan, of<Hides::eByZero>([](In a, In b) { return a.u > b.u; })},
        {spv::OpUGreaterThanEqual, of<Hides::eByZero>([](In a, In b) { return a.u >= b.u; })},
        {spv::OpSLessThan, of([](In a, In b) { return a.s() < b.s(); })},
        {spv::OpSLessThanEqual, of([](In a, In b) { return a.s() <= b.s(); })},
        {spv::OpSGreaterThan, of([](In a, In b) { return a.s() > b.s(); })},
        {spv::OpSGreaterThanEqual, of([](In a, In b) { return a.s() >= b.s(); })},
        {spv::OpIsNan, of([](In a) { return std::isnan(a.f()); })},
        {spv::OpIsInf, of([](In a) { return std::isinf(a.f()); })},
        {spv::OpFOrdEqual, of([](In a, In b) { return a.f() == b.f(); })},
        {spv::OpFOrdNotEqual, of([](In a, In b) { return std::islessgreater(a.f(), b.f()); })},
        {spv::OpFOrdLessThan, of([](In a, In b) { return a.f() < b.f(); })},
        {spv::OpFOrdLessThanEqual, of([](In a, In b) { return a.f() <= b.f(); })},
        {spv::OpFOrdGreaterThan, of([](In a, In b) { return a.f() > b.f(); })},
        {spv::OpFOrdGreaterThanEqual, of([](In a, In b) { return a.f() >= b.f(); })},
        {spv::OpFUnordEqual, of([](In a, In b) { return !std::islessgreater(a.f(), b.f()); })},
        {spv::OpFUnordNotEqual, of([](In a, In b) { return a.f() != b.f(); })},
        {spv::OpFUnordLessThan, of([](In a, In b) { return !std::isgreaterequal(a.f(), b.f()); })},
        {spv::OpFUnordLessThanEqual, of([](In a, In b) { return !std::isgreater(a.f(), b.f()); })},
        {spv::OpFUnordGreaterThan, of([](In a, In b) { return !std::islessequal(a.f(), b.f()); })},
        {spv::OpFUnordGreaterThanEqual, of([](In a, In b) { return !std::isless(a.f(), b.f()); })},
    };
}

Table wholeTable() {
    Table table = arithmetic();
    table.merge(bitOperations());
    table.merge(comparisons());
    table[spv::OpLogicalNot] = table[spv::OpNot];
    table[spv::OpLogicalAnd] = table[spv::OpBitwiseAnd];
    table[spv::OpLogicalOr] = table[spv::OpBitwiseOr];
    table[spv::OpLogicalEqual] = table[spv::OpIEqual];
    table[spv::OpLogicalNotEqual] = table[spv::OpINotEqual];
    return table;
}

} // namespace

const ScalarOperation* findIntegerOperation(Code code) {
    static const Table table = wholeTable();
    const auto found = table.find(code);
    return found == table.end() ? nullptr : &found->second;
}

} // namespace vksg::sim
