#pragma once

#include "instruction.hpp"

#include <algorithm>
#include <map>

/// Constant folding, which computes a module's integer and logical values and the sizes of its types.
namespace vksg::detail {

/// An integer, zero-extended to 64 bits. It is empty if the value is unknown, or if SPIR-V leaves it undefined.
using Value = std::optional<std::uint64_t>;

constexpr std::int64_t signExtend(std::uint64_t value, std::uint32_t bits) {
    return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

constexpr Value divideSigned(std::uint32_t opcode, std::int64_t a, std::int64_t b, std::uint32_t bits) {
    const bool overflows = b == -1 && a == signExtend(std::uint64_t{1} << (bits - 1), bits);
    if (b == 0 || overflows) return std::nullopt;
    if (opcode == OpSDiv) return static_cast<std::uint64_t>(a / b);
    const std::int64_t remainder = a % b;
    const bool takesDivisorsSign = opcode == OpSMod && remainder != 0 && (remainder < 0) != (b < 0);
    return static_cast<std::uint64_t>(takesDivisorsSign ? remainder + b : remainder);
}

/// Constant-folds an integer or logical opcode. `bits` is the width of `a`, 1 to 64. The caller truncates the result.
constexpr Value apply(std::uint32_t opcode, std::uint64_t a, std::uint64_t b, std::uint32_t bits) {
    const std::int64_t signedA = signExtend(a, bits);
    const std::int64_t signedB = signExtend(b, bits);
    const auto onlyIf = [](bool defined, std::uint64_t result) { return defined ? Value{result} : std::nullopt; };
    switch (opcode) {
    case OpCopyObject:
    case OpBitcast:
    case OpUConvert: return a;
    case OpSConvert: return static_cast<std::uint64_t>(signedA);
    case OpSNegate: return ~a + 1;
    case OpLogicalNot:
    case OpNot: return ~a;
    case OpIAdd: return a + b;
    case OpISub: return a - b;
    case OpIMul: return a * b;
    case OpUDiv: return b == 0 ? Value{} : a / b;
    case OpUMod: return b == 0 ? Value{} : a % b;
    case OpSDiv:
    case OpSRem:
    case OpSMod: return divideSigned(opcode, signedA, signedB, bits);
    case OpShiftLeftLogical: return onlyIf(b < bits, a << (b % 64));
    case OpShiftRightLogical: return onlyIf(b < bits, a >> (b % 64));
    case OpShiftRightArithmetic: return onlyIf(b < bits, static_cast<std::uint64_t>(signedA >> (b % 64)));
    case OpLogicalOr:
    case OpBitwiseOr: return a | b;
    case OpLogicalAnd:
    case OpBitwiseAnd: return a & b;
    case OpBitwiseXor: return a ^ b;
    case OpLogicalEqual:
    case OpIEqual: return a == b;
    case OpLogicalNotEqual:
    case OpINotEqual: return a != b;
    case OpUGreaterThan: return a > b;
    case OpUGreaterThanEqual: return a >= b;
    case OpULessThan: return a < b;
    case OpULessThanEqual: return a <= b;
    case OpSGreaterThan: return signedA > signedB;
    case OpSGreaterThanEqual: return signedA >= signedB;
    case OpSLessThan: return signedA < signedB;
    case OpSLessThanEqual: return signedA <= signedB;
    default: return std::nullopt;
    }
}

/// Constant-folds an opcode. An unknown operand gives an unknown result, except in `false && x` and `true || x`.
constexpr Value applyIfKnown(std::uint32_t opcode, Value a, Value b, std::uint32_t bits) {
    if (opcode == OpLogicalAnd && (a == 0U || b == 0U)) return 0;
    if (opcode == OpLogicalOr && (a == 1U || b == 1U)) return 1;
    return a && b ? apply(opcode, *a, *b, bits) : std::nullopt;
}

struct Decorations {
    std::optional<std::uint32_t> specId{};
    std::optional<std::uint32_t> builtIn{};
    std::optional<std::uint32_t> arrayStride{};
    std::optional<std::pair<std::uint32_t, std::uint32_t>> lastMember{}; // The Offset and index of the last member.
    bool isBlock = false;
};

/// A constant-folded integer or Boolean, if known, and the SpecId of one specialization constant that it depends on.
struct Number {
    Value value{};
    std::optional<std::uint32_t> specId{};
};

/// The definition, decorations, type layout and any constant value of one SPIR-V id. A value has its type's layout.
struct Fact {
    Instruction definition{};
    Decorations decorations{};
    std::uint32_t bits = 0;  // The width of a scalar or of a vector's component. A Boolean has 1.
    std::uint32_t lanes = 0; // The number of components: 1 for a scalar, and 0 for an array or a struct.
    bool isFloat = false;
    bool isSigned = false;
    bool hasSize = false;    // False if the type is, or contains, a type that the reader does not know.
    std::uint64_t bytes = 0; // The size in shared memory, from the decorations or else by the std430 rules.
    std::uint64_t alignment = 1;
    std::array<Number, 4> numbers{};

    [[nodiscard]] Number at(std::uint32_t lane) const { return lane < numbers.size() ? numbers[lane] : Number{}; }
    [[nodiscard]] bool canHaveValue() const { return !isFloat && bits >= 1 && bits <= 64 && lanes <= numbers.size(); }
};

constexpr std::uint64_t roundUp(std::uint64_t size, std::uint64_t step) { return (size + step - 1) / step * step; }

constexpr bool definesConstant(Instruction each) {
    return each.isWithin(OpConstantTrue, OpSpecConstantOp) ||
           each.is(OpUndef, OpConstantCompositeReplicateEXT, OpSpecConstantCompositeReplicateEXT);
}

constexpr bool definesType(Instruction each) {
    return each.isWithin(OpTypeBool, OpTypePointer) || each.is(OpTypeUntypedPointerKHR, OpTypeVectorIdEXT);
}

/// The id of element `index` of a composite constant; empty if `constant` is no composite.
constexpr std::optional<Id> elementOf(Instruction constant, std::size_t index) {
    if (constant.is(OpConstantComposite, OpSpecConstantComposite)) return Instruction{constant.words(3)}[index];
    if (constant.is(OpConstantCompositeReplicateEXT, OpSpecConstantCompositeReplicateEXT)) return constant[3];
    return std::nullopt;
}

/// A table, by SPIR-V id, of a module's type sizes and constant-folded integers, filled in one pass over the module.
/// Specialized values go in a second table, which looks up any id that it lacks in `defaults`.
class Facts {
public:
    explicit Facts(const Facts* defaults = nullptr) : defaults_(defaults) {}

    const Fact& operator[](Id id) const {
        static constexpr Fact unknown{};
        for (const Facts* layer = this; layer != nullptr; layer = layer->defaults_) {
            if (const auto found = layer->facts_.find(id); found != layer->facts_.end()) return found->second;
        }
        return unknown;
    }
    [[nodiscard]] Value valueOf(Id id) const { return (*this)[id].numbers[0].value; }
    Fact& edit(Id id) { return facts_[id]; }

    void defineType(Instruction type) {
        const Fact& element = (*this)[type[2]];
        Fact fact{.definition = type, .decorations = (*this)[type[1]].decorations, .alignment = element.alignment};
        const std::uint64_t stride = fact.decorations.arrayStride.value_or(roundUp(element.bytes, element.alignment));
        switch (type.opcode()) {
        case OpTypeBool: makeScalar(fact, 1, 4); break;
        case OpTypeInt: fact.isSigned = type[3] != 0, makeScalar(fact, type[2], type[2] / 8); break;
        case OpTypeFloat: fact.isFloat = true, makeScalar(fact, type[2], type[2] / 8); break;
        case OpTypeUntypedPointerKHR:
        case OpTypePointer: makeScalar(fact, 0, 8); break;
        case OpTypeVector: makeVector(fact, element, type[3]); break;
        case OpTypeVectorIdEXT: makeVector(fact, element, valueOf(type[3])); break;
        case OpTypeMatrix: makeRow(fact, element, stride, type[3]); break;
        case OpTypeArray: makeRow(fact, element, stride, valueOf(type[3])); break;
        case OpTypeStruct: layOutStruct(fact); break;
        default: break;
        }
        facts_[type[1]] = fact;
    }

    /// Records the value of a constant instruction. For a specialization constant, `given` replaces the default value.
    void defineConstant(Instruction constant, Value given = {}) {
        const Decorations decorations = (*this)[constant[2]].decorations;
        Fact fact = build(constant, [&](std::uint32_t lane) -> Number {
            if (constant.is(OpUndef)) return {};
            if (constant.is(OpSpecConstantOp)) return operate(constant[3], {constant.words(4)}, lane);
            if (const auto element = elementOf(constant, lane)) return (*this)[*element].at(0);
            const bool isTrue = constant.is(OpConstantTrue, OpSpecConstantTrue);
            const std::uint64_t value = given.value_or(isTrue ? 1 : constant[3] | std::uint64_t{constant[4]} << 32U);
            return {(*this)[constant[1]].bits == 1 && value != 0 ? 1 : value, decorations.specId};
        });
        fact.decorations = decorations;
        facts_[constant[2]] = fact;
    }

    /// Records the result of an instruction in a function, if it can be computed from known operands.
    void fold(Instruction each) {
        if (!(*this)[each[1]].canHaveValue()) return;
        const Fact fact = build(each, [&](std::uint32_t at) { return operate(each.opcode(), {each.words(3)}, at); });
        if (fact.numbers[0].value) facts_[each[2]] = fact;
    }

private:
    /// Multiplies sizes, saturating at 2^40: beyond any device's memory, but too small for a later sum to overflow.
    static std::uint64_t times(std::uint64_t a, std::uint64_t b) {
        constexpr std::uint64_t most = std::uint64_t{1} << 40U;
        return b != 0 && a > most / b ? most : a * b;
    }

    static void makeScalar(Fact& fact, std::uint32_t bits, std::uint32_t bytes) {
        fact.bits = bits;
        fact.lanes = 1;
        fact.bytes = fact.alignment = (std::max)(bytes, 1U);
        fact.hasSize = true;
    }

    static void makeRow(Fact& fact, const Fact& element, std::uint64_t stride, Value count) {
        fact.bytes = times(stride, count.value_or(0));
        fact.hasSize = element.hasSize && count;
    }

    static void makeVector(Fact& fact, const Fact& element, Value lanes) {
        makeRow(fact, element, element.bytes, lanes);
        fact.bits = element.bits;
        fact.lanes = static_cast<std::uint32_t>(lanes.value_or(0));
        fact.isFloat = element.isFloat;
        fact.alignment = times(element.alignment, fact.lanes == 1 || fact.lanes == 2 ? fact.lanes : 4);
    }

    void layOutStruct(Fact& fact) const {
        fact.hasSize = true;
        for (const Id id : fact.definition.words(2)) {
            const Fact& member = (*this)[id];
            fact.bytes = times(roundUp(fact.bytes, member.alignment) + member.bytes, 1);
            fact.alignment = (std::max)(fact.alignment, member.alignment);
            fact.hasSize = fact.hasSize && member.hasSize;
        }
        const auto last = fact.decorations.lastMember;
        fact.bytes = last ? last->first + (*this)[fact.definition[std::size_t{2} + last->second]].bytes
                          : roundUp(fact.bytes, fact.alignment);
    }

    /// Makes the table entry for an instruction's result. `numberAt(i)` gives the constant value of vector component i.
    [[nodiscard]] Fact build(Instruction instruction, auto numberAt) const {
        Fact fact = (*this)[instruction[1]];
        fact.definition = instruction;
        fact.numbers = {};
        for (std::uint32_t lane = 0; lane < fact.lanes && fact.canHaveValue(); ++lane) {
            Number& number = fact.numbers[lane] = numberAt(lane);
            if (number.value) *number.value &= UINT64_MAX >> (64 - fact.bits);
        }
        return fact;
    }

    [[nodiscard]] Number operate(std::uint32_t opcode, Instruction operands, std::uint32_t lane) const {
        const Fact& first = (*this)[operands[0]];
        if (opcode == OpCompositeExtract) return extract(operands, lane);
        if (opcode == OpCompositeInsert) return lane == operands[2] ? first.at(0) : (*this)[operands[1]].at(lane);
        if (opcode == OpVectorShuffle) {
            const std::uint32_t pick = operands[2 + lane];
            return pick < first.lanes ? first.at(pick) : (*this)[operands[1]].at(pick - first.lanes);
        }
        const Number a = first.at(first.lanes == 1 && opcode == OpSelect ? 0 : lane);
        if (opcode == OpSelect) {
            const Number picked = a.value ? (*this)[operands[*a.value != 0 ? 1 : 2]].at(lane) : Number{};
            return {picked.value, picked.specId ? picked.specId : a.specId};
        }
        if (opcode == OpBitcast && first.lanes != 1) return {};
        const bool isUnary =
            isOneOf(opcode, OpUConvert, OpSConvert, OpSNegate, OpLogicalNot, OpNot, OpCopyObject, OpBitcast);
        const Number b = isUnary ? a : (*this)[operands[1]].at(lane);
        return {applyIfKnown(opcode, a.value, b.value, first.bits), b.specId ? b.specId : a.specId};
    }

    /// Folds OpCompositeExtract: follows the indices through constant arrays and structs to a scalar or a component.
    [[nodiscard]] Number extract(Instruction operands, std::uint32_t lane) const {
        Id id = operands[0];
        Words indices = operands.words(1);
        for (; !indices.empty(); indices = indices.subspan(1)) {
            if ((*this)[id].definition.is(OpConstantNull)) return {0};
            const std::optional<Id> element = elementOf((*this)[id].definition, indices[0]);
            if (!element) break;
            id = *element;
        }
        if (indices.size() > 1) return {};
        return (*this)[id].at(indices.empty() ? lane : indices[0]);
    }

    std::map<Id, Fact> facts_;
    const Facts* defaults_;
};

} // namespace vksg::detail
