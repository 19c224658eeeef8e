#pragma once

#include "source.hpp"

namespace vksg::detail::emulation {

/// One subgroup instruction of the shader, in the terms of core SPIR-V whichever extension it came from.
struct Operation {
    std::uint32_t opcode = 0;
    std::uint32_t scan = spv::GroupOperationReduce; ///< A clustered reduction is a reduction with a smaller `span`.
    std::uint32_t span = 0;                         ///< It works within aligned runs of this many lanes.
    Id value = 0;
    Id index = 0; ///< The second operand: a lane, a mask, a distance or a direction.

    [[nodiscard]] bool isArithmetic() const {
        return opcode >= spv::OpGroupNonUniformIAdd && opcode <= spv::OpGroupNonUniformLogicalXor;
    }
    /// Whether it only looks at the bits of a ballot, and so needs no other lane.
    [[nodiscard]] bool readsBallot() const {
        return opcode >= spv::OpGroupNonUniformInverseBallot && opcode <= spv::OpGroupNonUniformBallotFindMSB;
    }
};

/// Empty for any other instruction. `size` is the subgroup size that the shader sees.
inline std::optional<Operation> operationIn(const Source& source, Instruction each, std::uint32_t size) {
    // A cluster that is larger than the subgroup can only be in code that never runs.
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
