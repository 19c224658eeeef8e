// The operations whose result is a float. Each is computed in double precision and rounded once.

#include "../floats.hpp"
#include "shading.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vksg::sim {
namespace {

template <class Real>
using RealFunction = Real (*)(Real, Real, Real);

template <class Function, class Real>
Real evaluate(Real a, Real b, Real c) {
    return static_cast<Real>(callWith(Function{}, a, b, c));
}

/// GPUs give some lane's number for one that is absent, so a factor of zero hides it. Other undefined floats may be
/// NaN.
void hideAbsentLane(std::array<Cell, 3>& operands, unsigned width, RealFunction<double> function) {
    for (Cell& cell : operands) {
        if (cell.shade.cause() != Cause::eAbsentLane) continue;
        const auto with = [&](double guess) {
            const auto real = [&](const Cell& x) { return &x == &cell ? guess : toReal(x.bits, width); };
            return function(real(operands[0]), real(operands[1]), real(operands[2]));
        };
        if (with(-1e300) == with(0.3) && with(0.3) == with(1e300)) cell.shade = {};
        return;
    }
}

Cell applyToAnyFloat(const Op& op, std::array<Cell, 3> operands, RealFunction<double> function,
                     RealFunction<long double> finer) {
    const unsigned width = op.width;
    hideAbsentLane(operands, width, function);
    const auto& [a, b, c] = operands;
    const double value = function(toReal(a.bits, width), toReal(b.bits, width), toReal(c.bits, width));
    const std::array exact{exactReal(a, width), exactReal(b, width), exactReal(c, width)};
    if (width == 64) return roundedResult(op, value, finer(exact[0], exact[1], exact[2]), a, b, c);
    const double exactValue =
        function(static_cast<double>(exact[0]), static_cast<double>(exact[1]), static_cast<double>(exact[2]));
    return roundedResult(op, value, exactValue, a, b, c);
}

/// Whether the operand is defined, and its error, if any, is a float's.
bool isPlain(const Cell& cell) { return cell.shade.tag == Shade::isFloat || cell.shade.clear(); }

/// The same as applyToAnyFloat, with a short way for finite 32-bit floats in the default modes.
template <class Function>
Cell applyToFloats(const Op& op, const Cell& a, const Cell& b, const Cell& c) {
    if (op.width == 32 && op.resultWidth == 32 && op.rounding == Rounding::eNearest && !op.flushes && isPlain(a) &&
        isPlain(b) && isPlain(c)) {
        const auto exact = [](const Cell& x) { return toReal(x.bits, 32) + std::bit_cast<float>(x.shade.detail); };
        const auto value =
            static_cast<float>(evaluate<Function>(toReal(a.bits, 32), toReal(b.bits, 32), toReal(c.bits, 32)));
        const auto error = static_cast<float>(evaluate<Function>(exact(a), exact(b), exact(c)) - value);
        if (std::isfinite(error))
            return {std::bit_cast<std::uint32_t>(value), {Shade::isFloat, std::bit_cast<std::uint32_t>(error)}};
    }
    return applyToAnyFloat(op, {a, b, c}, evaluate<Function, double>, evaluate<Function, long double>);
}

template <class Function>
ScalarOperation of(Function /*function*/) {
    return lifted<applyToFloats<Function>>();
}

template <bool isSigned>
Cell fromInteger(const Op& op, const Cell& a, const Cell& b, const Cell& c) {
    const long double whole =
        isSigned ? static_cast<long double>(signExtend(a.bits, op.width)) : static_cast<long double>(a.bits);
    // A 64-bit integer may not be rounded twice on its way to 32 bits.
    const bool direct = op.width == 64 && op.resultWidth == 32 && op.rounding == Rounding::eNearest;
    const double value = direct ? static_cast<float>(whole) : static_cast<double>(whole);
    return roundedResult(op, value, whole + (a.shade.has(Shade::isFloat) ? 0 : a.shade.error()), a, b, c);
}

template <class Real>
Real quantized(Real x) {
    const double half = toReal(fromReal(static_cast<double>(x), 16), 16);
    return std::abs(half) < 0x1p-14 ? std::copysign(0.0, half) : half;
}

template <class Real>
Real smoothStep(Real low, Real high, Real x) {
    const Real t = std::fmin(std::fmax((x - low) / (high - low), Real{0}), Real{1});
    return t * t * (3 - 2 * t);
}

template <class Real>
Real significand(Real x) {
    int exponent = 0;
    return std::frexp(x, &exponent);
}

template <class Real>
Real scaled(Real x, Real exponent) {
    return std::ldexp(x, static_cast<int>(std::fmin(std::fmax(exponent, Real{-9999}), Real{9999})));
}

template <class Real>
Real modulo(Real x, Real y) {
    const Real rest = std::fmod(x, y);
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

using Table = std::unordered_map<Code, ScalarOperation>;

Table wholeTable() {
    Table table{
        {spv::OpConvertUToF, lifted<fromInteger<false>>()},
        {spv::OpConvertSToF, lifted<fromInteger<true>>()},
        {spv::OpFConvert, of([](auto x) { return x; })},
        {spv::OpQuantizeToF16, of([](auto x) { return quantized(x); })},
        {spv::OpFNegate, of([](auto x) { return -x; })},
        {spv::OpFAdd, of([](auto x, auto y) { return x + y; })},
        {spv::OpFSub, of([](auto x, auto y) { return x - y; })},
        {spv::OpFMul, of([](auto x, auto y) { return x * y; })},
        {spv::OpFDiv, of([](auto x, auto y) { return x / y; })},
        {spv::OpFRem, of([](auto x, auto y) { return std::fmod(x, y); })},
        {spv::OpFMod, of([](auto x, auto y) { return modulo(x, y); })},
        {glsl(GLSLstd450Fma), of([](auto x, auto y, auto z) { return std::fma(x, y, z); })},
        {glsl(GLSLstd450RoundEven), of([](auto x) { return std::nearbyint(x); })},
        {glsl(GLSLstd450Trunc), of([](auto x) { return std::trunc(x); })},
        {glsl(GLSLstd450Floor), of([](auto x) { return std::floor(x); })},
        {glsl(GLSLstd450Ceil), of([](auto x) { return std::ceil(x); })},
        {glsl(GLSLstd450Fract), of([](auto x) { return x - std::floor(x); })},
        {glsl(GLSLstd450FAbs), of([](auto x) { return std::abs(x); })},
        {glsl(GLSLstd450FSign), of([](auto x) { return std::abs(x) > 0 ? std::copysign(1, x) : 0; })},
        {glsl(GLSLstd450Radians), of([](auto x) { return x * (std::numbers::pi / 180); })},
        {glsl(GLSLstd450Degrees), of([](auto x) { return x * (180 / std::numbers::pi); })},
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
        {glsl(GLSLstd450FMin), of([](auto x, auto y) { return std::fmin(x, y); })},
        {glsl(GLSLstd450FMax), of([](auto x, auto y) { return std::fmax(x, y); })},
        {glsl(GLSLstd450FClamp), of([](auto x, auto low, auto high) { return std::fmin(std::fmax(x, low), high); })},
        {glsl(GLSLstd450FMix), of([](auto x, auto y, auto a) { return x * (1 - a) + y * a; })},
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

} // namespace

const ScalarOperation* findFloatOperation(Code code) {
    static const Table table = wholeTable();
    const auto found = table.find(code);
    return found == table.end() ? nullptr : &found->second;
}

} // namespace vksg::sim
