#pragma once

#include "enum_set.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace vksg {

/// Something that a device may support and that stays off until the device is created with it.
enum class Feature : std::uint8_t {
    eSubgroupSizeControl,
    eComputeFullSubgroups,
    eShaderSubgroupExtendedTypes,
    eSubgroupBroadcastDynamicId,
    eShaderSubgroupRotate,
    eShaderSubgroupRotateClustered,
    eShaderSubgroupUniformControlFlow,
    eShaderMaximalReconvergence,
    eShaderQuadControl,
    eShaderSubgroupPartitioned,
    eShaderSubgroupClock,
    eMaintenance4,
    eCooperativeMatrix,
    eCooperativeMatrixWorkgroupScope,
    eShaderObject,
    // Extensions that have no feature struct.
    eSubgroupPartitionedNV,
    eSubgroupBallotEXT,
    eSubgroupVoteEXT,
    eSpirv14,
    ePortabilitySubset,
};

using FeatureSet = EnumSet<Feature>;

namespace detail {

/// Where Vulkan offers a feature.
struct FeatureOrigin {
    Feature feature;
    std::string_view name;      // Its member in a feature struct, or the extension's name if there is none.
    std::string_view extension; // Empty if only core has it.
    std::uint32_t coreMinor;    // Core since Vulkan 1.coreMinor; 0 if never.
};

inline constexpr std::array<FeatureOrigin, 20> featureOrigins{{
    {Feature::eSubgroupSizeControl, "subgroupSizeControl", "VK_EXT_subgroup_size_control", 3},
    {Feature::eComputeFullSubgroups, "computeFullSubgroups", "VK_EXT_subgroup_size_control", 3},
    {Feature::eShaderSubgroupExtendedTypes, "shaderSubgroupExtendedTypes", "VK_KHR_shader_subgroup_extended_types", 2},
    {Feature::eSubgroupBroadcastDynamicId, "subgroupBroadcastDynamicId", "", 2},
    {Feature::eShaderSubgroupRotate, "shaderSubgroupRotate", "VK_KHR_shader_subgroup_rotate", 4},
    {Feature::eShaderSubgroupRotateClustered, "shaderSubgroupRotateClustered", "VK_KHR_shader_subgroup_rotate", 4},
    {Feature::eShaderSubgroupUniformControlFlow, "shaderSubgroupUniformControlFlow",
     "VK_KHR_shader_subgroup_uniform_control_flow", 0},
    {Feature::eShaderMaximalReconvergence, "shaderMaximalReconvergence", "VK_KHR_shader_maximal_reconvergence", 0},
    {Feature::eShaderQuadControl, "shaderQuadControl", "VK_KHR_shader_quad_control", 0},
    {Feature::eShaderSubgroupPartitioned, "shaderSubgroupPartitioned", "VK_EXT_shader_subgroup_partitioned", 0},
    {Feature::eShaderSubgroupClock, "shaderSubgroupClock", "VK_KHR_shader_clock", 0},
    {Feature::eMaintenance4, "maintenance4", "VK_KHR_maintenance4", 3},
    {Feature::eCooperativeMatrix, "cooperativeMatrix", "VK_KHR_cooperative_matrix", 0},
    {Feature::eCooperativeMatrixWorkgroupScope, "cooperativeMatrixWorkgroupScope", "VK_NV_cooperative_matrix2", 0},
    {Feature::eShaderObject, "shaderObject", "VK_EXT_shader_object", 0},
    {Feature::eSubgroupPartitionedNV, "VK_NV_shader_subgroup_partitioned", "VK_NV_shader_subgroup_partitioned", 0},
    {Feature::eSubgroupBallotEXT, "VK_EXT_shader_subgroup_ballot", "VK_EXT_shader_subgroup_ballot", 0},
    {Feature::eSubgroupVoteEXT, "VK_EXT_shader_subgroup_vote", "VK_EXT_shader_subgroup_vote", 0},
    {Feature::eSpirv14, "VK_KHR_spirv_1_4", "VK_KHR_spirv_1_4", 2},
    {Feature::ePortabilitySubset, "VK_KHR_portability_subset", "VK_KHR_portability_subset", 0},
}};

constexpr const FeatureOrigin& originOf(Feature feature) { return featureOrigins[static_cast<std::size_t>(feature)]; }
constexpr bool isBareExtension(Feature feature) { return feature >= Feature::eSubgroupPartitionedNV; }
constexpr bool isCore(Feature feature, std::uint32_t vulkanMinor) {
    return originOf(feature).coreMinor != 0 && vulkanMinor >= originOf(feature).coreMinor;
}

/// The extensions to enable for `feature`, with their dependencies; unused places are empty.
constexpr std::array<std::string_view, 3> extensionsFor(Feature feature, std::uint32_t vulkanMinor) {
    if (isCore(feature, vulkanMinor)) return {};
    if (feature != Feature::eShaderQuadControl) return {originOf(feature).extension};
    return {originOf(feature).extension, originOf(Feature::eShaderMaximalReconvergence).extension,
            vulkanMinor < 2 ? "VK_KHR_vulkan_memory_model" : ""};
}

/// These reach beyond subgroups, so DeviceFeatures leaves them to the application.
inline constexpr FeatureSet applicationFeatures{Feature::eCooperativeMatrix, Feature::eCooperativeMatrixWorkgroupScope,
                                                Feature::eShaderObject, Feature::eSpirv14};

} // namespace detail

/// Vulkan's name for the feature.
[[nodiscard]] constexpr std::string_view toString(Feature feature) { return detail::originOf(feature).name; }

} // namespace vksg
