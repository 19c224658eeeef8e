#pragma once

#include "enumerants.hpp"

#include <cstdint>
#include <optional>

/// Constant folding of SPIR-V's integer and logical operations.
namespace vksg::detail {

/// An integer, zero-extended to 64 bits. It is empty if the value is unknown, or if SPIR-V leaves it undefined.
using Value = std::optional<std::uint64_t>;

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

/// Computes one operation. `bits` is the width of `a`, from 1 to 64. The caller wraps the result to its own width.
constexpr Value apply(std::uint32_t opcode, std::uint64_t a, std::uint64_t b, std::uint32_t bits) {
    const std::int64_t signedA = signExtend(a, bits);
    const std::int64_t signedB = signExtend(b, bits);
    const auto onlyIf = [](bool defined, std::uint64_t result) { return defined ? Value{result} : std::nullopt; };
    switch (opcode) {
    case spv::OpCopyObject:
    case spv::OpBitcast:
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

constexpr bool isUnary(std::uint32_t opcode) {
    return opcode == spv::OpUConvert || opcode == spv::OpSConvert || opcode == spv::OpSNegate ||
           opcode == spv::OpLogicalNot || opcode == spv::OpNot || opcode == spv::OpCopyObject ||
           opcode == spv::OpBitcast;
}

/// Like apply(), but an operand may be unknown. The result is then unknown too, except for `false &&` and `true ||`.
constexpr Value applyIfKnown(std::uint32_t opcode, Value a, Value b, std::uint32_t bits) {
    if (opcode == spv::OpLogicalAnd && (a == 0U || b == 0U)) return 0;
    if (opcode == spv::OpLogicalOr && (a == 1U || b == 1U)) return 1;
    return a && b ? apply(opcode, *a, *b, bits) : std::nullopt;
}

} // namespace vksg::detail
