#pragma once

#include "../support/small_vector.hpp"
#include "enumerants.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

/// Integer constant expressions, and their evaluation as a driver would specialize them.
namespace vksg::detail {

/// Zero-extended from its type's width. Empty where SPIR-V leaves the result undefined: never a guess.
using Value = std::optional<std::uint64_t>;

/// An index into a list of nodes. Operands come before their users, and node 0 is the unknown value.
using NodeIndex = std::uint32_t;

struct Node {
    std::uint32_t opcode = spv::OpUndef; // OpConstant, OpSpecConstant, or an operation of OpSpecConstantOp.
    std::uint32_t bits = 1;
    std::array<NodeIndex, 3> operands{};
    std::uint32_t specId = 0;
    std::uint64_t literal = 0;
};

using Indices = SmallVector<std::uint32_t, 8>;
using Nodes = SmallVector<Node, 8>;
using Values = SmallVector<Value, 8>;

constexpr std::uint32_t operandCount(std::uint32_t opcode) {
    switch (opcode) {
    case spv::OpUConvert:
    case spv::OpSConvert:
    case spv::OpSNegate:
    case spv::OpLogicalNot:
    case spv::OpNot: return 1;
    case spv::OpSelect: return 3;
    default: return 2;
    }
}

constexpr std::int64_t signExtend(std::uint64_t value, std::uint32_t bits) {
    return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

constexpr Value divideSigned(std::uint32_t opcode, std::int64_t a, std::int64_t b, std::uint32_t bits) {
    const bool overflows = b == -1 && a == signExtend(std::uint64_t{1} << (bits - 1), bits);
    if (b == 0 || overflows) return std::nullopt;
    if (opcode == spv::OpSDiv) return static_cast<std::uint64_t>(a / b);
    const std::int64_t remainder = a % b;
    const bool takesDivisorsSign = opcode == spv::OpSMod && remainder != 0 && (remainder < 0) != (b < 0);
    return static_cast<std::uint64_t>(takesDivisorsSign ? remainder + b : remainder);
}

/// `bits` is the width of `a`, from 1 to 64. The caller wraps the result to its own width.
constexpr Value apply(std::uint32_t opcode, std::uint64_t a, std::uint64_t b, std::uint32_t bits) {
    const std::int64_t signedA = signExtend(a, bits);
    const std::int64_t signedB = signExtend(b, bits);
    const auto onlyIf = [](bool defined, std::uint64_t result) { return defined ? Value{result} : std::nullopt; };
    switch (opcode) {
    case spv::OpUConvert: return a;
    case spv::OpSConvert: return static_cast<std::uint64_t>(signedA);
    case spv::OpSNegate: return ~a + 1;
    case spv::OpLogicalNot:
    case spv::OpNot: return ~a;
    case spv::OpIAdd: return a + b;
    case spv::OpISub: return a - b;
    case spv::OpIMul: return a * b;
    case spv::OpUDiv: return b == 0 ? Value{} : a / b;
    case spv::OpUMod: return b == 0 ? Value{} : a % b;
    case spv::OpSDiv:
    case spv::OpSRem:
    case spv::OpSMod: return divideSigned(opcode, signedA, signedB, bits);
    case spv::OpShiftLeftLogical: return onlyIf(b < bits, a << (b % 64));
    case spv::OpShiftRightLogical: return onlyIf(b < bits, a >> (b % 64));
    case spv::OpShiftRightArithmetic: return onlyIf(b < bits, static_cast<std::uint64_t>(signedA >> (b % 64)));
    case spv::OpLogicalOr:
    case spv::OpBitwiseOr: return a | b;
    case spv::OpLogicalAnd:
    case spv::OpBitwiseAnd: return a & b;
    case spv::OpBitwiseXor: return a ^ b;
    case spv::OpLogicalEqual:
    case spv::OpIEqual: return a == b;
    case spv::OpLogicalNotEqual:
    case spv::OpINotEqual: return a != b;
    case spv::OpUGreaterThan: return a > b;
    case spv::OpUGreaterThanEqual: return a >= b;
    case spv::OpULessThan: return a < b;
    case spv::OpULessThanEqual: return a <= b;
    case spv::OpSGreaterThan: return signedA > signedB;
    case spv::OpSGreaterThanEqual: return signedA >= signedB;
    case spv::OpSLessThan: return signedA < signedB;
    case spv::OpSLessThanEqual: return signedA <= signedB;
    default: return std::nullopt;
    }
}

/// Gives each node its place in `values`. `specialized(specId)` gives the caller's value, if there is one.
template <class Specialized>
void evaluate(const Nodes& nodes, Specialized specialized, Values& values) {
    for (std::size_t index = 1; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        const Value a = values[node.operands[0]];
        const Value b = operandCount(node.opcode) == 1 ? a : values[node.operands[1]];
        Value result;
        if (node.opcode == spv::OpConstant) {
            result = node.literal;
        } else if (node.opcode == spv::OpSpecConstant) {
            const std::uint64_t value = specialized(node.specId).value_or(node.literal);
            result = node.bits == 1 && value != 0 ? 1 : value;
        } else if (node.opcode == spv::OpSelect) {
            if (a) result = *a != 0 ? b : values[node.operands[2]];
        } else if (a && b) {
            result = apply(node.opcode, *a, *b, nodes[node.operands[0]].bits);
        }
        values[index] = result ? Value{*result & (UINT64_MAX >> (64 - node.bits))} : std::nullopt;
    }
}

} // namespace vksg::detail
