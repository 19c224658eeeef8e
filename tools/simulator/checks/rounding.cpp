#include "rounding.hpp"

#include "../floats.hpp"

#include <cmath>

namespace vksg::sim {
namespace {

long double exactReal(const Cell& cell, unsigned width) {
    const RoundingError& error = cell.marks.rounding;
    if (error.ofFloat) return static_cast<long double>(toReal(cell.bits, width)) + error.amount;
    const double exact = toReal(exactBits(cell, width), width);
    return width == 16 && error.packsHalves ? exact + std::abs(exact) * 0x1p-10 : exact;
}

RoundingError floatError(long double exact, std::uint64_t bits, unsigned width) {
    const double value = toReal(bits, width);
    // No overflow: rounding led to a pole or out of a function's domain, as with the root of a variance near zero.
    const bool isLost =
        !std::isfinite(value) && std::isfinite(toReal(fromReal(static_cast<double>(exact), width), width));
    if (!std::isfinite(value)) return {isLost ? INFINITY : 0, true};
    return {std::isnan(exact) ? INFINITY : static_cast<float>(exact - value), true};
}

float integerError(std::uint64_t exact, std::uint64_t bits, unsigned width) {
    return static_cast<float>(signExtend(exact - bits, width));
}

RoundingError selectionError(const Operands& operands, unsigned width) {
    const Cell& chosen = operands[operands[0].bits != 0 ? 1 : 2];
    const Cell& other = operands[operands[0].bits != 0 ? 2 : 1];
    if (operands[0].marks.rounding.amount == 0) return chosen.marks.rounding;
    // Rounding decided this, and exact arithmetic would have taken the other.
    if (chosen.marks.rounding.ofFloat || other.marks.rounding.ofFloat)
        return floatError(exactReal(other, width), chosen.bits, width);
    return {integerError(exactBits(other, width), chosen.bits, width)};
}

} // namespace

std::uint64_t exactBits(const Cell& cell, unsigned width) {
    const RoundingError& error = cell.marks.rounding;
    if (error.amount == 0) return cell.bits;
    if (error.ofFloat) return fromReal(toReal(cell.bits, width) + error.amount, width);
    return (cell.bits + static_cast<std::uint64_t>(std::llround(std::clamp(error.amount, -9e18F, 9e18F)))) &
           ones(width);
}

RoundingError roundingErrorOf(const Arithmetic& arithmetic, const Operands& operands, std::uint64_t result) {
    const ScalarOperation& operation = *arithmetic.operation;
    const auto& [a, b, c] = operands;
    const auto& [width, widthB, widthC] = arithmetic.widths;
    const RoundingError& first = a.marks.rounding;
    if (operation.hides == Hides::eBySelect) return selectionError(operands, arithmetic.resultWidth);
    if (std::isinf(first.amount) || std::isinf(b.marks.rounding.amount) || std::isinf(c.marks.rounding.amount))
        return {INFINITY, operation.exact != nullptr || operation.givesFloat};
    if (operation.exact != nullptr) {
        const long double exact =
            operation.exact(arithmetic, exactReal(a, width), exactReal(b, width), exactReal(c, width));
        return floatError(exact, result, arithmetic.resultWidth);
    }
    if (operation.givesFloat) {
        const long double whole =
            operation.isSigned ? static_cast<long double>(signExtend(a.bits, width)) : static_cast<long double>(a.bits);
        return floatError(whole + (first.ofFloat ? 0 : first.amount), result, arithmetic.resultWidth);
    }
    const bool packsHalf = width == 16 && operation.hides == Hides::eByBit && first.ofFloat && first.amount != 0;
    RoundingError error{.packsHalves = packsHalf || first.packsHalves || b.marks.rounding.packsHalves};
    if (first.amount == 0 && b.marks.rounding.amount == 0 && c.marks.rounding.amount == 0) return error;
    const std::uint64_t exact =
        operation.bits(arithmetic, exactBits(a, width), exactBits(b, widthB), exactBits(c, widthC));
    error.amount = integerError(exact, result, arithmetic.resultWidth);
    return error;
}

} // namespace vksg::sim
