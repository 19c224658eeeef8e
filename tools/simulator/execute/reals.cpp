// The operations whose result is a float. Only conversions take 16-bit floats, which the decoder widens for the rest.

#include "../decode/module.hpp"
#include "../floats.hpp"
#include "lift.hpp"

#include <cmath>

namespace vksg::sim {
namespace {

using Bits = std::uint64_t;

/// Rounds `value` to the result's width, with the operation's rounding mode and its flushing of denormals.
[[gnu::noinline]] Bits rounded(const Arithmetic& arithmetic, long double value) {
    const unsigned width = arithmetic.resultWidth;
    Bits bits = width == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                            : fromReal(static_cast<double>(value), width);
    const double nearest = toReal(bits, width);
    if (arithmetic.rounding != Rounding::eNearest && nearest != value && !std::isnan(value)) {
        const bool outward = arithmetic.rounding == (value > 0 ? Rounding::eUp : Rounding::eDown);
        const bool wentOutward = std::abs(nearest) > std::abs(value);
        if (outward != wentOutward) bits = outward ? bits + 1 : bits - 1;
    }
    const Bits sign = Bits{1} << (width - 1);
    return arithmetic.flushes && (bits & fromReal(INFINITY, width)) == 0 ? bits & sign : bits;
}

template <class Function>
struct Kernel {
    static constexpr unsigned operands = operandsOf<Function, float>();
    static constexpr Hazard hazard = Hazard::eNone;

    static double operand(const Arithmetic& /*arithmetic*/, std::uint32_t bits) { return std::bit_cast<float>(bits); }
    template <class Real>
    [[gnu::always_inline]] static Real call(Real a, Real b, Real c) {
        return static_cast<Real>(callWith(Function{}, a, b, c));
    }
    [[gnu::always_inline]] static std::uint32_t word(const Arithmetic& /*arithmetic*/, std::uint32_t a, std::uint32_t b,
                                                     std::uint32_t c) {
        const auto real = [](std::uint32_t bits) { return std::bit_cast<float>(bits); };
        return std::bit_cast<std::uint32_t>(call(real(a), real(b), real(c)));
    }
    [[gnu::always_inline]] static Bits wideWord(const Arithmetic& /*arithmetic*/, Bits a, Bits b, Bits c) {
        const auto real = [](Bits bits) { return std::bit_cast<double>(bits); };
        return std::bit_cast<Bits>(call(real(a), real(b), real(c)));
    }
    [[gnu::noinline]] static Bits bits(const Arithmetic& arithmetic, Bits a, Bits b, Bits c) {
        const unsigned width = arithmetic.widths[0];
        const bool byDefault = arithmetic.rounding == Rounding::eNearest && !arithmetic.flushes;
        if (byDefault && width == 32 && arithmetic.resultWidth == 32)
            return word(arithmetic, static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(b),
                        static_cast<std::uint32_t>(c));
        const double value = call(toReal(a, width), toReal(b, width), toReal(c, width));
        return byDefault ? fromReal(value, arithmetic.resultWidth) : rounded(arithmetic, value);
    }
    static long double exact(const Arithmetic& arithmetic, long double a, long double b, long double c) {
        if (arithmetic.widths[0] == 64) return call(a, b, c);
        return call(static_cast<double>(a), static_cast<double>(b), static_cast<double>(c));
    }
};

template <bool combines = false, class Function>
ScalarOperation of(Function /*function*/, Masking masking = Masking::eNone) {
    return lifted<Kernel<Function>, combines>(
        {.takesFloats = true, .givesFloat = true, .masking = masking, .exact = Kernel<Function>::exact});
}

ScalarOperation combiner(auto function) { return of<true>(function); }

ScalarOperation withFactor(auto function) { return of<true>(function, Masking::eByZero); }

template <bool isSigned>
struct FromInteger {
    static constexpr unsigned operands = 1;
    static constexpr Hazard hazard = Hazard::eNone;

