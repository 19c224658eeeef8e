#pragma once

#include "../reader/parser.hpp"

/// Decodes the instructions of a function body: which words are ids, and what a subgroup instruction does.
namespace vksg::detail::emulation {

/// The operand layout of the opcodes from `first` to `last`. Words [literalsBegin, literalsEnd) never name a value that
/// a function computes, and all other operands are ids. If `literalsBegin` is 0, all operands are ids.
struct Syntax {
    std::uint16_t first = 0;
    std::uint16_t last = 0;
    bool hasResult = true; ///< If true, word 1 is the result's type and word 2 is the result's id.
    std::uint16_t literalsBegin = 0;
    std::uint16_t literalsEnd = UINT16_MAX;
};

/// The operand layouts of all supported instructions, sorted by opcode. A test checks them against Khronos's grammar.
// clang-format off
inline constexpr auto syntaxes = std::to_array<Syntax>({
    {0, 0, false}, {1, 1}, {8, 8, false, 1}, {12, 12, true, 4, 5},                        // Nop, Undef, Line, ExtInst
    {54, 54, true, 3}, {55, 55}, {57, 57}, {59, 59, true, 3}, {60, 60},                   // Functions and variables
    {61, 61, true, 4}, {62, 63, false, 3}, {65, 67}, {68, 68, true, 4}, {70, 70},         // Memory
    {77, 78}, {79, 79, true, 5}, {80, 80}, {81, 81, true, 4}, {82, 82, true, 5}, {83, 84}, // Composites
    {86, 86}, {87, 88, true, 5, 6}, {89, 90, true, 6, 7}, {91, 92, true, 5, 6}, {93, 94, true, 6, 7}, // Images
    {95, 95, true, 5, 6}, {96, 97, true, 6, 7}, {98, 98, true, 5, 6}, {99, 99, false, 4, 5}, {100, 100}, {103, 107},
    {109, 117}, {120, 120}, {124, 124}, {126, 152}, {154, 157}, {164, 191}, {194, 205},   // Arithmetic
    {224, 225, false}, {227, 227}, {228, 228, false}, {229, 230}, {232, 242},             // Barriers and atomics
    {245, 245}, {246, 246, false, 3}, {247, 247, false, 2}, {248, 248, false, 1},         // Control flow
    {249, 249, false}, {250, 250, false, 4}, {251, 251, false}, {253, 255, false},
    {305, 306, true, 5, 6}, {307, 308, true, 6, 7}, {313, 313, true, 5, 6}, {314, 315, true, 6, 7}, // Sparse images
    {316, 316}, {317, 317, false}, {320, 320, true, 5, 6},
    {333, 341}, {342, 342, true, 4, 5}, {343, 348}, {349, 364, true, 4, 5}, {365, 366},   // Subgroups
    {400, 403}, {4421, 4422}, {4427, 4432}, {4450, 4452, true, 5}, {4453, 4455, true, 6}, {4463, 4463}, // Extensions
    {4473, 4476, false}, {4477, 4477}, {4479, 4479}, {5056, 5056}, {5110, 5111}, {5614, 5615}, {5630, 5630, false},
    {5631, 5631}, {6016, 6032}, {6035, 6035},
});
// clang-format on

/// Looks up an opcode's operand layout. Returns null for an opcode that the rewriter does not know.
constexpr const Syntax* syntaxOf(std::uint32_t opcode) {
    const Syntax* const end = syntaxes.data() + syntaxes.size();
    const Syntax* const found = std::ranges::lower_bound(syntaxes.data(), end, opcode, {}, &Syntax::last);
    return found != end && found->first <= opcode ? found : nullptr;
}

/// The instruction's result id, or 0 if it has no typed result or its opcode is unknown.
constexpr Id resultOf(Instruction instruction) {
    const Syntax* syntax = syntaxOf(instruction.opcode());
    return syntax != nullptr && syntax->hasResult ? instruction[2] : 0;
}

constexpr bool isAccessChain(Instruction each) {
    return each.isWithin(OpAccessChain, OpPtrAccessChain) || each.is(OpInBoundsPtrAccessChain);
}

/// A decoded subgroup instruction. An extension's instruction is described by its core SPIR-V equivalent, if any.
struct Operation {
    std::uint32_t opcode = 0;
    std::uint32_t span = 0; ///< The lanes that interact: the subgroup size, a cluster size, or 4 for a quad.
    Id value = 0;
    Id index = 0; ///< The id of the operand after `value`: a lane index, XOR mask, shuffle distance or swap direction.
    std::uint32_t scan = GroupOperationReduce; ///< The GroupOperation. ClusteredReduce is stored as Reduce.

