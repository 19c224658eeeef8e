#pragma once

#include "scalar.hpp"
#include "subgroup.hpp"

/// How a Shade passes through arithmetic. The tables of operations know nothing of it but what is here.
namespace vksg::sim {

using BitsFunction = std::uint64_t (*)(const Op&, std::uint64_t, std::uint64_t, std::uint64_t);

/// How an operation can make an undefined operand harmless.
enum class Hides {
    eNever,
    eByZero,  ///< When its least and greatest values give one result, all do: x * 0.
    eByBit,   ///< Each bit of the result follows one bit of each operand: x & mask.
    eByShift, ///< The same of its first operand, and eByZero of the rest.
};

/// The shade of an integer or Boolean result, for when an operand's is not clear.
Shade shadeOfBits(const Op& op, BitsFunction function, Hides hides, const Cell& a, const Cell& b, const Cell& c);

/// What a value would be if nothing had been rounded.
std::uint64_t exactBits(const Cell& cell, unsigned width);
long double exactReal(const Cell& cell, unsigned width);
/// A float result. `value` is what the operands give, and `exact` what their exact values give.
Cell roundedResult(const Op& op, double value, long double exact, const Cell& a, const Cell& b, const Cell& c);

Cell select(const Op& op, const Cell& condition, const Cell& a, const Cell& b);

template <ScalarFunction function>
void overLanes(Subgroup& group, const Op& op) {
    const Row a = group.in(op.in[0]);
    const Row b = group.in(op.in[1]);
    const Row c = group.in(op.in[2]);
    Cell* result = group.out(op.result);
    for (const std::size_t lane : group.active()) result[lane] = function(op, a[lane], b[lane], c[lane]);
}

template <ScalarFunction function>
constexpr ScalarOperation lifted(bool givesBool = false) {
    return {function, overLanes<function>, givesBool};
}

/// Calls a function with as many of three operands as it takes.
template <class Function, class T>
constexpr auto callWith(Function function, T a, T b, T c) {
    if constexpr (std::is_invocable_v<Function, T>) return function(a);
    else if constexpr (std::is_invocable_v<Function, T, T>) return function(a, b);
    else return function(a, b, c);
}

} // namespace vksg::sim
