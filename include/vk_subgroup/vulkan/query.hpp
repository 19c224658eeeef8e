#pragma once

#include "../core/capabilities.hpp"
#include "../detail/gpu/device_support.hpp"

namespace vksg {
namespace detail {

inline WorkgroupLimits limitsOf(std::uint32_t invocations, const std::uint32_t* size, std::uint32_t memory = 0) {
    return {invocations, {size[0], size[1], size[2]}, memory};
}

template <class Dispatch>
void queryLimits(VkPhysicalDevice device, const DeviceSupport& support, const Dispatch& dispatch, Capabilities& caps) {
    VkPhysicalDeviceProperties2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, nullptr, support.properties};
    VkPhysicalDeviceSubgroupProperties subgroup{};
    VkPhysicalDeviceSubgroupSizeControlProperties control{};
    VkPhysicalDeviceDriverProperties driver{};
    VkPhysicalDeviceMeshShaderPropertiesEXT mesh{};
    VkPhysicalDeviceMeshShaderPropertiesNV meshNV{};
    FeatureStruct matrix;
    FeatureStruct matrix2;
    FeatureStruct splitBarrier;
    support.link(head, subgroup, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    support.link(head, control, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
    support.link(head, driver, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    support.link(head, mesh, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT);
    support.link(head, meshNV, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_NV);
    support.link(head, matrix, cooperativeMatrixProperties);
    support.link(head, matrix2, cooperativeMatrix2Properties);
    support.link(head, splitBarrier, splitBarrierProperties);
    if (head.pNext != nullptr) dispatch.vkGetPhysicalDeviceProperties2(device, &head);

    const VkPhysicalDeviceLimits& limits = support.properties.limits;
    caps.driverID = static_cast<std::uint32_t>(driver.driverID);
    caps.subgroupSize = subgroup.subgroupSize;
    caps.supportedStages = subgroup.supportedStages;
    caps.supportedOperations = subgroup.supportedOperations;
    caps.quadOperationsInAllStages = subgroup.quadOperationsInAllStages != VK_FALSE;
    caps.minSubgroupSize = control.minSubgroupSize;
    caps.maxSubgroupSize = control.maxSubgroupSize;
    caps.maxComputeWorkgroupSubgroups = control.maxComputeWorkgroupSubgroups;
    caps.requiredSubgroupSizeStages = control.requiredSubgroupSizeStages;
    caps.compute = limitsOf(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize,
                            limits.maxComputeSharedMemorySize);
    caps.task = limitsOf(mesh.maxTaskWorkGroupInvocations, mesh.maxTaskWorkGroupSize, mesh.maxTaskSharedMemorySize);
    caps.mesh = limitsOf(mesh.maxMeshWorkGroupInvocations, mesh.maxMeshWorkGroupSize, mesh.maxMeshSharedMemorySize);
    caps.taskNV = limitsOf(meshNV.maxTaskWorkGroupInvocations, meshNV.maxTaskWorkGroupSize);
    caps.meshNV = limitsOf(meshNV.maxMeshWorkGroupInvocations, meshNV.maxMeshWorkGroupSize);
    caps.cooperativeMatrixSupportedStages = matrix.members[0];
    caps.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = matrix2.members[0];
    if (support.mayQuery(splitBarrierProperties)) caps.splitBarrierReservedSharedMemory = splitBarrier.members[0];
}

/// The shader stages that a device supports. `chain` is the queried pNext chain of feature structs.
inline VkShaderStageFlags shaderStagesOf(const DeviceSupport& support, const VkPhysicalDeviceFeatures& features,
                                         const void* chain) {
    constexpr VkShaderStageFlags rayStages = 0x3F00;
    VkShaderStageFlags stages = VK_SHADER_STAGE_ALL;
    const auto keepIf = [&](bool present, VkShaderStageFlags bits) { stages &= present ? ~0U : ~bits; };
    keepIf(features.geometryShader != VK_FALSE, VK_SHADER_STAGE_GEOMETRY_BIT);
    keepIf(features.tessellationShader != VK_FALSE,
           VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT);
    keepIf(isSet(chain, {meshFeatures, 0}) || isSet(chain, {meshFeaturesNV, 0}), VK_SHADER_STAGE_TASK_BIT_EXT);
    keepIf(isSet(chain, {meshFeatures, 1}) || isSet(chain, {meshFeaturesNV, 1}), VK_SHADER_STAGE_MESH_BIT_EXT);
    keepIf(isSet(chain, {rayTracingFeatures, 0}) || support.revision("VK_NV_ray_tracing") != 0, rayStages);
    return stages;
}

template <class Dispatch>
void queryFeatures(VkPhysicalDevice device, const DeviceSupport& support, const Dispatch& dispatch,
                   Capabilities& caps) {
    VkPhysicalDeviceFeatures2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, nullptr, {}};
    std::vector<FeatureStruct> structs(allFeatures.size() + 4);
    auto unused = structs.begin();
    for (const std::uint32_t sType : {vulkan12Features, meshFeatures, meshFeaturesNV, rayTracingFeatures})
        support.link(head, *unused++, sType);
    for (const FeatureInfo& info : featureInfos) support.link(head, *unused++, info.single.sType);
    if (head.pNext != nullptr) dispatch.vkGetPhysicalDeviceFeatures2(device, &head);
    else dispatch.vkGetPhysicalDeviceFeatures(device, &head.features);

    caps.shaderStages = shaderStagesOf(support, head.features, head.pNext);
    for (const Feature feature : allFeatures) {
        const FeatureInfo info = describe(feature);
        const bool isReported = isSet(head.pNext, info.single) || isSet(head.pNext, info.aggregate);
        caps.features.set(feature, support.supports(feature) && (info.isExtensionOnly() || isReported));
    }
    if (support.impliesSizeControl())
        caps.features = caps.features | FeatureSet{Feature::eSubgroupSizeControl, Feature::eComputeFullSubgroups};
    if (!has(caps.supportedOperations, partitionedBit)) caps.features.set(Feature::eSubgroupPartitionedNV, false);
}

} // namespace detail

/// The functions that query() calls, from volk's vkGetInstanceProcAddr or the loader's. Any other table with these
/// members serves as well, such as a dispatcher of Vulkan-Hpp.
struct InstanceFunctions {
    InstanceFunctions(VkInstance instance, PFN_vkGetInstanceProcAddr getInstanceProcAddr) {
        const auto load = [&]<class Function>(Function& function, const char* name) {
            function = reinterpret_cast<Function>(getInstanceProcAddr(instance, name));
        };
        load(vkEnumerateDeviceExtensionProperties, "vkEnumerateDeviceExtensionProperties");
        load(vkGetPhysicalDeviceFeatures, "vkGetPhysicalDeviceFeatures");
        load(vkGetPhysicalDeviceFeatures2, "vkGetPhysicalDeviceFeatures2");
        load(vkGetPhysicalDeviceProperties, "vkGetPhysicalDeviceProperties");
        load(vkGetPhysicalDeviceProperties2, "vkGetPhysicalDeviceProperties2");
        load(vkGetPhysicalDeviceQueueFamilyProperties, "vkGetPhysicalDeviceQueueFamilyProperties");
    }

