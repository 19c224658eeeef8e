// The choice of a way to run an Arithmetic operation, and the slow way, which joins the checks to its value.

#include "../checks/rounding.hpp"
#include "../checks/undefined.hpp"
#include "lift.hpp"

#include <spirv/unified1/spirv.hpp>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace vksg::sim {
namespace {

#ifdef __x86_64__
/// Compilers do not vectorize these two conversions, between which all arithmetic on half floats is done.
template <bool widens>
[[VKSG_AVX2]] void convertHalves(Subgroup& group, const Op& op) {
    const Row& from = group[op.in[0]];
    if (group.hasActiveMarks(op.in[0]) || group.traced) {
        computeWithMarks(group, op);
        return;
    }
    Row& to = group[op.out[0]];
    const std::uint32_t last = group.lastChunk() & from.spread;
    for (std::uint32_t i = 0; i <= last; i += chunkLanes) {
        // NOLINTBEGIN(portability-simd-intrinsics)
        __m256i words;
        std::memcpy(&words, from.words() + i, sizeof words);
        if constexpr (widens)
            words = _mm256_castps_si256(
                _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1))));
        else words = _mm256_cvtepu16_epi32(_mm256_cvtps_ph(_mm256_castsi256_ps(words), _MM_FROUND_TO_NEAREST_INT));
        std::memcpy(to.words() + i, &words, sizeof words);
        // NOLINTEND(portability-simd-intrinsics)
    }
    to.setPlain(from.spread);
}
#endif

bool hasDefaultModes(const Arithmetic& arithmetic) {
    return arithmetic.rounding == Rounding::eNearest && !arithmetic.flushes;
}

Operands operandsIn(const Subgroup& group, const Op& op, std::uint32_t lane) {
    Operands operands;
    for (std::size_t i = 0; i < op.in.size(); ++i)
        operands[i] = group.read(op.in[i], lane, op.as<Arithmetic>().widths[i]);
    return operands;
}

std::array<std::uint64_t, 3> bitsIn(const Subgroup& group, const Op& op, std::uint32_t lane) {
    std::array<std::uint64_t, 3> bits{};
    for (std::size_t i = 0; i < op.in.size(); ++i) bits[i] = group.bits(op.in[i], lane, op.as<Arithmetic>().widths[i]);
    return bits;
}

/// For conversions and modes that no loop over a row is made for.
void computeEachLane(Subgroup& group, const Op& op) {
    const auto& arithmetic = op.as<Arithmetic>();
    if (group.traced || std::ranges::any_of(op.in, [&](Slot slot) { return group.hasActiveMarks(slot); })) {
        computeWithMarks(group, op);
        return;
    }
    group.makeVarying(op.out[0]);
    group.active().forEach([&](std::uint32_t lane) {
        const auto [a, b, c] = bitsIn(group, op, lane);
        group.setBits(op.out[0], lane, arithmetic.resultWidth, arithmetic.operation->bits(arithmetic, a, b, c));
    });
    group[op.out[0]].setPlain(Row::varying);
}

void evaluateEachLane(Subgroup& group, const Op& op) {
    const auto& arithmetic = op.as<Arithmetic>();
    const bool decides = arithmetic.operation->takesFloats && !arithmetic.operation->givesFloat;
    group.makeVarying(op.out[0]);
    group.active().forEach([&](std::uint32_t lane) {
        Cell result = evaluate(arithmetic, operandsIn(group, op, lane), op.index, group.dispatch());
        if (decides && result.marks.rounding.amount != 0) {
            group.outcome().roundingDecided = true;
            if (group.dispatch().unrounded) {
                result.bits = exactBits(result, arithmetic.resultWidth);
                result.marks.rounding = {};
            }
        }
        group.write(op.out[0], lane, arithmetic.resultWidth, result);
    });
}

/// Sets the result's marks where an operand has any, and returns those of these lanes that it has marks in.
LaneMask passOnUndefined(Subgroup& group, const Op& op) {
    const auto& arithmetic = op.as<Arithmetic>();
    LaneMask done;
    for (const Slot operand : op.in) {
        const LaneMask lanes = group[operand].marked & group.active() & ~done;
        done |= lanes;
        if (arithmetic.operation->hides == Hides::eNever) {
            group.spoil(op.out[0], operand, lanes);
            continue;
        }
        lanes.forEach([&](std::uint32_t lane) {
            const Cell result = evaluate(arithmetic, operandsIn(group, op, lane), op.index, group.dispatch());
            group.setMarks(op.out[0], lane, result.marks);
        });
    }
    return done & group[op.out[0]].marked;
}

} // namespace