    static double operand(const Arithmetic& arithmetic, std::uint32_t bits) {
        const unsigned unused = 32U - arithmetic.widths[0];
        return isSigned ? static_cast<std::int32_t>(bits << unused) >> unused
                        : static_cast<std::int32_t>(bits ^ 0x8000'0000U) + 0x1p31;
    }
    static double call(double a, double /*b*/, double /*c*/) { return a; }
    [[gnu::always_inline]] static std::uint32_t word(const Arithmetic& arithmetic, std::uint32_t a, std::uint32_t /*b*/,
                                                     std::uint32_t /*c*/) {
        const unsigned unused = 32U - arithmetic.widths[0];
        return std::bit_cast<std::uint32_t>(
            isSigned ? static_cast<float>(static_cast<std::int32_t>(a << unused) >> unused) : static_cast<float>(a));
    }
    static Bits bits(const Arithmetic& arithmetic, Bits a, Bits /*b*/, Bits /*c*/) {
        return rounded(arithmetic, isSigned ? static_cast<long double>(signExtend(a, arithmetic.widths[0]))
                                            : static_cast<long double>(a));
    }
};

// least() and greatest() do what std::fmin and std::fmax do, but can be vectorized.
template <class Real>
Real least(Real x, Real y) {
    const Real lesser = y < x ? y : x;
    return std::isnan(x) ? y : lesser;
}

template <class Real>
Real greatest(Real x, Real y) {
    const Real greater = y > x ? y : x;
    return std::isnan(x) ? y : greater;
}

template <class Real>
Real quantized(Real x) {
    const double half = toReal(fromReal(static_cast<double>(x), 16), 16);
    return static_cast<Real>(std::abs(half) < 0x1p-14 ? std::copysign(0.0, half) : half);
}

template <class Real>
Real smoothStep(Real low, Real high, Real x) {
    const Real t = least(greatest((x - low) / (high - low), Real{0}), Real{1});
    return t * t * (3 - 2 * t);
}

template <class Real>
Real significand(Real x) {
    int exponent = 0;
    return std::frexp(x, &exponent);
}

template <class Real>
Real scaled(Real x, Real exponent) {
    return std::ldexp(x, static_cast<int>(least(greatest(exponent, Real{-9999}), Real{9999})));
}

template <class Real>
Real modulo(Real x, Real y) {
    // GPUs compute mod() as x - y * floor(x / y). In doubles that is exact for all but the largest float quotients.
    if constexpr (std::is_same_v<Real, float>) return static_cast<float>(x - y * std::floor(double{x} / y));
    const Real rest = std::fmod(x, y);
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

} // namespace

OperationTable floatOperations() {
    OperationTable table{
        {spv::OpConvertUToF, lifted<FromInteger<false>>({.givesFloat = true})},
        {spv::OpConvertSToF, lifted<FromInteger<true>>({.givesFloat = true, .isSigned = true})},
        {spv::OpFConvert, of([](auto x) { return x; })},
        {spv::OpQuantizeToF16, of([](auto x) { return quantized(x); })},
        {spv::OpFNegate, of([](auto x) { return -x; })},
        {spv::OpFAdd, combiner([](auto x, auto y) { return x + y; })},
        {spv::OpFSub, of([](auto x, auto y) { return x - y; })},
        {spv::OpFMul, withFactor([](auto x, auto y) { return x * y; })},
        {spv::OpFDiv, of([](auto x, auto y) { return x / y; })},
        {spv::OpFRem, of([](auto x, auto y) { return std::fmod(x, y); })},
        {spv::OpFMod, of([](auto x, auto y) { return modulo(x, y); })},
        {glsl(GLSLstd450Fma), withFactor([](auto x, auto y, auto z) { return std::fma(x, y, z); })},
        {glsl(GLSLstd450RoundEven), of([](auto x) { return std::rint(x); })},
        {glsl(GLSLstd450Trunc), of([](auto x) { return std::trunc(x); })},
        {glsl(GLSLstd450Floor), of([](auto x) { return std::floor(x); })},
        {glsl(GLSLstd450Ceil), of([](auto x) { return std::ceil(x); })},
        {glsl(GLSLstd450Fract), of([](auto x) { return x - std::floor(x); })},
        {glsl(GLSLstd450FAbs), of([](auto x) { return std::abs(x); })},
        {glsl(GLSLstd450FSign), of([](auto x) { return std::abs(x) > 0 ? std::copysign(decltype(x){1}, x) : 0; })},
        {glsl(GLSLstd450Sin), of([](auto x) { return std::sin(x); })},
        {glsl(GLSLstd450Cos), of([](auto x) { return std::cos(x); })},
        {glsl(GLSLstd450Tan), of([](auto x) { return std::tan(x); })},
        {glsl(GLSLstd450Asin), of([](auto x) { return std::asin(x); })},
        {glsl(GLSLstd450Acos), of([](auto x) { return std::acos(x); })},
        {glsl(GLSLstd450Atan), of([](auto x) { return std::atan(x); })},
        {glsl(GLSLstd450Sinh), of([](auto x) { return std::sinh(x); })},
        {glsl(GLSLstd450Cosh), of([](auto x) { return std::cosh(x); })},
        {glsl(GLSLstd450Tanh), of([](auto x) { return std::tanh(x); })},
        {glsl(GLSLstd450Asinh), of([](auto x) { return std::asinh(x); })},
        {glsl(GLSLstd450Acosh), of([](auto x) { return std::acosh(x); })},
        {glsl(GLSLstd450Atanh), of([](auto x) { return std::atanh(x); })},
        {glsl(GLSLstd450Atan2), of([](auto y, auto x) { return std::atan2(y, x); })},
        {glsl(GLSLstd450Pow), of([](auto x, auto y) { return std::pow(x, y); })},
        {glsl(GLSLstd450Exp), of([](auto x) { return std::exp(x); })},
        {glsl(GLSLstd450Log), of([](auto x) { return std::log(x); })},
        {glsl(GLSLstd450Exp2), of([](auto x) { return std::exp2(x); })},
        {glsl(GLSLstd450Log2), of([](auto x) { return std::log2(x); })},
        {glsl(GLSLstd450Sqrt), of([](auto x) { return std::sqrt(x); })},
        {glsl(GLSLstd450InverseSqrt), of([](auto x) { return 1 / std::sqrt(x); })},
        {glsl(GLSLstd450FMin), combiner([](auto x, auto y) { return least(x, y); })},
        {glsl(GLSLstd450FMax), combiner([](auto x, auto y) { return greatest(x, y); })},
        {glsl(GLSLstd450FClamp), of([](auto x, auto low, auto high) { return least(greatest(x, low), high); })},
        {glsl(GLSLstd450FMix), withFactor([](auto x, auto y, auto a) { return x * (1 - a) + y * a; })},
        {glsl(GLSLstd450Step), of([](auto edge, auto x) { return x < edge ? 0 : 1; })},
        {glsl(GLSLstd450SmoothStep), of([](auto low, auto high, auto x) { return smoothStep(low, high, x); })},
        {glsl(GLSLstd450Frexp), of([](auto x) { return significand(x); })},
        {glsl(GLSLstd450Ldexp), of([](auto x, auto exponent) { return scaled(x, exponent); })},
        {glsl(GLSLstd450Modf), of([](auto x) { return std::modf(x, &x); })},
    };
    table[spv::OpVectorTimesScalar] = table[spv::OpMatrixTimesScalar] = table[spv::OpFMul];
    table[newer::opFma] = table[glsl(GLSLstd450Fma)];
    table[glsl(GLSLstd450Round)] = table[glsl(GLSLstd450RoundEven)];
    table[glsl(GLSLstd450NMin)] = table[glsl(GLSLstd450FMin)];
    table[glsl(GLSLstd450NMax)] = table[glsl(GLSLstd450FMax)];
    table[glsl(GLSLstd450NClamp)] = table[glsl(GLSLstd450FClamp)];
    return table;
}

} // namespace vksg::sim
