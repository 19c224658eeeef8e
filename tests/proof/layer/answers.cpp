#include "answers.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

namespace impostor {
namespace {

using enum vksg::Feature;

template <class Struct>
Struct& as(VkBaseOutStructure& link) {
    return reinterpret_cast<Struct&>(link);
}

struct Origin {
    std::uint32_t coreMinor; // 0 if it never became core.
    std::string_view extension{};
    std::uint32_t revision = 1;
};

std::optional<Origin> originOf(VkStructureType type) {
    switch (type) {
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2:
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2:
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES: return Origin{1};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES:
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES:
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES: return Origin{2};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES:
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES: return Origin{3};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES: return Origin{2, "VK_KHR_driver_properties"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES:
        return Origin{2, "VK_KHR_shader_subgroup_extended_types"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES:
        return Origin{3, "VK_EXT_subgroup_size_control"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES:
        return Origin{3, "VK_EXT_subgroup_size_control", 2};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES: return Origin{3, "VK_KHR_maintenance4"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR:
        return Origin{0, "VK_KHR_shader_subgroup_uniform_control_flow"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR: return Origin{0, "VK_KHR_shader_clock"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT:
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT: return Origin{0, "VK_EXT_mesh_shader"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_NV:
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_NV: return Origin{0, "VK_NV_mesh_shader"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR:
        return Origin{0, "VK_KHR_ray_tracing_pipeline"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_FEATURES_NV: return Origin{0, "VK_NV_shader_sm_builtins"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_BUILTINS_FEATURES_ARM:
        return Origin{0, "VK_ARM_shader_core_builtins"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR:
        return Origin{0, "VK_KHR_pipeline_executable_properties"};
#if VK_HEADER_VERSION >= 341
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES: return Origin{4};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_ROTATE_FEATURES:
        return Origin{4, "VK_KHR_shader_subgroup_rotate"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR:
        return Origin{0, "VK_KHR_shader_maximal_reconvergence"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_QUAD_CONTROL_FEATURES_KHR:
        return Origin{0, "VK_KHR_shader_quad_control"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_PARTITIONED_FEATURES_EXT:
        return Origin{0, "VK_EXT_shader_subgroup_partitioned"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT: return Origin{0, "VK_EXT_shader_object"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_PROPERTIES_KHR:
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR:
        return Origin{0, "VK_KHR_cooperative_matrix"};
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_2_PROPERTIES_NV:
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_2_FEATURES_NV:
        return Origin{0, "VK_NV_cooperative_matrix2"};
#endif
    default: return std::nullopt;
    }
}

void writeSizeControl(const vksg::Capabilities& facts, auto& properties) {
    properties.minSubgroupSize = facts.minSubgroupSize;
    properties.maxSubgroupSize = facts.maxSubgroupSize;
    properties.maxComputeWorkgroupSubgroups = facts.maxComputeWorkgroupSubgroups;
    properties.requiredSubgroupSizeStages = facts.requiredSubgroupSizeStages;
}

void writeMeshLimits(const vksg::WorkgroupLimits& task, const vksg::WorkgroupLimits& mesh, auto& properties) {
    properties.maxTaskWorkGroupInvocations = task.invocations;
    std::ranges::copy(task.size, properties.maxTaskWorkGroupSize);
    properties.maxMeshWorkGroupInvocations = mesh.invocations;
    std::ranges::copy(mesh.size, properties.maxMeshWorkGroupSize);
    properties.maxMeshOutputVertices = properties.maxMeshOutputPrimitives = 256;
}

/// The smallest values that Vulkan allows, of the limits that the validation layer holds any mesh pipeline to.
void writeMeshMinimums(VkPhysicalDeviceMeshShaderPropertiesEXT& properties) {
    std::ranges::fill(properties.maxMeshWorkGroupCount, 65535);
    properties.maxMeshWorkGroupTotalCount = 1U << 22U;
    properties.maxMeshOutputMemorySize = 32768;
    properties.maxMeshPayloadAndOutputMemorySize = 48128;
    properties.meshOutputPerVertexGranularity = properties.meshOutputPerPrimitiveGranularity = 32;
}

} // namespace

Presence presenceOf(VkStructureType type, const Persona& persona, std::uint32_t instanceVersion) {
    const std::optional<Origin> origin = originOf(type);
    if (!origin) return Presence::eUnrelated;
    const std::uint32_t minor =
        std::min(VK_API_VERSION_MINOR(instanceVersion), VK_API_VERSION_MINOR(persona.facts.apiVersion));
    const auto listed = persona.extensions.find(origin->extension);
    const bool isCore = origin->coreMinor != 0 && minor >= origin->coreMinor;
    const bool isListed = listed != persona.extensions.end() && listed->second >= origin->revision;
    return isCore || isListed ? Presence::ePresent : Presence::eAbsent;
}

void writeProperties(const vksg::Capabilities& facts, VkPhysicalDeviceProperties& properties) {
    properties.apiVersion = facts.apiVersion;
    properties.vendorID = facts.vendorID;
    properties.limits.maxComputeWorkGroupInvocations = facts.compute.invocations;
    properties.limits.maxComputeSharedMemorySize = facts.compute.sharedMemory;
    std::ranges::copy(facts.compute.size, properties.limits.maxComputeWorkGroupSize);
}

void writeProperties(const vksg::Capabilities& facts, VkBaseOutStructure& link) {
    switch (link.sType) {
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2:
        writeProperties(facts, as<VkPhysicalDeviceProperties2>(link).properties);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES: {
        auto& subgroup = as<VkPhysicalDeviceSubgroupProperties>(link);
        subgroup.subgroupSize = facts.subgroupSize;
        subgroup.supportedStages = facts.supportedStages;
        subgroup.supportedOperations = facts.supportedOperations;
        subgroup.quadOperationsInAllStages = facts.quadOperationsInAllStages ? VK_TRUE : VK_FALSE;
        break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES: {
        auto& vulkan11 = as<VkPhysicalDeviceVulkan11Properties>(link);
        vulkan11.subgroupSize = facts.subgroupSize;
        vulkan11.subgroupSupportedStages = facts.supportedStages;
        vulkan11.subgroupSupportedOperations = facts.supportedOperations;
        vulkan11.subgroupQuadOperationsInAllStages = facts.quadOperationsInAllStages ? VK_TRUE : VK_FALSE;
        break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES:
        as<VkPhysicalDeviceDriverProperties>(link).driverID = static_cast<VkDriverId>(facts.driverID);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES:
        as<VkPhysicalDeviceVulkan12Properties>(link).driverID = static_cast<VkDriverId>(facts.driverID);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES:
        writeSizeControl(facts, as<VkPhysicalDeviceSubgroupSizeControlProperties>(link));
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES:
        writeSizeControl(facts, as<VkPhysicalDeviceVulkan13Properties>(link));
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT:
        writeMeshLimits(facts.task, facts.mesh, as<VkPhysicalDeviceMeshShaderPropertiesEXT>(link));
        as<VkPhysicalDeviceMeshShaderPropertiesEXT>(link).maxTaskSharedMemorySize = facts.task.sharedMemory;
        as<VkPhysicalDeviceMeshShaderPropertiesEXT>(link).maxMeshSharedMemorySize = facts.mesh.sharedMemory;
        writeMeshMinimums(as<VkPhysicalDeviceMeshShaderPropertiesEXT>(link));
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_NV:
        writeMeshLimits(facts.taskNV, facts.meshNV, as<VkPhysicalDeviceMeshShaderPropertiesNV>(link));
        break;
#if VK_HEADER_VERSION >= 341
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_PROPERTIES_KHR:
        as<VkPhysicalDeviceCooperativeMatrixPropertiesKHR>(link).cooperativeMatrixSupportedStages =
            facts.cooperativeMatrixSupportedStages;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_2_PROPERTIES_NV:
        as<VkPhysicalDeviceCooperativeMatrix2PropertiesNV>(link).cooperativeMatrixWorkgroupScopeMaxWorkgroupSize =
            facts.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize;
        break;
#endif
    default: break;
    }
}

void writeFeatures(const vksg::Capabilities& facts, VkPhysicalDeviceFeatures& features) {
    features.geometryShader = (facts.shaderStages & VK_SHADER_STAGE_GEOMETRY_BIT) != 0 ? VK_TRUE : VK_FALSE;
    features.tessellationShader =
        (facts.shaderStages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) != 0 ? VK_TRUE : VK_FALSE;
}

void writeFeatures(const vksg::Capabilities& facts, VkBaseOutStructure& link) {
    forEachFeature(link, [&](vksg::Feature feature, VkBool32& member) {
        member = facts.features.contains(feature) ? VK_TRUE : VK_FALSE;
    });
    const auto offerMeshes = [](auto& features) { features.taskShader = features.meshShader = VK_TRUE; };
    if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)
        writeFeatures(facts, as<VkPhysicalDeviceFeatures2>(link).features);
    if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT)
        offerMeshes(as<VkPhysicalDeviceMeshShaderFeaturesEXT>(link));
    if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_NV)
        offerMeshes(as<VkPhysicalDeviceMeshShaderFeaturesNV>(link));
    if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR)
        as<VkPhysicalDeviceRayTracingPipelineFeaturesKHR>(link).rayTracingPipeline = VK_TRUE;
}

void forEachFeature(VkBaseOutStructure& link, const std::function<void(vksg::Feature, VkBool32&)>& visit) {
    const auto visitSizeControl = [&](auto& features) {
        visit(eSubgroupSizeControl, features.subgroupSizeControl);
        visit(eComputeFullSubgroups, features.computeFullSubgroups);
    };
    [[maybe_unused]] const auto visitRotate = [&](auto& features) {
        visit(eShaderSubgroupRotate, features.shaderSubgroupRotate);
        visit(eShaderSubgroupRotateClustered, features.shaderSubgroupRotateClustered);
    };
    switch (link.sType) {
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES:
        visit(eShaderSubgroupExtendedTypes, as<VkPhysicalDeviceVulkan12Features>(link).shaderSubgroupExtendedTypes);
        visit(eSubgroupBroadcastDynamicId, as<VkPhysicalDeviceVulkan12Features>(link).subgroupBroadcastDynamicId);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES:
        visitSizeControl(as<VkPhysicalDeviceVulkan13Features>(link));
        visit(eMaintenance4, as<VkPhysicalDeviceVulkan13Features>(link).maintenance4);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES:
        visitSizeControl(as<VkPhysicalDeviceSubgroupSizeControlFeatures>(link));
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES:
        visit(eShaderSubgroupExtendedTypes,
              as<VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures>(link).shaderSubgroupExtendedTypes);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES:
        visit(eMaintenance4, as<VkPhysicalDeviceMaintenance4Features>(link).maintenance4);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR:
        visit(eShaderSubgroupUniformControlFlow,
              as<VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR>(link).shaderSubgroupUniformControlFlow);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR:
        visit(eShaderSubgroupClock, as<VkPhysicalDeviceShaderClockFeaturesKHR>(link).shaderSubgroupClock);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_FEATURES_NV:
        visit(eShaderSMBuiltins, as<VkPhysicalDeviceShaderSMBuiltinsFeaturesNV>(link).shaderSMBuiltins);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_BUILTINS_FEATURES_ARM:
        visit(eShaderCoreBuiltins, as<VkPhysicalDeviceShaderCoreBuiltinsFeaturesARM>(link).shaderCoreBuiltins);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR:
        visit(ePipelineExecutableInfo,
              as<VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR>(link).pipelineExecutableInfo);
        break;
#if VK_HEADER_VERSION >= 341
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES:
        visitRotate(as<VkPhysicalDeviceVulkan14Features>(link));
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_ROTATE_FEATURES:
        visitRotate(as<VkPhysicalDeviceShaderSubgroupRotateFeatures>(link));
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR:
        visit(eShaderMaximalReconvergence,
              as<VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR>(link).shaderMaximalReconvergence);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_QUAD_CONTROL_FEATURES_KHR:
        visit(eShaderQuadControl, as<VkPhysicalDeviceShaderQuadControlFeaturesKHR>(link).shaderQuadControl);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_PARTITIONED_FEATURES_EXT:
        visit(eShaderSubgroupPartitioned,
              as<VkPhysicalDeviceShaderSubgroupPartitionedFeaturesEXT>(link).shaderSubgroupPartitioned);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT:
        visit(eShaderObject, as<VkPhysicalDeviceShaderObjectFeaturesEXT>(link).shaderObject);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR:
        visit(eCooperativeMatrix, as<VkPhysicalDeviceCooperativeMatrixFeaturesKHR>(link).cooperativeMatrix);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_2_FEATURES_NV: {
        auto& matrices = as<VkPhysicalDeviceCooperativeMatrix2FeaturesNV>(link);
        visit(eCooperativeMatrixWorkgroupScope, matrices.cooperativeMatrixWorkgroupScope);
        visit(eCooperativeMatrixReductionsNV, matrices.cooperativeMatrixReductions);
        visit(eCooperativeMatrixConversionsNV, matrices.cooperativeMatrixConversions);
        visit(eCooperativeMatrixPerElementOperationsNV, matrices.cooperativeMatrixPerElementOperations);
        visit(eCooperativeMatrixTensorAddressing, matrices.cooperativeMatrixTensorAddressing);
        visit(eCooperativeMatrixBlockLoads, matrices.cooperativeMatrixBlockLoads);
        break;
    }
#endif
    default: break;
    }
}

} // namespace impostor
