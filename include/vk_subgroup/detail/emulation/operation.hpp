#pragma once

#include "source.hpp"

namespace vksg::detail::emulation {

/// A decoded subgroup instruction. An extension's instruction is described by its core SPIR-V equivalent, if any.
struct Operation {
    std::uint32_t opcode = 0;
    std::uint32_t scan = spv::GroupOperationReduce; ///< ClusteredReduce is stored as Reduce with a `span`.
    std::uint32_t span = 0;                         ///< The operation works within aligned groups of this many lanes.
    Id value = 0;
    Id index = 0; ///< The id of the operand after `value`: a lane index, XOR mask, shuffle distance or swap direction.

    [[nodiscard]] bool isArithmetic() const {
        return opcode >= spv::OpGroupNonUniformIAdd && opcode <= spv::OpGroupNonUniformLogicalXor;
    }
    /// Whether the operation only examines the bits of a ballot value, and so needs no data from other lanes.
    [[nodiscard]] bool readsBallot() const {
        return opcode >= spv::OpGroupNonUniformInverseBallot && opcode <= spv::OpGroupNonUniformBallotFindMSB;
    }
};

/// Decodes `each` if it is a subgroup operation, or else returns nothing. `size` is the emulated subgroup size.
inline std::optional<Operation> operationIn(const Source& source, Instruction each, std::uint32_t size) {
    // Cluster sizes are clamped to the subgroup size, since a larger cluster is valid only in code that never runs.
    const auto lanes = [&](std::uint64_t count) {
        return std::bit_ceil(count < size ? static_cast<std::uint32_t>(count) : size);
    };
    const auto cluster = [&] { return lanes(source.facts.valueOf(each[6]).value_or(size)); };
    const std::uint32_t opcode = each.opcode();
    constexpr std::uint32_t reduce = spv::GroupOperationReduce;
    switch (opcode) {
    case spv::OpSubgroupBallotKHR: return {{spv::OpGroupNonUniformBallot, reduce, size, each[3]}};
    case spv::OpSubgroupFirstInvocationKHR: return {{spv::OpGroupNonUniformBroadcastFirst, reduce, size, each[3]}};
    case spv::OpSubgroupAllKHR: return {{spv::OpGroupNonUniformAll, reduce, size, each[3]}};
    case spv::OpSubgroupAnyKHR: return {{spv::OpGroupNonUniformAny, reduce, size, each[3]}};
    case spv::OpSubgroupAllEqualKHR: return {{spv::OpGroupNonUniformAllEqual, reduce, size, each[3]}};
    case spv::OpSubgroupReadInvocationKHR: return {{spv::OpGroupNonUniformShuffle, reduce, size, each[3], each[4]}};
    case spv::OpGroupNonUniformQuadAllKHR: return {{spv::OpGroupNonUniformLogicalAnd, reduce, lanes(4), each[3]}};
    case spv::OpGroupNonUniformQuadAnyKHR: return {{spv::OpGroupNonUniformLogicalOr, reduce, lanes(4), each[3]}};
    case spv::OpGroupNonUniformQuadBroadcast:
    case spv::OpGroupNonUniformQuadSwap: return {{opcode, reduce, lanes(4), each[4], each[5]}};
    case spv::OpGroupNonUniformRotateKHR: return {{opcode, reduce, cluster(), each[4], each[5]}};
    case spv::OpGroupNonUniformShuffleXor: {
        const std::uint64_t mask = source.facts.valueOf(each[5]).value_or(size);
        return {{opcode, reduce, mask < size ? lanes(mask + 1) : size, each[4], each[5]}};
    }
    case spv::OpGroupNonUniformBallotBitCount: return {{opcode, each[4], size, each[5]}};
    default: break;
    }
    if (opcode < spv::OpGroupNonUniformElect || opcode > spv::OpGroupNonUniformLogicalXor) return {};
    if (opcode < spv::OpGroupNonUniformIAdd) return {{opcode, reduce, size, each[4], each[5]}};
    if (each[4] == spv::GroupOperationClusteredReduce) return {{opcode, reduce, cluster(), each[5]}};
    return {{opcode, each[4], size, each[5]}};
}

} // namespace vksg::detail::emulation
