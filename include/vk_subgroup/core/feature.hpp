#pragma once

#include "enum_set.hpp"

#include <array>
#include <string_view>

namespace vksg {

/// An optional feature or extension, which must be enabled when the device is created.
enum class Feature : std::uint8_t {
    // clang-format off
    // DeviceSetup turns on the following features.
    eSubgroupSizeControl, eComputeFullSubgroups, eShaderSubgroupExtendedTypes, eSubgroupBroadcastDynamicId,
    eShaderSubgroupRotate, eShaderSubgroupRotateClustered, eShaderSubgroupUniformControlFlow,
    eShaderMaximalReconvergence, eShaderQuadControl, eShaderSubgroupPartitioned, eShaderSubgroupClock,
    eShaderSMBuiltins, eShaderCoreBuiltins, eMaintenance4, ePipelineExecutableInfo, eSubgroupPartitionedNV,
    eSubgroupBallotEXT, eSubgroupVoteEXT, eSubgroupBallotAMD, ePortabilitySubset,
    // The following features are about more than subgroups, so the application must turn them on.
    eSpirv14, eShaderObject, eComputeDerivativeGroupQuads, eComputeDerivativeGroupLinear,
    eComputeDerivativeGroupQuadsNV, eComputeDerivativeGroupLinearNV, eInvocationReorder, eInvocationReorderNV,
    eCooperativeMatrix, eCooperativeMatrixNV, eCooperativeMatrixWorkgroupScope, eCooperativeMatrixReductionsNV,
    eCooperativeMatrixConversionsNV, eCooperativeMatrixPerElementOperationsNV, eCooperativeMatrixTensorAddressing,
    eCooperativeMatrixBlockLoads, eCooperativeMatrixDecodeVector, eCooperativeMatrixReductions,
    eCooperativeMatrixConversions, eCooperativeMatrixPerElementOperations, eCooperativeMatrixGetCoordinate,
    eCooperativeMatrixConversionQCOM, eShaderBFloat16CooperativeMatrix, eShaderFloat8CooperativeMatrix,
    // clang-format on
};

using FeatureSet = EnumSet<Feature>;

namespace detail {

/// Where Vulkan offers a feature.
struct FeatureInfo {
    std::string_view extension;        ///< The extension's name; empty if the feature is only in core.
    std::string_view name = extension; ///< The feature's name, with " (NV)" where two features share one.
    std::uint32_t coreMinor = 0;       ///< The x of the first Vulkan 1.x with it in core; 0 if none.
};

inline constexpr std::array<FeatureInfo, 44> featureInfos{{
    {"VK_EXT_subgroup_size_control", "subgroupSizeControl", 3},
    {"VK_EXT_subgroup_size_control", "computeFullSubgroups", 3},
    {"VK_KHR_shader_subgroup_extended_types", "shaderSubgroupExtendedTypes", 2},
    {"", "subgroupBroadcastDynamicId", 2},
    {"VK_KHR_shader_subgroup_rotate", "shaderSubgroupRotate", 4},
    {"VK_KHR_shader_subgroup_rotate", "shaderSubgroupRotateClustered", 4},
    {"VK_KHR_shader_subgroup_uniform_control_flow", "shaderSubgroupUniformControlFlow"},
    {"VK_KHR_shader_maximal_reconvergence", "shaderMaximalReconvergence"},
    {"VK_KHR_shader_quad_control", "shaderQuadControl"},
    {"VK_EXT_shader_subgroup_partitioned", "shaderSubgroupPartitioned"},
    {"VK_KHR_shader_clock", "shaderSubgroupClock"},
    {"VK_NV_shader_sm_builtins", "shaderSMBuiltins"},
    {"VK_ARM_shader_core_builtins", "shaderCoreBuiltins"},
    {"VK_KHR_maintenance4", "maintenance4", 3},
    {"VK_KHR_pipeline_executable_properties", "pipelineExecutableInfo"},
    {"VK_NV_shader_subgroup_partitioned"},
    {"VK_EXT_shader_subgroup_ballot"},
    {"VK_EXT_shader_subgroup_vote"},
    {"VK_AMD_shader_ballot"},
    {"VK_KHR_portability_subset"},
    {"VK_KHR_spirv_1_4", "VK_KHR_spirv_1_4", 2},
    {"VK_EXT_shader_object", "shaderObject"},
    {"VK_KHR_compute_shader_derivatives", "computeDerivativeGroupQuads"},
    {"VK_KHR_compute_shader_derivatives", "computeDerivativeGroupLinear"},
    {"VK_NV_compute_shader_derivatives", "computeDerivativeGroupQuads (NV)"},
    {"VK_NV_compute_shader_derivatives", "computeDerivativeGroupLinear (NV)"},
    {"VK_EXT_ray_tracing_invocation_reorder"},
    {"VK_NV_ray_tracing_invocation_reorder"},
    {"VK_KHR_cooperative_matrix", "cooperativeMatrix"},
    {"VK_NV_cooperative_matrix", "cooperativeMatrix (NV)"},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixWorkgroupScope"},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixReductions (NV)"},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixConversions (NV)"},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixPerElementOperations (NV)"},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixTensorAddressing"},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixBlockLoads"},
    {"VK_NV_cooperative_matrix_decode_vector", "cooperativeMatrixDecodeVector"},
    {"VK_EXT_cooperative_matrix_maintenance1", "cooperativeMatrixReductions"},
    {"VK_EXT_cooperative_matrix_maintenance1", "cooperativeMatrixConversions"},
    {"VK_EXT_cooperative_matrix_maintenance1", "cooperativeMatrixPerElementOperations"},
    {"VK_EXT_cooperative_matrix_maintenance1", "cooperativeMatrixGetCoordinate"},
    {"VK_QCOM_cooperative_matrix_conversion", "cooperativeMatrixConversion"},
    {"VK_KHR_shader_bfloat16", "shaderBFloat16CooperativeMatrix"},
    {"VK_EXT_shader_float8", "shaderFloat8CooperativeMatrix"},
}};
static_assert(featureInfos.size() == static_cast<std::size_t>(Feature::eShaderFloat8CooperativeMatrix) + 1);

constexpr FeatureSet featuresFrom(Feature first) {
    FeatureSet features;
    for (auto index = static_cast<std::size_t>(first); index < featureInfos.size(); ++index)
        features.set(static_cast<Feature>(index));
    return features;
}

inline constexpr FeatureSet applicationFeatures = featuresFrom(Feature::eSpirv14);

} // namespace detail

inline constexpr FeatureSet allFeatures = detail::featuresFrom(Feature{});

/// The feature's `extension`, its `name`, and the `coreMinor` version of Vulkan that has it in core.
[[nodiscard]] constexpr detail::FeatureInfo describe(Feature feature) {
    return detail::featureInfos[static_cast<std::size_t>(feature)];
}

/// Vulkan's name for the feature.
[[nodiscard]] constexpr std::string_view toString(Feature feature) { return describe(feature).name; }

} // namespace vksg
