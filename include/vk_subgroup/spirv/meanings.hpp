#pragma once

#include "../core/feature.hpp"
#include "../core/flags.hpp"
#include "../core/shader.hpp"
#include "enumerants.hpp"
#include "instruction.hpp"

#include <cstdint>
#include <string_view>

/// What SPIR-V's models, modes, capabilities, extensions and opcodes mean in Vulkan's terms.
namespace vksg::detail {

/// 0 for a model that Vulkan does not have.
constexpr VkShaderStageFlags stageOfModel(std::uint32_t model) {
    switch (model) {
    case spv::ExecutionModelVertex: return VK_SHADER_STAGE_VERTEX_BIT;
    case spv::ExecutionModelTessellationControl: return VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    case spv::ExecutionModelTessellationEvaluation: return VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
    case spv::ExecutionModelGeometry: return VK_SHADER_STAGE_GEOMETRY_BIT;
    case spv::ExecutionModelFragment: return VK_SHADER_STAGE_FRAGMENT_BIT;
    case spv::ExecutionModelGLCompute: return VK_SHADER_STAGE_COMPUTE_BIT;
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
    case spv::ExecutionModeDerivativeGroupQuadsNV: return {Use::eDerivativeQuads};
    case spv::ExecutionModeDerivativeGroupLinearNV: return {Use::eDerivativeLinear};
    default: return {};
    }
}

constexpr VkSubgroupFeatureFlags operationsOfCapability(std::uint32_t capability) {
    if (capability == spv::CapabilityGroupNonUniformPartitionedNV) return partitionedBit;
    if (capability == spv::CapabilityGroupNonUniformRotateKHR) return rotateBit;
    // These eight are numbered in the order of Vulkan's bits.
    const bool isCore =
        capability >= spv::CapabilityGroupNonUniform && capability <= spv::CapabilityGroupNonUniformQuad;
    return isCore ? 1U << (capability - spv::CapabilityGroupNonUniform) : 0;
}

constexpr FeatureSet featuresOfCapability(std::uint32_t capability) {
    switch (capability) {
    case spv::CapabilitySubgroupBallotKHR: return {Feature::eSubgroupBallotEXT};
    case spv::CapabilitySubgroupVoteKHR: return {Feature::eSubgroupVoteEXT};
    case spv::CapabilityQuadControlKHR: return {Feature::eShaderQuadControl};
    case spv::CapabilityCooperativeMatrixKHR: return {Feature::eCooperativeMatrix};
    default: return {};
    }
}

constexpr FeatureSet featuresOfExtension(std::string_view extension) {
    if (extension == "SPV_KHR_shader_ballot") return {Feature::eSubgroupBallotEXT};
    if (extension == "SPV_KHR_subgroup_vote") return {Feature::eSubgroupVoteEXT};
    if (extension == "SPV_KHR_subgroup_rotate") return {Feature::eShaderSubgroupRotate};
    if (extension == "SPV_KHR_subgroup_uniform_control_flow") return {Feature::eShaderSubgroupUniformControlFlow};
    if (extension == "SPV_KHR_maximal_reconvergence") return {Feature::eShaderMaximalReconvergence};
    if (extension == "SPV_KHR_quad_control") return {Feature::eShaderQuadControl};
    if (extension == "SPV_KHR_cooperative_matrix") return {Feature::eCooperativeMatrix};
    if (extension == "SPV_NV_shader_subgroup_partitioned") return {Feature::eSubgroupPartitionedNV};
    if (extension == "SPV_EXT_shader_subgroup_partitioned") return {Feature::eShaderSubgroupPartitioned};
    return {};
}

/// The kind of group operation that an instruction is; 0 if it is none.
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

constexpr bool repacksInvocations(std::uint32_t opcode) {
    switch (opcode) {
    case spv::OpTraceRayKHR:
    case spv::OpExecuteCallableKHR:
    case spv::OpReportIntersectionKHR:
    case spv::OpTraceNV:
    case spv::OpTraceMotionNV:
    case spv::OpTraceRayMotionNV:
    case spv::OpExecuteCallableNV:
    case spv::OpHitObjectTraceRayNV:
    case spv::OpHitObjectTraceRayMotionNV:
    case spv::OpHitObjectExecuteShaderNV:
    case spv::OpReorderThreadWithHintNV:
    case spv::OpReorderThreadWithHitObjectNV:
    case spv::OpHitObjectTraceRayEXT:
    case spv::OpHitObjectTraceRayMotionEXT:
    case spv::OpHitObjectExecuteShaderEXT:
    case spv::OpHitObjectReorderExecuteShaderEXT:
    case spv::OpHitObjectTraceReorderExecuteEXT:
    case spv::OpHitObjectTraceMotionReorderExecuteEXT:
    case spv::OpReorderThreadWithHintEXT:
    case spv::OpReorderThreadWithHitObjectEXT: return true;
    default: return false;
    }
}

} // namespace vksg::detail