bool hasHazard(const Subgroup& group, const Op& op) {
    const auto& arithmetic = op.as<Arithmetic>();
    const Hazard hazard = arithmetic.operation->hazard;
    const bool isOneLane =
        (hazard == Hazard::eShift || hazard == Hazard::eDivision) && group[op.in[1]].spread == Row::uniform;
    bool found = false;
    (isOneLane ? LaneMask::only(0) : group.active()).forEach([&](std::uint32_t lane) {
        const auto [a, b, c] = bitsIn(group, op, lane);
        found = found || isHazardous(hazard, arithmetic.widths[0], a, b, c);
    });
    return found;
}

bool isNarrow(const Arithmetic& arithmetic) {
    const ScalarOperation& operation = *arithmetic.operation;
    if (operation.takesFloats && arithmetic.widths[0] != 32) return false;
    if (operation.givesFloat && (arithmetic.resultWidth != 32 || !hasDefaultModes(arithmetic))) return false;
    return std::max(std::ranges::max(arithmetic.widths), arithmetic.resultWidth) <= 32;
}

Handler handlerFor(const Arithmetic& arithmetic) {
#ifdef __x86_64__
    if (arithmetic.operation == findScalar(spv::OpFConvert) && hasDefaultModes(arithmetic) && hasAvx2()) {
        if (arithmetic.widths[0] == 16 && arithmetic.resultWidth == 32) return convertHalves<true>;
        if (arithmetic.widths[0] == 32 && arithmetic.resultWidth == 16) return convertHalves<false>;
    }
#endif
    const ScalarOperation& operation = *arithmetic.operation;
    if (isNarrow(arithmetic)) return operation.narrow;
    const bool isOfDoubles = arithmetic.widths[0] == 64 && arithmetic.resultWidth == 64 && hasDefaultModes(arithmetic);
    const bool isWide =
        operation.givesFloat ? isOfDoubles : std::max(std::ranges::max(arithmetic.widths), arithmetic.resultWidth) > 32;
    return isWide && operation.wide != nullptr ? operation.wide : computeEachLane;
}

Cell evaluate(const Arithmetic& arithmetic, Operands operands, Position origin, const Dispatch& dispatch) {
    const auto& [a, b, c] = operands;
    Cell result{arithmetic.operation->bits(arithmetic, a.bits, b.bits, c.bits), {}};
    if (arithmetic.operation->hides == Hides::eBySelect) {
        // What is not chosen has no hand in the result.
        result.marks = (a.bits != 0 ? b : c).marks;
        spoilSelection(result.marks, a, b, c);
        result.marks.inherit(a.marks);
    } else {
        result.marks = undefinedResult(arithmetic, operands, origin, dispatch.maintenance8);
        if (dispatch.traced)
            for (const Cell& operand : operands) result.marks.inherit(operand.marks);
    }
    if (dispatch.traced && !result.marks.undefined)
        result.marks.rounding = roundingErrorOf(arithmetic, operands, result.bits);
    return result;
}

void computeWithMarks(Subgroup& group, const Op& op) {
    if (group.traced || (op.as<Arithmetic>().operation->hazard != Hazard::eNone && hasHazard(group, op))) {
        evaluateEachLane(group, op);
        return;
    }
    // Only some lanes need their marks worked out. The values come from the handler, which is shown no marks.
    std::array<LaneMask, 3> hidden;
    for (std::size_t i = 0; i < op.in.size(); ++i) hidden[i] = group[op.in[i]].marked;
    const LaneMask marked = passOnUndefined(group, op);
    for (const Slot operand : op.in) group[operand].marked = {};
    op.run(group, op);
    for (std::size_t i = 0; i < op.in.size(); ++i) group[op.in[i]].marked = hidden[i];
    group[op.out[0]].marked = marked;
}

} // namespace vksg::sim
