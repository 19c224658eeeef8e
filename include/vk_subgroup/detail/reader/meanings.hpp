#pragma once

#include "../../core/shader.hpp"
#include "instruction.hpp"

/// What SPIR-V's models, modes, capabilities, extensions and opcodes mean in Vulkan's terms.
namespace vksg::detail {

/// The Vulkan stage of an execution model, or 0 for a model that Vulkan does not have.
constexpr VkShaderStageFlags stageOfModel(std::uint32_t model) {
    // The models from Vertex to GLCompute are numbered in the order of Vulkan's bits.
    if (model <= spv::ExecutionModelGLCompute) return 1U << model;
    switch (model) {
    case spv::ExecutionModelTaskNV:
    case spv::ExecutionModelTaskEXT: return VK_SHADER_STAGE_TASK_BIT_EXT;
    case spv::ExecutionModelMeshNV:
    case spv::ExecutionModelMeshEXT: return VK_SHADER_STAGE_MESH_BIT_EXT;
    case spv::ExecutionModelRayGenerationKHR: return VK_SHADER_STAGE_RAYGEN_BIT_KHR;
    case spv::ExecutionModelIntersectionKHR: return VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
    case spv::ExecutionModelAnyHitKHR: return VK_SHADER_STAGE_ANY_HIT_BIT_KHR;
    case spv::ExecutionModelClosestHitKHR: return VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
    case spv::ExecutionModelMissKHR: return VK_SHADER_STAGE_MISS_BIT_KHR;
    case spv::ExecutionModelCallableKHR: return VK_SHADER_STAGE_CALLABLE_BIT_KHR;
    default: return 0;
    }
}

constexpr EnumSet<Use> usesOfMode(std::uint32_t mode) {
    switch (mode) {
    case spv::ExecutionModeSubgroupUniformControlFlowKHR: return {Use::eUniformControlFlow};
    case spv::ExecutionModeMaximallyReconvergesKHR: return {Use::eMaximalReconvergence};
    case spv::ExecutionModeTileShadingRateQCOM: return {Use::eTileShading};
    case spv::ExecutionModeDerivativeGroupQuadsNV: return {Use::eDerivativeQuads};
    case spv::ExecutionModeDerivativeGroupLinearNV: return {Use::eDerivativeLinear};
    default: return {};
    }
}

constexpr VkSubgroupFeatureFlags operationsOfCapability(std::uint32_t capability) {
    if (capability == spv::CapabilityGroupNonUniformPartitionedNV) return partitionedBit;
    if (capability == spv::CapabilityGroupNonUniformRotateKHR) return rotateBit;
    // The eight core GroupNonUniform capabilities are numbered in the order of Vulkan's subgroup feature bits.
    const bool isCore =
        capability >= spv::CapabilityGroupNonUniform && capability <= spv::CapabilityGroupNonUniformQuad;
    return isCore ? 1U << (capability - spv::CapabilityGroupNonUniform) : 0;
}

constexpr EnumSet<Use> usesOfBuiltIn(std::uint32_t builtIn) {
    if (builtIn == spv::BuiltInSubgroupSize) return {Use::eSubgroupSize};
    const bool isAboutSubgroups =
        (builtIn > spv::BuiltInSubgroupSize && builtIn <= spv::BuiltInSubgroupLocalInvocationId) ||
        (builtIn >= spv::BuiltInSubgroupEqMask && builtIn <= spv::BuiltInSubgroupLtMask) ||
        builtIn == spv::BuiltInWarpIDARM || builtIn == spv::BuiltInWarpIDNV;
    return isAboutSubgroups ? EnumSet<Use>{Use::eSubgroupBuiltIns} : EnumSet<Use>{};
}

/// A module that declares both `capability` and `extension` needs `feature`. A 0 or an empty name always matches.
struct Requirement {
    Feature feature;
    std::uint32_t capability = 0;
    std::string_view extension{};
};

/// The Vulkan feature that each subgroup-related SPIR-V capability or extension needs, as the specification lists it.
inline constexpr auto requirements = [] {
    using enum Feature;
    using enum spv::Capability;
    constexpr std::string_view derivatives = "SPV_KHR_compute_shader_derivatives";
    constexpr std::string_view derivativesNV = "SPV_NV_compute_shader_derivatives";
    constexpr std::string_view matrices = "SPV_EXT_cooperative_matrix_maintenance1";
    constexpr std::string_view matricesNV = "SPV_NV_cooperative_matrix2";
    return std::to_array<Requirement>({
        {eSubgroupBallotEXT, CapabilitySubgroupBallotKHR},
        {eSubgroupBallotEXT, 0, "SPV_KHR_shader_ballot"},
        {eSubgroupVoteEXT, CapabilitySubgroupVoteKHR},
        {eSubgroupVoteEXT, 0, "SPV_KHR_subgroup_vote"},
        {eSubgroupBallotAMD, CapabilityGroups}, // glslang may declare Groups without the extension.
        {eSubgroupBallotAMD, 0, "SPV_AMD_shader_ballot"},
        {eShaderSubgroupRotate, 0, "SPV_KHR_subgroup_rotate"},
        {eShaderSubgroupUniformControlFlow, 0, "SPV_KHR_subgroup_uniform_control_flow"},
        {eShaderMaximalReconvergence, 0, "SPV_KHR_maximal_reconvergence"},
        {eShaderQuadControl, CapabilityQuadControlKHR},
        {eShaderQuadControl, 0, "SPV_KHR_quad_control"},
        {eSubgroupPartitionedNV, 0, "SPV_NV_shader_subgroup_partitioned"},
        {eShaderSubgroupPartitioned, 0, "SPV_EXT_shader_subgroup_partitioned"},
        {eShaderSMBuiltins, CapabilityShaderSMBuiltinsNV},
        {eShaderCoreBuiltins, CapabilityCoreBuiltinsARM},
        {eComputeDerivativeGroupQuads, CapabilityComputeDerivativeGroupQuadsKHR, derivatives},
        {eComputeDerivativeGroupLinear, CapabilityComputeDerivativeGroupLinearKHR, derivatives},
        {eComputeDerivativeGroupQuadsNV, CapabilityComputeDerivativeGroupQuadsKHR, derivativesNV},
        {eComputeDerivativeGroupLinearNV, CapabilityComputeDerivativeGroupLinearKHR, derivativesNV},
        {eInvocationReorder, CapabilityShaderInvocationReorderEXT},
        {eInvocationReorderNV, CapabilityShaderInvocationReorderNV},
        {eCooperativeMatrix, CapabilityCooperativeMatrixKHR},
        {eCooperativeMatrix, 0, "SPV_KHR_cooperative_matrix"},
        {eCooperativeMatrixNV, CapabilityCooperativeMatrixNV},
        {eCooperativeMatrixReductionsNV, CapabilityCooperativeMatrixReductionsNV, matricesNV},
        {eCooperativeMatrixConversionsNV, CapabilityCooperativeMatrixConversionsNV},
        {eCooperativeMatrixPerElementOperationsNV, CapabilityCooperativeMatrixPerElementOperationsNV, matricesNV},
        {eCooperativeMatrixTensorAddressing, CapabilityCooperativeMatrixTensorAddressingNV},
        {eCooperativeMatrixTensorAddressing, CapabilityTensorAddressingNV},
        {eCooperativeMatrixBlockLoads, CapabilityCooperativeMatrixBlockLoadsNV},
        {eCooperativeMatrixDecodeVector, CapabilityCooperativeMatrixDecodeVectorNV},
        {eCooperativeMatrixReductions, CapabilityCooperativeMatrixReductionsNV, matrices},
        {eCooperativeMatrixConversions, CapabilityCooperativeMatrixConversionsEXT},
        {eCooperativeMatrixPerElementOperations, CapabilityCooperativeMatrixPerElementOperationsNV, matrices},
        {eCooperativeMatrixGetCoordinate, CapabilityCooperativeMatrixGetCoordinateEXT},
        {eCooperativeMatrixConversionQCOM, CapabilityCooperativeMatrixConversionQCOM},
        {eShaderBFloat16CooperativeMatrix, CapabilityBFloat16CooperativeMatrixKHR},
        {eShaderFloat8CooperativeMatrix, CapabilityFloat8CooperativeMatrixEXT},
    });
}();

/// The VkSubgroupFeatureFlagBits category of a subgroup instruction; 0 for any other instruction.
constexpr VkSubgroupFeatureFlags operationOf(Instruction instruction) {
    const std::uint32_t opcode = instruction.opcode();
    if (opcode < spv::OpGroupNonUniformElect) return 0;
    if (opcode == spv::OpGroupNonUniformElect) return VK_SUBGROUP_FEATURE_BASIC_BIT;
    if (opcode <= spv::OpGroupNonUniformAllEqual) return VK_SUBGROUP_FEATURE_VOTE_BIT;
    if (opcode <= spv::OpGroupNonUniformBallotFindMSB) return VK_SUBGROUP_FEATURE_BALLOT_BIT;
    if (opcode <= spv::OpGroupNonUniformShuffleXor) return VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    if (opcode <= spv::OpGroupNonUniformShuffleDown) return VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;
    if (opcode <= spv::OpGroupNonUniformLogicalXor) {
        if (instruction[4] == spv::GroupOperationClusteredReduce) return VK_SUBGROUP_FEATURE_CLUSTERED_BIT;
        if (instruction[4] >= spv::GroupOperationPartitionedReduceNV) return partitionedBit;
        return VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    }
    switch (opcode) {
    case spv::OpGroupNonUniformQuadBroadcast:
    case spv::OpGroupNonUniformQuadSwap:
    case spv::OpGroupNonUniformQuadAllKHR:
    case spv::OpGroupNonUniformQuadAnyKHR: return VK_SUBGROUP_FEATURE_QUAD_BIT;
    case spv::OpGroupNonUniformRotateKHR: return instruction.size() > 6 ? rotateClusteredBit : rotateBit;
    case spv::OpGroupNonUniformPartitionNV: return partitionedBit;
    default: return 0;
    }
}

constexpr bool hasClusterSize(Instruction instruction) {
    return has(operationOf(instruction), VK_SUBGROUP_FEATURE_CLUSTERED_BIT | rotateClusteredBit);
}

/// Whether an instruction may move an invocation to another subgroup; Vulkan calls these "repack instructions".
constexpr bool repacksInvocations(std::uint32_t opcode) {
    using enum spv::Op;
    return opcode == OpTraceRayKHR || opcode == OpTraceRayMotionNV || opcode == OpExecuteCallableKHR ||
           opcode == OpReportIntersectionKHR || opcode == OpReorderThreadWithHitObjectNV ||
           opcode == OpReorderThreadWithHintNV ||
           (opcode >= OpHitObjectReorderExecuteShaderEXT && opcode <= OpHitObjectTraceMotionReorderExecuteEXT) ||
           (opcode >= OpReorderThreadWithHintEXT && opcode <= OpHitObjectTraceRayMotionEXT);
}

constexpr bool isAtomic(std::uint32_t opcode) {
    return (opcode >= spv::OpAtomicLoad && opcode <= spv::OpAtomicXor) || opcode == spv::OpAtomicFMinEXT ||
           opcode == spv::OpAtomicFMaxEXT || opcode == spv::OpAtomicFAddEXT;
}

constexpr bool isSplitBarrier(std::uint32_t opcode) {
    return opcode == spv::OpControlBarrierArriveINTEL || opcode == spv::OpControlBarrierWaitINTEL;
}

/// The ids of the scopes of a barrier or an atomic.
constexpr Words scopesOf(Instruction instruction) {
    if (instruction.opcode() == spv::OpControlBarrier || isSplitBarrier(instruction.opcode()))
        return instruction.words(1, 2);
    if (instruction.opcode() == spv::OpMemoryBarrier) return instruction.words(1, 1);
    if (instruction.opcode() == spv::OpAtomicStore) return instruction.words(2, 1);
    return isAtomic(instruction.opcode()) ? instruction.words(4, 1) : Words{};
}

/// The operands of an instruction that may be pointers to variables.
constexpr Words pointersOf(Instruction instruction) {
    using enum spv::Op;
    constexpr std::uint32_t modf = 35;
    constexpr std::uint32_t frexp = 51;
    const std::uint32_t opcode = instruction.opcode();
    if (opcode == OpStore || opcode == OpCopyMemory || opcode == OpAtomicStore) return instruction.words(1, 2);
    if ((opcode >= OpLoad && opcode <= OpInBoundsPtrAccessChain) || opcode == OpCopyObject || isAtomic(opcode))
        return instruction.words(3, 1);
    if (opcode >= OpUntypedAccessChainKHR && opcode <= OpUntypedInBoundsPtrAccessChainKHR)
        return instruction.words(4, 1);
    if (opcode == OpExtInst && (instruction[4] == modf || instruction[4] == frexp)) return instruction.words(6, 1);
    return opcode == OpFunctionCall || opcode == OpSelect || opcode == OpPhi ? instruction.words(3) : Words{};
}

} // namespace vksg::detail