    PFN_vkEnumerateDeviceExtensionProperties vkEnumerateDeviceExtensionProperties{};
    PFN_vkGetPhysicalDeviceFeatures vkGetPhysicalDeviceFeatures{};
    PFN_vkGetPhysicalDeviceFeatures2 vkGetPhysicalDeviceFeatures2{};
    PFN_vkGetPhysicalDeviceProperties vkGetPhysicalDeviceProperties{};
    PFN_vkGetPhysicalDeviceProperties2 vkGetPhysicalDeviceProperties2{};
    PFN_vkGetPhysicalDeviceQueueFamilyProperties vkGetPhysicalDeviceQueueFamilyProperties{};
};

/// Queries what a device supports. `instanceVersion` is the apiVersion that the instance was created with, where 0
/// means 1.0. `functions` is an InstanceFunctions, or any table with the same members.
template <class Functions>
[[nodiscard]] Capabilities query(VkPhysicalDevice device, std::uint32_t instanceVersion, const Functions& functions) {
    const detail::DeviceSupport support{device, instanceVersion, functions};
    Capabilities caps{.apiVersion = VK_MAKE_API_VERSION(0, 1, support.vulkanMinor, 0),
                      .vendorID = support.properties.vendorID,
                      .queueFlags = 0,
                      .subgroupRotateRevision = support.revision(describe(Feature::eShaderSubgroupRotate).extension)};
    for (const VkQueueFamilyProperties& family : detail::queueFamilies(device, functions))
        caps.queueFlags |= family.queueFlags;
    detail::queryLimits(device, support, functions, caps);
    detail::queryFeatures(device, support, functions, caps);
    return caps;
}

} // namespace vksg
