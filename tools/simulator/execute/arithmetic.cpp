// Chooses the function that executes an Arithmetic operation, and has the slow path for undefined values.

#include "../checks/undefined.hpp"
#include "lift.hpp"

#include <spirv/unified1/spirv.hpp>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace vksg::sim {
namespace {

#ifdef __x86_64__
/// Converts all lanes between 16-bit and 32-bit floats. Compilers do not vectorize these conversions by themselves.
template <bool widens>
[[VKSG_AVX2]] void convertHalves(Subgroup& group, const Op& op) {
    const Row& from = group[op.in[0]];
    if (group.hasUndefined(op.in[0])) {
        computeWithUndefined(group, op);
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

/// Executes an operation one lane at a time, for the conversions and rounding modes that have no vectorized loop.
void computeEachLane(Subgroup& group, const Op& op) {
    const auto& arithmetic = op.as<Arithmetic>();
    if (std::ranges::any_of(op.in, [&](Slot slot) { return group.hasUndefined(slot); })) {
        computeWithUndefined(group, op);
        return;
    }
    group.makeVarying(op.out[0]);
    group.active().forEach([&](std::uint32_t lane) {
        const auto [a, b, c] = bitsIn(group, op, lane);
        group.setBits(op.out[0], lane, arithmetic.resultWidth, arithmetic.operation->bits(arithmetic, a, b, c));
    });
    group[op.out[0]].setPlain(Row::varying);
}

/// Executes an operation in which some lane has invalid operands, such as a zero divisor or too long a shift.
void evaluateHazards(Subgroup& group, const Op& op) {
    const auto& arithmetic = op.as<Arithmetic>();
    group.makeVarying(op.out[0]);
    group.active().forEach([&](std::uint32_t lane) {
        const Operands operands = operandsIn(group, op, lane);
        Cell result = evaluate(arithmetic, operands, op.index, group.dispatch());
        if (result.undefined && std::ranges::none_of(operands, [](const Cell& x) { return bool{x.undefined}; })) {
            const bool blamesFirst = result.undefined.cause == Cause::eNegativeRemainder &&
                                     signExtend(operands[0].bits, arithmetic.widths[0]) < 0;
            for (const Slot slot : blamesFirst ? op.in.first(1) : op.in.subspan(1))
                result.undefined.sources |= group.sources(slot, lane);
        }
        group.write(op.out[0], lane, arithmetic.resultWidth, result);
    });
}

/// Propagates undefined operands to the result. Returns the lanes whose result is undefined.
LaneMask passOnUndefined(Subgroup& group, const Op& op) {
    const auto& arithmetic = op.as<Arithmetic>();
    LaneMask done;
    for (const Slot operand : op.in) {
        const LaneMask lanes = group[operand].undefined & group.active() & ~done;
        done |= lanes;
        if (arithmetic.operation->masking == Masking::eNone) {
            group.passUndefined(op.out[0], operand, lanes, [](Undefined& cause, auto) { cause = cause.inAllBits(); });
            continue;
        }
        lanes.forEach([&](std::uint32_t lane) {
            const Cell result = evaluate(arithmetic, operandsIn(group, op, lane), op.index, group.dispatch());
            group.setUndefined(op.out[0], lane, result.undefined);
        });
    }
    return done & group[op.out[0]].undefined;
}

} // namespace

const ScalarOperation* findScalar(Code code) {
    static const std::array tables{integerOperations(), floatOperations()};
    for (const OperationTable& table : tables)
        if (const auto found = table.find(code); found != table.end()) return &found->second;
    return nullptr;
}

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
    const ScalarOperation& operation = *arithmetic.operation;
#ifdef __x86_64__
    static const ScalarOperation convertFloat = floatOperations().at(spv::OpFConvert);
    if (operation.bits == convertFloat.bits && hasDefaultModes(arithmetic) && hasAvx2()) {
        if (arithmetic.widths[0] == 16 && arithmetic.resultWidth == 32) return convertHalves<true>;
        if (arithmetic.widths[0] == 32 && arithmetic.resultWidth == 16) return convertHalves<false>;
    }
#endif
    if (isNarrow(arithmetic)) return operation.narrow;
    const bool isOfDoubles = arithmetic.widths[0] == 64 && arithmetic.resultWidth == 64 && hasDefaultModes(arithmetic);
    const bool isWide =
        operation.givesFloat ? isOfDoubles : std::max(std::ranges::max(arithmetic.widths), arithmetic.resultWidth) > 32;
    return isWide && operation.wide != nullptr ? operation.wide : computeEachLane;
}

Cell evaluate(const Arithmetic& arithmetic, Operands operands, Position origin, const Dispatch& dispatch) {
    const auto& [a, b, c] = operands;
    const std::uint64_t bits = arithmetic.operation->bits(arithmetic, a.bits, b.bits, c.bits);
    if (arithmetic.operation->masking == Masking::eBySelect) return {bits, undefinedSelection(a, b, c)};
    return {bits, undefinedResult(arithmetic, operands, origin, dispatch.maintenance8)};
}

[[gnu::noinline]] void computeWithUndefined(Subgroup& group, const Op& op) {
    group.outcome().slowSteps += group.activeCount();
    if (op.as<Arithmetic>().operation->hazard != Hazard::eNone && hasHazard(group, op)) {
        evaluateHazards(group, op);
        return;
    }
    // Clear the operands' undefined flags while op.run() computes the values, or it would call this slow path again.
    std::array<LaneMask, 3> hidden;
    for (std::size_t i = 0; i < op.in.size(); ++i) hidden[i] = group[op.in[i]].undefined;
    const LaneMask marked = passOnUndefined(group, op);
    for (const Slot operand : op.in) group[operand].undefined = {};
    op.run(group, op);
    for (std::size_t i = 0; i < op.in.size(); ++i) group[op.in[i]].undefined = hidden[i];
    group[op.out[0]].undefined = marked;
}

} // namespace vksg::sim
