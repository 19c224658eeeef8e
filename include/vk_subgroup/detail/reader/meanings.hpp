#pragma once

#include "../../core/shader.hpp"
#include "instruction.hpp"

/// What SPIR-V's models, modes, capabilities, extensions and opcodes mean in Vulkan's terms.
namespace vksg::detail {

/// The Vulkan stage of an execution model, or 0 for a model that Vulkan does not have.
constexpr VkShaderStageFlags stageOfModel(std::uint32_t model) {
    // The models from Vertex to GLCompute are numbered in the order of Vulkan's bits.
    if (model <= ExecutionModelGLCompute) return 1U << model;
    if (model == ExecutionModelRayGenerationKHR) return VK_SHADER_STAGE_RAYGEN_BIT_KHR;
    if (model == ExecutionModelIntersectionKHR) return VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
    if (model == ExecutionModelAnyHitKHR) return VK_SHADER_STAGE_ANY_HIT_BIT_KHR;
    if (model == ExecutionModelClosestHitKHR) return VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
    if (model == ExecutionModelMissKHR) return VK_SHADER_STAGE_MISS_BIT_KHR;
    if (model == ExecutionModelCallableKHR) return VK_SHADER_STAGE_CALLABLE_BIT_KHR;
    if (isOneOf(model, ExecutionModelTaskNV, ExecutionModelTaskEXT)) return VK_SHADER_STAGE_TASK_BIT_EXT;
    if (isOneOf(model, ExecutionModelMeshNV, ExecutionModelMeshEXT)) return VK_SHADER_STAGE_MESH_BIT_EXT;
    return 0;
}

constexpr EnumSet<Use> usesOfMode(std::uint32_t mode) {
    switch (mode) {
    case ExecutionModeSubgroupUniformControlFlowKHR: return {eUniformControlFlow};
    case ExecutionModeMaximallyReconvergesKHR: return {eMaximalReconvergence};
    case ExecutionModeTileShadingRateQCOM: return {eTileShading};
    case ExecutionModeDerivativeGroupQuadsNV: return {eDerivativeQuads};
    case ExecutionModeDerivativeGroupLinearNV: return {eDerivativeLinear};
    default: return {};
    }
}

constexpr VkSubgroupFeatureFlags operationsOfCapability(std::uint32_t capability) {
    if (capability == CapabilityGroupNonUniformPartitionedNV) return partitionedBit;
    if (capability == CapabilityGroupNonUniformRotateKHR) return rotateBit;
    // The eight core GroupNonUniform capabilities are numbered in the order of Vulkan's subgroup feature bits.
    const bool isCore = capability >= CapabilityGroupNonUniform && capability <= CapabilityGroupNonUniformQuad;
    return isCore ? 1U << (capability - CapabilityGroupNonUniform) : 0;
}

constexpr EnumSet<Use> usesOfBuiltIn(std::uint32_t builtIn) {
    if (builtIn == BuiltInSubgroupSize) return {eSubgroupSize};
    const bool isAboutSubgroups = (builtIn > BuiltInSubgroupSize && builtIn <= BuiltInSubgroupLocalInvocationId) ||
                                  (builtIn >= BuiltInSubgroupEqMask && builtIn <= BuiltInSubgroupLtMask) ||
                                  isOneOf(builtIn, BuiltInWarpIDARM, BuiltInWarpIDNV);
    return isAboutSubgroups ? EnumSet<Use>{eSubgroupBuiltIns} : EnumSet<Use>{};
}

/// One rule of the form "a module with this SPIR-V capability and extension needs this feature". 0 or "" matches any.
struct Requirement {
    Feature feature;
    std::uint32_t capability = 0;
    std::string_view extension{};
};

/// The Vulkan feature that each subgroup-related SPIR-V capability or extension needs, as the specification lists it.
inline constexpr auto requirements = [] {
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
    if (opcode < OpGroupNonUniformElect) return 0;
    if (opcode == OpGroupNonUniformElect) return VK_SUBGROUP_FEATURE_BASIC_BIT;
    if (opcode <= OpGroupNonUniformAllEqual) return VK_SUBGROUP_FEATURE_VOTE_BIT;
    if (opcode <= OpGroupNonUniformBallotFindMSB) return VK_SUBGROUP_FEATURE_BALLOT_BIT;
    if (opcode <= OpGroupNonUniformShuffleXor) return VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    if (opcode <= OpGroupNonUniformShuffleDown) return VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;
    if (opcode <= OpGroupNonUniformLogicalXor) {
        if (instruction[4] == GroupOperationClusteredReduce) return VK_SUBGROUP_FEATURE_CLUSTERED_BIT;
        if (instruction[4] >= GroupOperationPartitionedReduceNV) return partitionedBit;
        return VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    }
    if (instruction.is(OpGroupNonUniformQuadBroadcast, OpGroupNonUniformQuadSwap, OpGroupNonUniformQuadAllKHR,
                       OpGroupNonUniformQuadAnyKHR))
        return VK_SUBGROUP_FEATURE_QUAD_BIT;
    if (opcode == OpGroupNonUniformRotateKHR) return instruction.size() > 6 ? rotateClusteredBit : rotateBit;
    return opcode == OpGroupNonUniformPartitionNV ? partitionedBit : 0;
}

/// Whether an instruction may move an invocation to another subgroup; Vulkan calls these "repack instructions".
constexpr bool repacksInvocations(Instruction each) {
    return each.is(OpTraceRayKHR, OpTraceRayMotionNV, OpExecuteCallableKHR, OpReportIntersectionKHR,
                   OpReorderThreadWithHitObjectNV, OpReorderThreadWithHintNV) ||
           each.isWithin(OpHitObjectReorderExecuteShaderEXT, OpHitObjectTraceMotionReorderExecuteEXT) ||
           each.isWithin(OpReorderThreadWithHintEXT, OpHitObjectTraceRayMotionEXT);
}

constexpr bool isAtomic(Instruction each) {
    return each.isWithin(OpAtomicLoad, OpAtomicXor) || each.is(OpAtomicFMinEXT, OpAtomicFMaxEXT, OpAtomicFAddEXT);
}

/// The ids of the scopes of a barrier or an atomic.
constexpr Words scopesOf(Instruction each) {
    if (each.is(OpControlBarrier, OpControlBarrierArriveINTEL, OpControlBarrierWaitINTEL)) return each.words(1, 2);
    if (each.is(OpMemoryBarrier)) return each.words(1, 1);
    if (each.is(OpAtomicStore)) return each.words(2, 1);
    return isAtomic(each) ? each.words(4, 1) : Words{};
}

/// The operands of an instruction that may be pointers to variables.
constexpr Words pointersOf(Instruction each) {
    constexpr std::uint32_t modf = 35;
    constexpr std::uint32_t frexp = 51;
    if (each.is(OpStore, OpCopyMemory, OpAtomicStore)) return each.words(1, 2);
    if (each.isWithin(OpLoad, OpInBoundsPtrAccessChain) || each.is(OpCopyObject) || isAtomic(each))
        return each.words(3, 1);
    if (each.isWithin(OpUntypedAccessChainKHR, OpUntypedInBoundsPtrAccessChainKHR)) return each.words(4, 1);
    if (each.is(OpExtInst) && isOneOf(each[4], modf, frexp)) return each.words(6, 1);
    return each.is(OpFunctionCall, OpSelect, OpPhi) ? each.words(3) : Words{};
}

} // namespace vksg::detail