    [[nodiscard]] bool isArithmetic() const {
        return opcode >= OpGroupNonUniformIAdd && opcode <= OpGroupNonUniformLogicalXor;
    }
    /// Whether the operation only examines the bits of a ballot value, and so needs no data from other lanes.
    [[nodiscard]] bool readsBallot() const {
        return opcode >= OpGroupNonUniformInverseBallot && opcode <= OpGroupNonUniformBallotFindMSB;
    }
};

/// Decodes `each` if it is a subgroup operation, or else returns nothing. `size` is the emulated subgroup size.
inline std::optional<Operation> operationIn(const Facts& facts, Instruction each, std::uint32_t size) {
    // Cluster sizes are clamped to the subgroup size, since a larger cluster is valid only in code that never runs.
    const auto lanes = [&](std::uint64_t count) {
        return std::bit_ceil(count < size ? static_cast<std::uint32_t>(count) : size);
    };
    const auto lanesIn = [&](Id count) { return lanes(facts.valueOf(count).value_or(size)); };
    const std::uint32_t opcode = each.opcode();
    switch (opcode) {
    case OpSubgroupBallotKHR: return {{OpGroupNonUniformBallot, size, each[3]}};
    case OpSubgroupFirstInvocationKHR: return {{OpGroupNonUniformBroadcastFirst, size, each[3]}};
    case OpSubgroupAllKHR: return {{OpGroupNonUniformAll, size, each[3]}};
    case OpSubgroupAnyKHR: return {{OpGroupNonUniformAny, size, each[3]}};
    case OpSubgroupAllEqualKHR: return {{OpGroupNonUniformAllEqual, size, each[3]}};
    case OpSubgroupReadInvocationKHR: return {{OpGroupNonUniformShuffle, size, each[3], each[4]}};
    case OpGroupNonUniformQuadAllKHR: return {{OpGroupNonUniformLogicalAnd, lanes(4), each[3]}};
    case OpGroupNonUniformQuadAnyKHR: return {{OpGroupNonUniformLogicalOr, lanes(4), each[3]}};
    case OpGroupNonUniformQuadBroadcast:
    case OpGroupNonUniformQuadSwap: return {{opcode, lanes(4), each[4], each[5]}};
    case OpGroupNonUniformRotateKHR: return {{opcode, lanesIn(each[6]), each[4], each[5]}};
    case OpGroupNonUniformShuffleXor: {
        const std::uint64_t mask = facts.valueOf(each[5]).value_or(size);
        return {{opcode, mask < size ? lanes(mask + 1) : size, each[4], each[5]}};
    }
    case OpGroupNonUniformBallotBitCount: return {{opcode, size, each[5], 0, each[4]}};
    default: break;
    }
    if (!each.isWithin(OpGroupNonUniformElect, OpGroupNonUniformLogicalXor)) return {};
    if (opcode < OpGroupNonUniformIAdd) return {{opcode, size, each[4], each[5]}};
    if (each[4] == GroupOperationClusteredReduce) return {{opcode, lanesIn(each[6]), each[5]}};
    return {{opcode, size, each[5], 0, each[4]}};
}

} // namespace vksg::detail::emulation
