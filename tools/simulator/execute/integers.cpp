// The operations whose result is an integer or a Boolean.

#include "../floats.hpp"
#include "lift.hpp"

#include <spirv/unified1/spirv.hpp>

#include <cmath>

namespace vksg::sim {
namespace {

/// An operand in a word of 32 or 64 bits, read as unsigned, signed or float.
template <class Unsigned>
struct In {
    using Word = Unsigned;
    using Signed = std::make_signed_t<Word>;
    static constexpr unsigned wordBits = 8 * sizeof(Word);

    Word u;
    unsigned width;
    unsigned resultWidth;

    [[nodiscard]] Signed s() const { return static_cast<Signed>(u << (wordBits - width)) >> (wordBits - width); }
    [[nodiscard]] auto f() const {
        if constexpr (wordBits == 32) return std::bit_cast<float>(u);
        else return toReal(u, width);
    }
};

template <class Function, Hazard danger>
struct Kernel {
    static constexpr unsigned operands = operandsOf<Function, In<std::uint32_t>>();
    static constexpr Hazard hazard = danger;

    template <class Word>
    [[gnu::always_inline]] static auto call(const Arithmetic& arithmetic, Word a, Word b, Word c) {
        const auto in = [&](Word word) { return In<Word>{word, arithmetic.widths[0], arithmetic.resultWidth}; };
        return callWith(Function{}, in(a), in(b), in(c));
    }
    static constexpr bool givesBool = std::is_same_v<decltype(call(Arithmetic{}, 0U, 0U, 0U)), bool>;

