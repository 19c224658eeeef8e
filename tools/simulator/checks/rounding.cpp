#include "rounding.hpp"

#include "../floats.hpp"

#include <cmath>

namespace vksg::sim {
namespace {

bool has(const TracedValue& value, std::uint32_t tags) { return (value.trace.tags & tags) != 0; }

long double exactReal(const TracedValue& value, unsigned width) {
    if (has(value, tag::isFloat)) return static_cast<long double>(toReal(value.bits, width)) + value.trace.error;
    const double exact = toReal(exactBits(value, width), width);
    return width == 16 && has(value, tag::packsHalves) ? exact + std::abs(exact) * 0x1p-10 : exact;
}

float integerError(std::uint64_t exact, std::uint64_t bits, unsigned width) {
    return static_cast<float>(signExtend(exact - bits, width));
}

Trace selectionTrace(const TracedValue& condition, const TracedValue& chosen, const TracedValue& other,
                     unsigned width) {
    Trace trace = chosen.trace;
    // If rounding flipped the condition, exact arithmetic would have selected the other value.
    if (condition.trace.error != 0) {
        trace = has(chosen, tag::isFloat) || has(other, tag::isFloat)
                    ? floatTrace(exactReal(other, width), chosen.bits, width)
                    : Trace{0, integerError(exactBits(other, width), chosen.bits, width)};
    }
    trace.tags |= (condition.trace.tags | chosen.trace.tags) & tag::inherited;
    return trace;
}

} // namespace

Trace floatTrace(long double exact, std::uint64_t bits, unsigned width) {
    const double value = toReal(bits, width);
    const auto error = static_cast<float>(exact - value);
    if (std::isfinite(error)) return {tag::isFloat, error};
    // An infinity or NaN is no rounding error if exact arithmetic gives one too. Otherwise the error is unbounded.
    const bool isShared =
        !std::isfinite(value) && !std::isfinite(toReal(fromReal(static_cast<double>(exact), width), width));
    return {tag::isFloat | (isShared ? 0 : tag::unboundedError)};
}

Trace traceBetween(std::uint64_t exact, std::uint64_t bits, unsigned width, bool isFloat) {
    if (isFloat) return floatTrace(toReal(exact, width), bits, width);
    return {0, integerError(exact, bits, std::min(width + 1, 64U))};
}

std::uint64_t exactBits(const TracedValue& value, unsigned width) {
    const float error = value.trace.error;
    if (error == 0) return value.bits;
    if (has(value, tag::isFloat)) return fromReal(toReal(value.bits, width) + error, width);
    return (value.bits + static_cast<std::uint64_t>(std::llround(std::clamp(error, -9e18F, 9e18F)))) & ones(width);
}

TracedValue tracedResult(const Arithmetic& arithmetic, const TracedValue& a, const TracedValue& b,
                         const TracedValue& c) {
    const ScalarOperation& operation = *arithmetic.operation;
    const auto& [width, widthB, widthC] = arithmetic.widths;
    const std::uint64_t bits = operation.bits(arithmetic, a.bits, b.bits, c.bits);
    if (operation.masking == Masking::eBySelect)
        return {bits, selectionTrace(a, a.bits != 0 ? b : c, a.bits != 0 ? c : b, arithmetic.resultWidth)};
    const std::uint32_t tags = a.trace.tags | b.trace.tags | c.trace.tags;
    Trace trace;
    if (operation.exact != nullptr) {
        const long double exact =
            operation.exact(arithmetic, exactReal(a, width), exactReal(b, width), exactReal(c, width));
        trace = floatTrace(exact, bits, arithmetic.resultWidth);
    } else if (operation.givesFloat) {
        const long double whole =
            operation.isSigned ? static_cast<long double>(signExtend(a.bits, width)) : static_cast<long double>(a.bits);
        trace = floatTrace(whole + (has(a, tag::isFloat) ? 0 : a.trace.error), bits, arithmetic.resultWidth);
    } else {
        const bool packsHalf =
            width == 16 && operation.masking == Masking::eByBit && has(a, tag::isFloat) && a.trace.error != 0;
        trace.tags = packsHalf ? tag::packsHalves : tags & tag::packsHalves;
        if (a.trace.error != 0 || b.trace.error != 0 || c.trace.error != 0) {
            const std::uint64_t exact =
                operation.bits(arithmetic, exactBits(a, width), exactBits(b, widthB), exactBits(c, widthC));
            trace.error = integerError(exact, bits, arithmetic.resultWidth);
        }
    }
    trace.tags |= tags & tag::inherited;
    return {bits, trace};
}

} // namespace vksg::sim
