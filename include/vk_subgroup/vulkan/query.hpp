#pragma once

#include "../core/capabilities.hpp"
#include "../detail/gpu/feature_structs.hpp"

#include <vector>

namespace vksg {
namespace detail {

// The sTypes of property structs that old headers lack. Only the first member of each is read, by its offset.
inline constexpr std::uint32_t cooperativeMatrixProperties = 1000506002;
inline constexpr std::uint32_t cooperativeMatrix2Properties = 1000593002;
inline constexpr std::uint32_t splitBarrierProperties = 1000305001;

/// A device's version and extensions, which decide the structs that a query may chain. It uses only Vulkan 1.0 calls.
class DeviceSupport {
public:
    DeviceSupport(VkPhysicalDevice device, std::uint32_t instanceVersion, const auto& dispatch) {
        dispatch.vkGetPhysicalDeviceProperties(device, &properties);
        vulkanMinor = (std::min)(VK_API_VERSION_MINOR(instanceVersion), VK_API_VERSION_MINOR(properties.apiVersion));
        // If the instance is older than the caller says, the dispatcher lacks this Vulkan 1.1 function.
        if constexpr (requires { dispatch.vkGetPhysicalDeviceProperties2 == nullptr; }) {
            if (dispatch.vkGetPhysicalDeviceProperties2 == nullptr) vulkanMinor = 0;
        }

        std::uint32_t count = 0;
        if (dispatch.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr) < 0) return;
        extensions_.resize(count);
        // The result can be ignored: an entry that the driver does not fill has an empty name, and matches nothing.
        dispatch.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions_.data());
    }

    /// The revision of an extension, or 0 if the device does not list it.
    [[nodiscard]] std::uint32_t revision(std::string_view extension) const {
        for (const VkExtensionProperties& listed : extensions_) {
            if (extension == static_cast<const char*>(listed.extensionName)) return listed.specVersion;
        }
        return 0;
    }

    /// Whether the device has `feature` in core, or lists its extension and that extension's dependencies.
    [[nodiscard]] bool supports(Feature feature) const {
        constexpr FeatureSet onVulkan10{eSubgroupBallotEXT, eSubgroupVoteEXT, eSubgroupBallotAMD, ePortabilitySubset};
        if (isCore(feature, vulkanMinor)) return true;
        if (vulkanMinor == 0 && !onVulkan10.contains(feature)) return false;
        for (const std::string_view extension : extensionsFor(feature, vulkanMinor)) {
            if (!extension.empty() && revision(extension) == 0) return false;
        }
        return !describe(feature).extension.empty();
    }

    /// Whether the device has revision 1 of VK_EXT_subgroup_size_control, which implies both of its features.
    [[nodiscard]] bool impliesSizeControl() const {
        return vulkanMinor < 3 && supports(eSubgroupSizeControl) && revision("VK_EXT_subgroup_size_control") == 1;
    }

    /// Whether a query may chain the struct with this sType. Unknown structs are allowed, since drivers skip them.
    [[nodiscard]] bool mayQuery(std::uint32_t sType) const {
        if (vulkanMinor == 0) return false;
        switch (sType) {
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES:
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES:
        case vulkan12Features: return vulkanMinor >= 2;
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES: return vulkanMinor >= 3;
        case vulkan14Features + 1: return vulkanMinor >= 4; // VkPhysicalDeviceVulkan14Properties.
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES:
            return vulkanMinor >= 2 || revision("VK_KHR_driver_properties") != 0;
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES: return supports(eSubgroupSizeControl);
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES:
            return supports(eSubgroupSizeControl) && !impliesSizeControl();
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT:
        case meshFeatures: return revision("VK_EXT_mesh_shader") != 0;
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_NV:
        case meshFeaturesNV: return revision("VK_NV_mesh_shader") != 0;
        case rayTracingFeatures: return revision("VK_KHR_ray_tracing_pipeline") != 0;
        case cooperativeMatrixProperties: return supports(eCooperativeMatrix);
        case cooperativeMatrix2Properties: return supports(eCooperativeMatrixWorkgroupScope);
        case splitBarrierProperties: return revision("VK_EXT_shader_split_barrier") != 0;
        default: break;
        }
        const auto holds = [&](Feature feature) { return describe(feature).single.sType == sType; };
        return std::ranges::none_of(allFeatures, holds) ||
               std::ranges::any_of(allFeatures, [&](Feature feature) { return holds(feature) && supports(feature); });
    }

    /// Inserts the zeroed struct `added` into the pNext chain of `head`, if the device may be queried for that sType.
    void link(auto& head, auto& added, std::uint32_t sType) const {
        if (sType == 0 || !mayQuery(sType) || findInChain(head.pNext, sType) != nullptr) return;
        added.sType = static_cast<VkStructureType>(sType);
        added.pNext = head.pNext;
        head.pNext = &added;
    }

    VkPhysicalDeviceProperties properties{};
    std::uint32_t vulkanMinor = 0;

private:
    std::vector<VkExtensionProperties> extensions_;
};

std::vector<VkQueueFamilyProperties> queueFamilies(VkPhysicalDevice device, const auto& dispatch) {
    std::uint32_t count = 0;
    dispatch.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    dispatch.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    return families;
}

inline WorkgroupLimits limitsOf(std::uint32_t invocations, const std::uint32_t* size, std::uint32_t memory = 0) {
    return {invocations, {size[0], size[1], size[2]}, memory};
}

void queryLimits(VkPhysicalDevice device, const DeviceSupport& support, const auto& dispatch, Capabilities& caps) {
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

void queryFeatures(VkPhysicalDevice device, const DeviceSupport& support, const auto& dispatch, Capabilities& caps) {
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
        caps.features = caps.features | FeatureSet{eSubgroupSizeControl, eComputeFullSubgroups};
    if (!has(caps.supportedOperations, partitionedBit)) caps.features.set(eSubgroupPartitionedNV, false);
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
[[nodiscard]] Capabilities query(VkPhysicalDevice device, std::uint32_t instanceVersion, const auto& functions) {
    const detail::DeviceSupport support{device, instanceVersion, functions};
    Capabilities caps{.apiVersion = VK_MAKE_API_VERSION(0, 1, support.vulkanMinor, 0),
                      .vendorID = support.properties.vendorID,
                      .queueFlags = 0,
                      .subgroupRotateRevision = support.revision(describe(Feature::eShaderSubgroupRotate).extension)};
    for (const auto& family : detail::queueFamilies(device, functions)) caps.queueFlags |= family.queueFlags;
    detail::queryLimits(device, support, functions, caps);
    detail::queryFeatures(device, support, functions, caps);
    return caps;
}

} // namespace vksg
