#pragma once

#include "scalar.hpp"
#include "subgroup.hpp"

/// Templates that turn a function of scalars into functions that apply it to every lane of a register.
namespace vksg::sim {

/// Calls `function` with the first one, two or three of `a`, `b` and `c`, depending on how many parameters it has.
template <class Function, class T>
[[gnu::always_inline]] constexpr auto callWith(Function function, T a, T b, T c) {
    if constexpr (std::is_invocable_v<Function, T>) return function(a);
    else if constexpr (std::is_invocable_v<Function, T, T>) return function(a, b);
    else return function(a, b, c);
}

template <class Function, class T>
constexpr unsigned operandsOf() {
    if constexpr (std::is_invocable_v<Function, T>) return 1;
    else return std::is_invocable_v<Function, T, T> ? 2 : 3;
}

/// Whether operands such as a zero divisor make a result undefined. `Word` is one integer or a SIMD vector of them.
template <class Word>
[[gnu::always_inline]] constexpr auto isHazardous(Hazard hazard, unsigned width, Word a, Word b, Word c) {
    switch (hazard) {
    case Hazard::eShift: return b >= width;
    case Hazard::eField: return b > width || c > width - b;
    case Hazard::eSignedRemainder: return b == 0 || (a | b) >> (width - 1) != 0;
    default: return b == 0;
    }
}

/// The registers of an operation's operands. `b` and `c` repeat `a` if the operation has fewer than three.
template <unsigned operands>
struct OperandRows {
    OperandRows(const Subgroup& group, const Op& op)
        : a(&group[op.in[0]]), b(operands > 1 ? &group[op.in[1]] : a), c(operands > 2 ? &group[op.in[2]] : a) {}

    [[nodiscard]] std::uint32_t spread() const { return a->spread | b->spread | c->spread; }
    [[nodiscard]] bool arePlain(const Subgroup& group) const {
        return !((a->undefined | b->undefined | c->undefined) & group.active()).any();
    }

