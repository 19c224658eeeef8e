#pragma once

#include "enum_set.hpp"

#include <array>
#include <string_view>

namespace vksg {

/// An optional feature or extension, which must be enabled when the device is created.
enum class Feature : std::uint8_t {
    // clang-format off
    // The library enables the following features in a device's create info, if they are supported.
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

using enum Feature;

/// Locates a VkBool32 in a Vulkan feature struct, by the struct's sType (0 for none) and its index after pNext. Both
/// are plain numbers, so that a program built with old headers can still query features that those headers lack.
struct MemberPlace {
    std::uint32_t sType = 0;
    std::uint32_t index = 0;
};

inline constexpr std::uint32_t vulkan12Features = 51, vulkan13Features = 53, vulkan14Features = 55;

/// The extension, core version and struct members that provide a feature. A test compares them with Vulkan's registry.
struct FeatureInfo {
    std::string_view extension;        ///< The extension's name; empty if the feature is only in core.
    std::string_view name = extension; ///< The feature's name, with " (NV)" where two features share one.
    std::uint32_t coreMinor = 0;       ///< The first Vulkan minor version with the feature in core, or 0.
    MemberPlace single{};              ///< The feature's VkBool32 in the extension's own struct, if any.
    MemberPlace aggregate{};           ///< The feature's VkBool32 in VkPhysicalDeviceVulkan1xFeatures, if any.

    /// Whether the feature is a bare extension, with no VkBool32 to query or to set.
    [[nodiscard]] constexpr bool isExtensionOnly() const { return single.sType == 0 && aggregate.sType == 0; }
};

inline constexpr std::array<FeatureInfo, 44> featureInfos{{
    {"VK_EXT_subgroup_size_control", "subgroupSizeControl", 3, {1000225002, 0}, {vulkan13Features, 7}},
    {"VK_EXT_subgroup_size_control", "computeFullSubgroups", 3, {1000225002, 1}, {vulkan13Features, 8}},
    {"VK_KHR_shader_subgroup_extended_types", "shaderSubgroupExtendedTypes", 2, {1000175000}, {vulkan12Features, 34}},
    {"", "subgroupBroadcastDynamicId", 2, {}, {vulkan12Features, 46}},
    {"VK_KHR_shader_subgroup_rotate", "shaderSubgroupRotate", 4, {1000416000, 0}, {vulkan14Features, 1}},
    {"VK_KHR_shader_subgroup_rotate", "shaderSubgroupRotateClustered", 4, {1000416000, 1}, {vulkan14Features, 2}},
    {"VK_KHR_shader_subgroup_uniform_control_flow", "shaderSubgroupUniformControlFlow", 0, {1000323000, 0}},
    {"VK_KHR_shader_maximal_reconvergence", "shaderMaximalReconvergence", 0, {1000434000, 0}},
    {"VK_KHR_shader_quad_control", "shaderQuadControl", 0, {1000235000, 0}},
    {"VK_EXT_shader_subgroup_partitioned", "shaderSubgroupPartitioned", 0, {1000662000, 0}},
    {"VK_KHR_shader_clock", "shaderSubgroupClock", 0, {1000181000, 0}},
    {"VK_NV_shader_sm_builtins", "shaderSMBuiltins", 0, {1000154000, 0}},
    {"VK_ARM_shader_core_builtins", "shaderCoreBuiltins", 0, {1000497000, 0}},
    {"VK_KHR_maintenance4", "maintenance4", 3, {1000413000, 0}, {vulkan13Features, 14}},
    {"VK_KHR_pipeline_executable_properties", "pipelineExecutableInfo", 0, {1000269000, 0}},
    {"VK_NV_shader_subgroup_partitioned"},
    {"VK_EXT_shader_subgroup_ballot"},
    {"VK_EXT_shader_subgroup_vote"},
    {"VK_AMD_shader_ballot"},
    {"VK_KHR_portability_subset"},
    {"VK_KHR_spirv_1_4", "VK_KHR_spirv_1_4", 2},
    {"VK_EXT_shader_object", "shaderObject", 0, {1000482000, 0}},
    {"VK_KHR_compute_shader_derivatives", "computeDerivativeGroupQuads", 0, {1000201000, 0}},
    {"VK_KHR_compute_shader_derivatives", "computeDerivativeGroupLinear", 0, {1000201000, 1}},
    {"VK_NV_compute_shader_derivatives", "computeDerivativeGroupQuads (NV)", 0, {1000201000, 0}},
    {"VK_NV_compute_shader_derivatives", "computeDerivativeGroupLinear (NV)", 0, {1000201000, 1}},
    {"VK_EXT_ray_tracing_invocation_reorder"},
    {"VK_NV_ray_tracing_invocation_reorder"},
    {"VK_KHR_cooperative_matrix", "cooperativeMatrix", 0, {1000506000, 0}},
    {"VK_NV_cooperative_matrix", "cooperativeMatrix (NV)", 0, {1000249000, 0}},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixWorkgroupScope", 0, {1000593000, 0}},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixReductions (NV)", 0, {1000593000, 2}},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixConversions (NV)", 0, {1000593000, 3}},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixPerElementOperations (NV)", 0, {1000593000, 4}},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixTensorAddressing", 0, {1000593000, 5}},
    {"VK_NV_cooperative_matrix2", "cooperativeMatrixBlockLoads", 0, {1000593000, 6}},
    {"VK_NV_cooperative_matrix_decode_vector", "cooperativeMatrixDecodeVector", 0, {1000689000, 0}},
    {"VK_EXT_cooperative_matrix_maintenance1", "cooperativeMatrixReductions", 0, {1000659000, 1}},
    {"VK_EXT_cooperative_matrix_maintenance1", "cooperativeMatrixConversions", 0, {1000659000, 2}},
    {"VK_EXT_cooperative_matrix_maintenance1", "cooperativeMatrixPerElementOperations", 0, {1000659000, 3}},
    {"VK_EXT_cooperative_matrix_maintenance1", "cooperativeMatrixGetCoordinate", 0, {1000659000, 4}},
    {"VK_QCOM_cooperative_matrix_conversion", "cooperativeMatrixConversion", 0, {1000172000, 0}},
    {"VK_KHR_shader_bfloat16", "shaderBFloat16CooperativeMatrix", 0, {1000141000, 2}},
    {"VK_EXT_shader_float8", "shaderFloat8CooperativeMatrix", 0, {1000567000, 1}},
}};
static_assert(featureInfos.size() == static_cast<std::size_t>(eShaderFloat8CooperativeMatrix) + 1);

constexpr FeatureSet featuresFrom(Feature first) {
    FeatureSet features;
    for (auto index = static_cast<std::size_t>(first); index < featureInfos.size(); ++index)
        features.set(static_cast<Feature>(index));
    return features;
}

inline constexpr FeatureSet applicationFeatures = featuresFrom(eSpirv14);

} // namespace detail

inline constexpr FeatureSet allFeatures = detail::featuresFrom(Feature{});

/// Looks up a feature's name, the extension that provides it, and the Vulkan minor version that has it in core.
[[nodiscard]] constexpr auto describe(Feature which) { return detail::featureInfos[static_cast<std::size_t>(which)]; }

[[nodiscard]] constexpr std::string_view toString(Feature feature) { return describe(feature).name; }

} // namespace vksg
