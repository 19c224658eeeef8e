#include "undefined.hpp"

#include "../execute/lift.hpp"
#include "../floats.hpp"
#include "bounds.hpp"

#include <fmt/core.h>

namespace vksg::sim {
namespace {

std::uint64_t undefinedBits(const Undefined& undefined, unsigned width) {
    if (!undefined) return 0;
    return undefined.partial && width <= 32 ? undefined.detail & ones(width) : ones(width);
}

/// The bits of the result that change as the operands' undefined bits go from all clear to all set.
std::uint64_t affectedBits(const Arithmetic& arithmetic, const Operands& operands) {
    const Masking masking = arithmetic.operation->masking;
    if (masking == Masking::eNone || arithmetic.operation->givesFloat) return ones(arithmetic.resultWidth);
    const bool byBit = masking == Masking::eByBit ||
                       (masking == Masking::eByShift && !operands[1].undefined && !operands[2].undefined);
    std::array<std::uint64_t, 3> unknown{};
    unsigned which = 0;
    for (unsigned i = 0; i < 3; ++i) {
        const Undefined& undefined = operands[i].undefined;
        unknown[i] = undefinedBits(byBit ? undefined : undefined.inAllBits(), arithmetic.widths[i]);
        which |= undefined ? 1U << i : 0;
    }
    const auto resultWith = [&](unsigned set) {
        const auto bits = [&](unsigned i) {
            return (set >> i & 1) != 0 ? operands[i].bits | unknown[i] : operands[i].bits & ~unknown[i];
        };
        return arithmetic.operation->bits(arithmetic, bits(0), bits(1), bits(2));
    };
    std::uint64_t affected = 0;
    const std::uint64_t least = resultWith(0);
    for (unsigned set = which; set != 0; set = (set - 1) & which) affected |= resultWith(set) ^ least;
    return byBit || affected == 0 ? affected : ones(arithmetic.resultWidth);
}

/// Treats a float shuffled from an inactive or missing lane as defined if the result ignores it, as in `x * 0`. GPUs
/// return some other lane's value for such a shuffle. Other undefined floats may be NaN, so `x * 0` stays undefined.
void hideAbsentLane(const Arithmetic& arithmetic, Operands& operands) {
    const std::span all{operands};
    const auto absent = std::ranges::find(all, Cause::eAbsentLane, [](auto& x) { return x.undefined.cause; });
    if (absent == all.end()) return;
    const auto with = [&](double guess) {
        const auto real = [&](const Cell& x) { return &x == &*absent ? guess : toReal(x.bits, arithmetic.widths[0]); };
        return arithmetic.operation->exact(arithmetic, real(operands[0]), real(operands[1]), real(operands[2]));
    };
    if (const long double result = with(0.3); with(-1e300) == result && with(1e300) == result) absent->undefined = {};
}

Undefined hazardOf(const Arithmetic& arithmetic, const Operands& operands, Position origin,
                   bool hasNegativeRemainders) {
    const auto& [a, b, c] = operands;
    const Hazard hazard = arithmetic.operation->hazard;
    if (hazard == Hazard::eNone || !isHazardous(hazard, arithmetic.widths[0], a.bits, b.bits, c.bits)) return {};
    const auto detail = static_cast<std::uint32_t>(b.bits + c.bits);
    if (hazard == Hazard::eShift && a.bits == 0) return {};
    if (hazard == Hazard::eShift || hazard == Hazard::eField) return {origin, detail, Cause::eLongShift};
    if (b.bits == 0) return {origin, detail, Cause::eDivisionByZero};
    return hasNegativeRemainders ? Undefined{} : Undefined{origin, detail, Cause::eNegativeRemainder};
}

std::string describeOrigin(const Subgroup& group, const Undefined& undefined, const Op& use, const Faults& faults) {
    const Op& op = group.program().ops[undefined.origin];
    const std::string where = faults.lineOf(op, use);
    const bool hasDetail = !undefined.partial;
    switch (undefined.cause) {
    case Cause::eUnwritten: {
        std::string name = op.is<Undefine>() ? *op.as<Undefine>().name : "";
        if (const Access* access = op.access())
            name = hasDetail ? nameAt(group.program(), *access, undefined.detail) : access->name;
        return fmt::format("a value from {}{}, which nothing has written", name.empty() ? "a variable" : name, where);
    }
    case Cause::eAbsentLane:
        return fmt::format("a value from {}{}, which is absent or inactive",
                           hasDetail ? fmt::format("lane {}", signExtend(undefined.detail, 32)) : "a lane", where);
    case Cause::eLongShift:
        return fmt::format("the result of a shift{}{}, which is too long for {} bits",
                           hasDetail ? fmt::format(" by {}", undefined.detail) : "", where, op.width);
    case Cause::eDivisionByZero: return "the result of a division by zero" + where;
    case Cause::eNegativeRemainder:
        return fmt::format("the remainder of a negative number{}, which is undefined without maintenance8", where);
    case Cause::eNotUniform:
        return fmt::format("a value that depends on {}{}, which must be the same in all lanes of a {} and is not",
                           op.as<RequireUniform>().what, where, op.as<RequireUniform>().inQuad ? "quad" : "subgroup");
    case Cause::eOutOfBounds: {
        const bool isRobust = robustnessOf(group, *op.access()) == BufferRobustness::eAccess;
        return fmt::format("a value read from {}{}", describeOutOfBounds(group.program(), undefined),
                           isRobust ? ". robustBufferAccess leaves that value undefined" : "");
    }
    default: return fmt::format("a component or a ballot's bit that does not exist{}", where);
    }
}

} // namespace

Undefined undefinedResult(const Arithmetic& arithmetic, Operands& operands, Position origin,
                          bool hasNegativeRemainders) {
    if (arithmetic.operation->givesFloat && arithmetic.operation->masking == Masking::eByZero)
        hideAbsentLane(arithmetic, operands);
    const std::span all{operands};
    const auto source = std::ranges::find_if(all, [](const Cell& x) { return bool{x.undefined}; });
    if (source == all.end()) return hazardOf(arithmetic, operands, origin, hasNegativeRemainders);
    const std::uint64_t affected = affectedBits(arithmetic, operands);
    if (affected == 0) return {};
    const Undefined& first = source->undefined;
    // Undefined::detail can hold a mask of undefined bits only if it is not needed for a bad index to report.
    const bool keepsBits = first.partial || first.cause == Cause::eUnwritten || first.cause == Cause::eRace;
    if (!keepsBits || arithmetic.resultWidth > 32 || affected == ones(arithmetic.resultWidth)) return first.inAllBits();
    return {first.origin, static_cast<std::uint32_t>(affected), first.cause, true, 0, first.sources};
}

Undefined undefinedSelection(const Cell& condition, const Cell& a, const Cell& b) {
    const Undefined& chosen = (condition.bits != 0 ? a : b).undefined;
    const bool matters = a.bits != b.bits || a.undefined || b.undefined;
    return !chosen && matters ? condition.undefined.inAllBits() : chosen;
}

Fault& reportUndefined(const Subgroup& group, const Op& op, std::uint32_t lane, const Undefined& undefined,
                       const std::function<std::string()>& use, Faults& faults) {
    const Op& origin = group.program().ops[undefined.origin];
    const bool isOutOfBounds = undefined.cause == Cause::eOutOfBounds;
    Fault& fault = faults.report(
        isOutOfBounds ? FaultKind::eOutOfBounds : FaultKind::eUndefined, isOutOfBounds ? origin : op, undefined.sources,
        [&] { return fmt::format("{} {} {}", group.who(lane), use(), describeOrigin(group, undefined, op, faults)); });
    if (fault.count == 1 && !isOutOfBounds) fault.origin = origin.instruction;
    return fault;
}

} // namespace vksg::sim