    const Row* a;
    const Row* b;
    const Row* c;
};

/// Whether any active lane has operands (of up to 32 bits) that make the result undefined, such as a zero divisor.
template <Hazard hazard, unsigned operands>
bool hasNarrowHazard(const Subgroup& group, const OperandRows<operands>& rows, unsigned width) {
    if (hazard == Hazard::eNone) return false;
    const Row& b = *rows.b;
    const Row& c = hazard == Hazard::eField ? *rows.c : b;
    const Row& a = hazard == Hazard::eSignedRemainder ? *rows.a : b;
    if ((a.spread | b.spread | c.spread) == Row::uniform) return isHazardous(hazard, width, a[0], b[0], c[0]);
    const auto test = [&](std::uint32_t i) { return isHazardous(hazard, width, a.chunk(i), b.chunk(i), c.chunk(i)); };
    return (lanesWhere(group.lanes(), test) & group.active()).any();
}

// The `Kernel` parameter of the templates below has the constants `operands` and `hazard`, and up to three versions of
// one scalar function: `bits` for any width, `word` for at most 32 bits, and optionally `wideWord` for 64 bits.

template <class Kernel>
void overNarrowRow(Subgroup& group, const Op& op) {
    const Arithmetic arithmetic = op.as<Arithmetic>();
    const OperandRows<Kernel::operands> rows{group, op};
    if (!rows.arePlain(group) || hasNarrowHazard<Kernel::hazard>(group, rows, arithmetic.widths[0])) [[unlikely]] {
        computeWithUndefined(group, op);
        return;
    }
    Row& result = group[op.out[0]];
    const std::size_t spreadA = rows.a->spread;
    const std::size_t spreadB = rows.b->spread;
    const std::size_t spreadC = rows.c->spread;
    const std::uint32_t spread = rows.spread();
    // Lanes 0 to 7 go last: the result may overwrite an operand that stores one value for all lanes only there.
    for (std::size_t first = group.lastChunk() & spread;; first -= chunkLanes) {
        const std::uint32_t* a = rows.a->words() + (first & spreadA);
        const std::uint32_t* b = rows.b->words() + (first & spreadB);
        const std::uint32_t* c = rows.c->words() + (first & spreadC);
        std::uint32_t* out = result.words() + first;
#pragma omp simd
        for (std::size_t i = 0; i < chunkLanes; ++i) out[i] = Kernel::word(arithmetic, a[i], b[i], c[i]);
        if (first == 0) break;
    }
    result.setPlain(spread);
}

/// Whether any active lane has operands (of any width) that make the result undefined, such as a zero divisor.
bool hasHazard(const Subgroup& group, const Op& op);

template <class Kernel>
void overWideRow(Subgroup& group, const Op& op) {
    const Arithmetic arithmetic = op.as<Arithmetic>();
    const OperandRows<Kernel::operands> rows{group, op};
    if (!rows.arePlain(group) || (Kernel::hazard != Hazard::eNone && hasHazard(group, op))) {
        computeWithUndefined(group, op);
        return;
    }
    Row& result = group[op.out[0]];
    const std::size_t high = group.lanes();
    const std::uint32_t spread = rows.spread();
    const auto highBits = [&](std::size_t i) { return arithmetic.widths[i] > 32 ? ~0U : 0U; };
    const std::array keep{highBits(0), highBits(1), highBits(2)};
    for (std::size_t first = group.lastChunk() & spread;; first -= chunkLanes) {
        const std::uint32_t* a = rows.a->words() + (first & rows.a->spread);
        const std::uint32_t* b = rows.b->words() + (first & rows.b->spread);
        const std::uint32_t* c = rows.c->words() + (first & rows.c->spread);
        std::uint32_t* out = result.words() + first;
#pragma omp simd
        for (std::size_t i = 0; i < chunkLanes; ++i) {
            const std::uint64_t bits = Kernel::wideWord(arithmetic, std::uint64_t{a[high + i] & keep[0]} << 32 | a[i],
                                                        std::uint64_t{b[high + i] & keep[1]} << 32 | b[i],
                                                        std::uint64_t{c[high + i] & keep[2]} << 32 | c[i]);
            out[i] = static_cast<std::uint32_t>(bits);
            out[high + i] = static_cast<std::uint32_t>(bits >> 32);
        }
        if (first == 0) break;
    }
    result.setPlain(spread);
}

template <class Kernel>
void exactOverRow(const Subgroup* group, const Op* op, ExactRow* exact) {
    const Arithmetic arithmetic = op->as<Arithmetic>();
    const auto slotOf = [&](std::size_t operand) { return op->in[operand < Kernel::operands ? operand : 0]; };
    const OperandRows<Kernel::operands> rows{*group, *op};
    const std::array errors{&group->errors(slotOf(0)), &group->errors(slotOf(1)), &group->errors(slotOf(2))};
    exact->spread = rows.spread() | errors[0]->spread | errors[1]->spread | errors[2]->spread;
    for (std::uint32_t first = 0; first <= (group->lastChunk() & exact->spread); first += chunkLanes) {
        const auto wordsOf = [&](const Row* row) { return row->words() + (first & row->spread); };
        const std::array words{wordsOf(rows.a),    wordsOf(rows.b),    wordsOf(rows.c),
                               wordsOf(errors[0]), wordsOf(errors[1]), wordsOf(errors[2])};
        const auto operand = [&](std::size_t which, std::size_t i) {
            return Kernel::operand(arithmetic, words[which][i]) + std::bit_cast<float>(words[3 + which][i]);
        };
        double* out = &exact->values[first];
#pragma omp simd
        for (std::size_t i = 0; i < chunkLanes; ++i) out[i] = Kernel::call(operand(0, i), operand(1, i), operand(2, i));
    }
}

template <class Kernel>
void scanRow(const Arithmetic& given, const std::uint32_t* values, LaneMask lanes, std::uint32_t* totals) {
    const Arithmetic arithmetic = given;
    const std::uint32_t first = lanes.first();
    std::uint32_t total = totals[first] = values[first];
    (lanes & ~LaneMask::only(first)).forEach([&](std::uint32_t lane) {
        totals[lane] = total = Kernel::word(arithmetic, total, values[lane], 0);
    });
}

/// Fills in `operation` with functions that apply `Kernel` to all lanes, and with a subgroup scan if `combines` is set.
template <class Kernel, bool combines = false>
ScalarOperation lifted(ScalarOperation operation) {
    operation.operands = Kernel::operands;
    operation.hazard = Kernel::hazard;
    operation.bits = Kernel::bits;
    operation.narrow = fastest<overNarrowRow<Kernel>>();
    if constexpr (requires { Kernel::wideWord; }) operation.wide = fastest<overWideRow<Kernel>>();
    if constexpr (requires { Kernel::operand; }) operation.exactRow = fastest<exactOverRow<Kernel>>();
    if constexpr (combines) operation.scan = scanRow<Kernel>;
    return operation;
}

} // namespace vksg::sim