    static std::uint64_t bits(const Arithmetic& arithmetic, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
        return static_cast<std::uint64_t>(call(arithmetic, a, b, c)) & ones(arithmetic.resultWidth);
    }
    static constexpr auto wideWord = bits;
    [[gnu::always_inline]] static std::uint32_t word(const Arithmetic& arithmetic, std::uint32_t a, std::uint32_t b,
                                                     std::uint32_t c) {
        const auto result = static_cast<std::uint32_t>(call(arithmetic, a, b, c));
        return givesBool ? result : result & ~0U >> (32U - arithmetic.resultWidth);
    }
};

template <Masking masking = Masking::eNone, Hazard hazard = Hazard::eNone, bool combines = false, class Function>
ScalarOperation of(Function /*function*/) {
    using Lifted = Kernel<Function, hazard>;
    return lifted<Lifted, combines>({.givesBool = Lifted::givesBool, .masking = masking});
}

template <Masking masking = Masking::eNone>
ScalarOperation combiner(auto function) {
    return of<masking, Hazard::eNone, true>(function);
}
ScalarOperation bitwise(auto function) { return of<Masking::eByBit>(function); }
ScalarOperation shift(auto function) { return of<Masking::eByShift, Hazard::eShift>(function); }
ScalarOperation field(auto function) { return of<Masking::eByShift, Hazard::eField>(function); }
ScalarOperation division(auto function) { return of<Masking::eNone, Hazard::eDivision>(function); }
ScalarOperation signedRemainder(auto function) { return of<Masking::eNone, Hazard::eSignedRemainder>(function); }
ScalarOperation ofFloats(auto function) {
    ScalarOperation operation = of(function);
    operation.takesFloats = true;
    return operation;
}

// std::min and std::max take references, which keeps some loops from being vectorized.
auto least(auto a, auto b) { return b < a ? b : a; }
auto greatest(auto a, auto b) { return a < b ? b : a; }

auto distance(auto shift) { return shift.u & (shift.width - 1); }

template <class Word>
Word lowBits(Word value, Word count) {
    return count >= 8 * sizeof(Word) ? value : value & ((Word{1} << count % (8 * sizeof(Word))) - 1);
}

auto extract(auto value, auto offset, auto count) { return lowBits(value.u >> offset.u % value.wordBits, count.u); }

template <class Word>
Word extractSigned(In<Word> value, In<Word> offset, In<Word> count) {
    const Word sign = Word{1} << (count.u - 1) % value.wordBits;
    return (extract(value, offset, count) ^ sign) - sign;
}

/// Divides integers. 32-bit ones are divided as doubles, which is exact enough, as CPUs have no SIMD integer division.
template <class Word>
Word quotient(Word a, Word b) {
    const Word divisor = b == 0 ? 1 : b;
    Word result = 0;
    if constexpr (sizeof(Word) == 8) {
        result = a / divisor;
    } else {
        const auto real = [](Word x) { return static_cast<std::int32_t>(x ^ 0x8000'0000U) + 0x1p31; };
        const auto whole = static_cast<Word>(static_cast<std::int32_t>(least(real(a) / real(divisor), 0x1p31 - 1)));
        result = divisor == 1 ? a : whole;
    }
    return b == 0 ? ~Word{0} : result;
}

auto magnitude(auto a) {
    using Word = decltype(a.u);
    return a.s() < 0 ? 0 - static_cast<Word>(a.s()) : a.u;
}

auto signedQuotient(auto a, auto b) {
    const auto result = quotient(magnitude(a), magnitude(b));
    return (a.s() ^ b.s()) < 0 ? 0 - result : result;
}

auto remainder(auto a, auto b) { return a.u - signedQuotient(a, b) * b.u; }

auto modulo(auto a, auto b) {
    const decltype(a) rest{remainder(a, b), a.width, a.resultWidth};
    return rest.s() != 0 && (rest.s() ^ b.s()) < 0 ? rest.u + b.u : rest.u;
}

template <class Word>
Word highProduct(In<Word> a, In<Word> b) {
    __extension__ using Wide = std::conditional_t < sizeof(Word) == 4, std::uint64_t, unsigned __int128 > ;
    return static_cast<Word>(Wide{a.u} * b.u >> a.width);
}

auto highSignedProduct(auto a, auto b) { return highProduct(a, b) - (a.s() < 0 ? b.u : 0) - (b.s() < 0 ? a.u : 0); }

/// Reverses the bits, by swapping neighbouring bits, then pairs of bits, then nibbles and so on.
template <class Word>
Word reversed(In<Word> a) {
    Word bits = a.u;
#pragma GCC unroll 6
    for (unsigned run = 1; run < a.wordBits; run *= 2) {
        const Word even = ~Word{0} / ((Word{1} << run) + 1);
        bits = (bits & even) << run | (bits >> run & even);
    }
    return bits >> (a.wordBits - a.width);
}

template <class Word>
Word highestBit(Word bits) {
#pragma GCC unroll 6
    for (unsigned run = 1; run < 8 * sizeof(Word); run *= 2) bits |= bits >> run;
    return countBits(bits) - 1;
}

// A float that is out of range converts to an undefined integer, but every GPU saturates, and shaders rely on that.
template <class Word>
Word toUnsigned(In<Word> a) {
    const auto limit = 2 * static_cast<decltype(a.f())>(Word{1} << (a.resultWidth - 1));
    const auto inRange = a.f() > 0 && a.f() < limit ? a.f() : 0;
    return a.f() >= limit ? ~Word{0} : static_cast<Word>(inRange);
}

template <class Word>
Word toSigned(In<Word> a) {
    const Word sign = Word{1} << (a.resultWidth - 1);
    const auto limit = static_cast<decltype(a.f())>(sign);
    const auto inRange = static_cast<Word>(static_cast<In<Word>::Signed>(std::abs(a.f()) < limit ? a.f() : 0));
    const Word saturated = a.f() > 0 ? sign - 1 : sign;
    return std::abs(a.f()) >= limit ? saturated : inRange;
}

int exponentOf(auto a) {
    int exponent = 0;
    return std::isfinite(std::frexp(a.f(), &exponent)) ? exponent : 0;
}

OperationTable arithmetic() {
    return {
        {spv::OpIAdd, combiner([](auto a, auto b) { return a.u + b.u; })},
        {spv::OpISub, of([](auto a, auto b) { return a.u - b.u; })},
        {spv::OpIMul, combiner<Masking::eByZero>([](auto a, auto b) { return a.u * b.u; })},
        {spv::OpSNegate, of([](auto a) { return 0 - a.u; })},
        {spv::OpUDiv, division([](auto a, auto b) { return quotient(a.u, b.u); })},
        {spv::OpUMod, division([](auto a, auto b) { return a.u - quotient(a.u, b.u) * b.u; })},
        {spv::OpSDiv, division([](auto a, auto b) { return signedQuotient(a, b); })},
        {spv::OpSRem, signedRemainder([](auto a, auto b) { return remainder(a, b); })},
        {spv::OpSMod, signedRemainder([](auto a, auto b) { return modulo(a, b); })},
        {spv::OpUMulExtended, of([](auto a, auto b) { return highProduct(a, b); })},
        {spv::OpSMulExtended, of([](auto a, auto b) { return highSignedProduct(a, b); })},
        {glsl(GLSLstd450SAbs), of([](auto a) { return magnitude(a); })},
        {glsl(GLSLstd450SSign), of([](auto a) { return least(greatest(a.s(), -1), 1); })},
        {glsl(GLSLstd450UMin), combiner<Masking::eByZero>([](auto a, auto b) { return least(a.u, b.u); })},
        {glsl(GLSLstd450UMax), combiner<Masking::eByZero>([](auto a, auto b) { return greatest(a.u, b.u); })},
        {glsl(GLSLstd450SMin), combiner([](auto a, auto b) { return least(a.s(), b.s()); })},
        {glsl(GLSLstd450SMax), combiner([](auto a, auto b) { return greatest(a.s(), b.s()); })},
        {glsl(GLSLstd450UClamp), of([](auto a, auto b, auto c) { return least(greatest(a.u, b.u), c.u); })},
        {glsl(GLSLstd450SClamp), of([](auto a, auto b, auto c) { return least(greatest(a.s(), b.s()), c.s()); })},
        {glsl(GLSLstd450FrexpStruct), ofFloats([](auto a) { return exponentOf(a); })},
        {spv::OpConvertFToU, ofFloats([](auto a) { return toUnsigned(a); })},
        {spv::OpConvertFToS, ofFloats([](auto a) { return toSigned(a); })},
        {spv::OpSelect, of<Masking::eBySelect>([](auto a, auto b, auto c) { return a.u != 0 ? b.u : c.u; })},
    };
}

OperationTable bitOperations() {
    return {
        {spv::OpUConvert, bitwise([](auto a) { return a.u; })},
        {spv::OpSConvert, bitwise([](auto a) { return a.s(); })},
        {spv::OpNot, bitwise([](auto a) { return ~a.u; })},
        {spv::OpBitwiseAnd, combiner<Masking::eByBit>([](auto a, auto b) { return a.u & b.u; })},
        {spv::OpBitwiseOr, combiner<Masking::eByBit>([](auto a, auto b) { return a.u | b.u; })},
        {spv::OpBitwiseXor, combiner<Masking::eByBit>([](auto a, auto b) { return a.u ^ b.u; })},
        {spv::OpBitReverse, bitwise([](auto a) { return reversed(a); })},
        {spv::OpShiftLeftLogical, shift([](auto a, auto b) { return a.u << distance(b); })},
        {spv::OpShiftRightLogical, shift([](auto a, auto b) { return a.u >> distance(b); })},
        {spv::OpShiftRightArithmetic, shift([](auto a, auto b) { return a.s() >> distance(b); })},
        {spv::OpBitFieldUExtract, field([](auto a, auto b, auto c) { return extract(a, b, c); })},
        {spv::OpBitFieldSExtract, field([](auto a, auto b, auto c) { return extractSigned(a, b, c); })},
        {spv::OpBitFieldInsert, field([](auto a, auto b, auto c) { return lowBits(a.u, c.u) << b.u % a.wordBits; })},
        {spv::OpBitCount, of([](auto a) { return countBits(a.u); })},
        {glsl(GLSLstd450FindILsb), of([](auto a) { return highestBit(a.u & (0 - a.u)); })},
        {glsl(GLSLstd450FindUMsb), of([](auto a) { return highestBit(a.u); })},
        {glsl(GLSLstd450FindSMsb), of([](auto a) { return highestBit(magnitude(a) - (a.s() < 0 ? 1 : 0)); })},
    };
}

/// An ordered comparison with NaN is false, so each unordered comparison is the negation of an ordered one.
OperationTable comparisons() {
    const auto differ = [](auto a, auto b) { return a.f() < b.f() || a.f() > b.f(); };
    return {
        {spv::OpIEqual, of([](auto a, auto b) { return a.u == b.u; })},
        {spv::OpINotEqual, of([](auto a, auto b) { return a.u != b.u; })},
        {spv::OpULessThan, of<Masking::eByZero>([](auto a, auto b) { return a.u < b.u; })},
        {spv::OpULessThanEqual, of<Masking::eByZero>([](auto a, auto b) { return a.u <= b.u; })},
        {spv::OpUGreaterThan, of<Masking::eByZero>([](auto a, auto b) { return a.u > b.u; })},
        {spv::OpUGreaterThanEqual, of<Masking::eByZero>([](auto a, auto b) { return a.u >= b.u; })},
        {spv::OpSLessThan, of([](auto a, auto b) { return a.s() < b.s(); })},
        {spv::OpSLessThanEqual, of([](auto a, auto b) { return a.s() <= b.s(); })},
        {spv::OpSGreaterThan, of([](auto a, auto b) { return a.s() > b.s(); })},
        {spv::OpSGreaterThanEqual, of([](auto a, auto b) { return a.s() >= b.s(); })},
        {spv::OpIsNan, ofFloats([](auto a) { return std::isnan(a.f()); })},
        {spv::OpIsInf, ofFloats([](auto a) { return std::isinf(a.f()); })},
        {spv::OpFOrdEqual, ofFloats([](auto a, auto b) { return a.f() == b.f(); })},
        {spv::OpFOrdNotEqual, ofFloats(differ)},
        {spv::OpFOrdLessThan, ofFloats([](auto a, auto b) { return a.f() < b.f(); })},
        {spv::OpFOrdLessThanEqual, ofFloats([](auto a, auto b) { return a.f() <= b.f(); })},
        {spv::OpFOrdGreaterThan, ofFloats([](auto a, auto b) { return a.f() > b.f(); })},
        {spv::OpFOrdGreaterThanEqual, ofFloats([](auto a, auto b) { return a.f() >= b.f(); })},
        {spv::OpFUnordEqual, ofFloats([](auto a, auto b) { return !decltype(differ){}(a, b); })},
        {spv::OpFUnordNotEqual, ofFloats([](auto a, auto b) { return a.f() != b.f(); })},
        {spv::OpFUnordLessThan, ofFloats([](auto a, auto b) { return !(a.f() >= b.f()); })},
        {spv::OpFUnordLessThanEqual, ofFloats([](auto a, auto b) { return !(a.f() > b.f()); })},
        {spv::OpFUnordGreaterThan, ofFloats([](auto a, auto b) { return !(a.f() <= b.f()); })},
        {spv::OpFUnordGreaterThanEqual, ofFloats([](auto a, auto b) { return !(a.f() < b.f()); })},
    };
}

} // namespace

OperationTable integerOperations() {
    OperationTable table = arithmetic();
    table.merge(bitOperations());
    table.merge(comparisons());
    table[spv::OpLogicalNot] = table[spv::OpNot];
    table[spv::OpLogicalAnd] = table[spv::OpBitwiseAnd];
    table[spv::OpLogicalOr] = table[spv::OpBitwiseOr];
    table[spv::OpLogicalEqual] = table[spv::OpIEqual];
    table[spv::OpLogicalNotEqual] = table[spv::OpINotEqual];
    return table;
}

} // namespace vksg::sim
