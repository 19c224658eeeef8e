#include "shading.hpp"

#include "../floats.hpp"

#include <algorithm>
#include <cmath>

namespace vksg::sim {
namespace {

std::uint32_t inheritedBy(const Cell& a, const Cell& b, const Cell& c) {
    return (a.shade.tag | b.shade.tag | c.shade.tag) & Shade::inherited;
}

const Cell* firstUndefined(const Cell& a, const Cell& b, const Cell& c) {
    for (const Cell* cell : {&a, &b, &c})
        if (cell->shade.undefined()) return cell;
    return nullptr;
}

std::uint64_t undefinedBits(const Cell& cell, unsigned width) {
    if (!cell.shade.undefined()) return 0;
    return cell.shade.has(Shade::partial) && width <= 32 ? cell.shade.detail & ones(width) : ones(width);
}

/// The bits of the result that change as the operands' undefined bits go from all clear to all set.
std::uint64_t affectedBits(const Op& op, BitsFunction function, Hides hides, const std::array<Cell, 3>& operands) {
    if (hides == Hides::eNever) return ones(op.resultWidth);
    const bool byBit = hides == Hides::eByBit ||
                       (hides == Hides::eByShift && !operands[1].shade.undefined() && !operands[2].shade.undefined());
    const auto resultWith = [&](unsigned set) {
        std::array<std::uint64_t, 3> bits{};
        for (unsigned i = 0; i < 3; ++i) {
            const Cell& cell = operands[i];
            const std::uint64_t unknown = undefinedBits({0, byBit ? cell.shade : cell.shade.spread()}, op.width);
            bits[i] = (set >> i & 1) != 0 ? cell.bits | unknown : cell.bits & ~unknown;
        }
        return function(op, bits[0], bits[1], bits[2]);
    };
    std::uint64_t affected = 0;
    const std::uint64_t least = resultWith(0);
    for (unsigned set = 1; set < 8; ++set) affected |= resultWith(set) ^ least;
    return byBit || affected == 0 ? affected : ones(op.resultWidth);
}

std::uint32_t integerError(std::uint64_t exact, std::uint64_t bits, unsigned width) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(signExtend(exact - bits, width)));
}

std::uint32_t floatError(long double exact, double value) {
    if (!std::isfinite(value)) return 0;
    return std::bit_cast<std::uint32_t>(std::isnan(exact) ? INFINITY : static_cast<float>(exact - value));
}

/// Turns the bits of the float nearest to `value` into those that the operation's modes ask for.
std::uint64_t directed(const Op& op, double value, std::uint64_t bits) {
    const double nearest = toReal(bits, op.resultWidth);
    if (op.rounding != Rounding::eNearest && nearest != value && !std::isnan(value)) {
        const bool outward = op.rounding == (value > 0 ? Rounding::eUp : Rounding::eDown);
        const bool wentOutward = std::abs(nearest) > std::abs(value);
        if (outward != wentOutward) bits = outward ? bits + 1 : bits - 1;
    }
    const std::uint64_t sign = std::uint64_t{1} << (op.resultWidth - 1);
    return op.flushes && (bits & fromReal(INFINITY, op.resultWidth)) == 0 ? bits & sign : bits;
}

} // namespace

Shade shadeOfBits(const Op& op, BitsFunction function, Hides hides, const Cell& a, const Cell& b, const Cell& c) {
    const bool packsHalf =
        op.width == 16 && hides == Hides::eByBit && a.shade.has(Shade::isFloat) && a.shade.error() != 0;
    const std::uint32_t inherited =
        inheritedBy(a, b, c) | (packsHalf ? Shade::coarse : (a.shade.tag | b.shade.tag) & Shade::coarse);
    if (const Cell* source = firstUndefined(a, b, c)) {
        const std::uint64_t affected = affectedBits(op, function, hides, {a, b, c});
        if (affected == 0) return {inherited, 0};
        // The index of a stray read says more than which of its bits are left.
        const bool keepsBits = source->shade.has(Shade::partial) || source->shade.cause() == Cause::eUnwritten;
        if (!keepsBits || op.resultWidth > 32 || affected == ones(op.resultWidth)) return source->shade.spread();
        return {source->shade.tag | Shade::partial, static_cast<std::uint32_t>(affected)};
    }
    if ((a.shade.detail | b.shade.detail | c.shade.detail) == 0) return {inherited, 0};
    const std::uint64_t exact = function(op, exactBits(a, op.width), exactBits(b, op.width), exactBits(c, op.width));
    return {inherited, integerError(exact, function(op, a.bits, b.bits, c.bits), op.resultWidth)};
}

std::uint64_t exactBits(const Cell& cell, unsigned width) {
    const float error = cell.shade.error();
    if (error == 0) return cell.bits;
    if (cell.shade.has(Shade::isFloat)) return fromReal(toReal(cell.bits, width) + error, width);
    return (cell.bits + static_cast<std::uint64_t>(std::llround(std::clamp(error, -9e18F, 9e18F)))) & ones(width);
}

long double exactReal(const Cell& cell, unsigned width) {
    if (cell.shade.has(Shade::isFloat)) return static_cast<long double>(toReal(cell.bits, width)) + cell.shade.error();
    const double exact = toReal(exactBits(cell, width), width);
    return width == 16 && cell.shade.has(Shade::coarse) ? exact + std::abs(exact) * 0x1p-10 : exact;
}

Cell roundedResult(const Op& op, double value, long double exact, const Cell& a, const Cell& b, const Cell& c) {
    std::uint64_t bits = fromReal(value, op.resultWidth);
    if (op.rounding != Rounding::eNearest || op.flushes) bits = directed(op, value, bits);
    if (const Cell* source = firstUndefined(a, b, c)) return {bits, source->shade.spread()};
    return {bits, {inheritedBy(a, b, c) | Shade::isFloat, floatError(exact, toReal(bits, op.resultWidth))}};
}

Cell select(const Op& op, const Cell& condition, const Cell& a, const Cell& b) {
    Cell chosen = condition.bits != 0 ? a : b;
    if (condition.shade.clear() || chosen.shade.undefined()) return chosen;
    const Cell& other = condition.bits != 0 ? b : a;
    if (condition.shade.undefined()) {
        if (a.bits != b.bits || other.shade.undefined()) chosen.shade = condition.shade.spread();
        return chosen;
    }
    chosen.shade.tag |= condition.shade.tag & Shade::inherited;
    if (condition.shade.error() == 0) return chosen;
    // Rounding decided this, and exact arithmetic would have taken the other.
    const unsigned width = op.resultWidth;
    chosen.shade.tag |= other.shade.tag & Shade::isFloat;
    chosen.shade.detail = chosen.shade.has(Shade::isFloat)
                              ? floatError(exactReal(other, width), toReal(chosen.bits, width))
                              : integerError(exactBits(other, width), chosen.bits, width);
    return chosen;
}

} // namespace vksg::sim
