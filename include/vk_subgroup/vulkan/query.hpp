#pragma once

#include "../core/capabilities.hpp"
#include "../support/small_vector.hpp"
#include "feature_structs.hpp"
#include "hpp.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace vksg {

/// The subgroup property structs, followed by the caller's.
template <Extends<vk::PhysicalDeviceProperties2>... Extras>
    requires EachOnce<vk::PhysicalDeviceSubgroupProperties, vk::PhysicalDeviceSubgroupSizeControlProperties, Extras...>
using PropertiesChain = vk::StructureChain<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties,
                                           vk::PhysicalDeviceSubgroupSizeControlProperties, Extras...>;

namespace detail {

/// What can be learnt with Vulkan 1.0, and so which structs may be asked for.
class DeviceOffer {
public:
    template <class Dispatch>
    DeviceOffer(VkPhysicalDevice device, std::uint32_t instanceVersion, const Dispatch& dispatch) {
        dispatch.vkGetPhysicalDeviceProperties(device, &properties_);
        const std::uint32_t instanceMinor = VK_API_VERSION_MINOR(instanceVersion);
        const std::uint32_t deviceMinor = VK_API_VERSION_MINOR(properties_.apiVersion);
        minor_ = instanceMinor < deviceMinor ? instanceMinor : deviceMinor;

        std::uint32_t count = 0;
        if (dispatch.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr) < 0) return;
        extensions_.growTo(count);
        // Entries that the driver does not fill keep their empty names.
        dispatch.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions_.begin());
    }

    [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }
    [[nodiscard]] std::uint32_t vulkanMinor() const { return minor_; }

    /// 0 if the extension is not listed.
    [[nodiscard]] std::uint32_t revision(std::string_view extension) const {
        for (const VkExtensionProperties& listed : extensions_) {
            if (extension == static_cast<const char*>(listed.extensionName)) return listed.specVersion;
        }
        return 0;
    }

    /// In core, or in a listed extension whose dependencies can be met.
    [[nodiscard]] bool offers(Feature feature) const {
        if (isCore(feature, minor_)) return true;
        const bool needsVulkan11 =
            !isBareExtension(feature) || feature == Feature::eSubgroupPartitionedNV || feature == Feature::eSpirv14;
        if (needsVulkan11 && minor_ < 1) return false;
        for (const std::string_view extension : extensionsFor(feature, minor_)) {
            if (!extension.empty() && revision(extension) == 0) return false;
        }
        return !originOf(feature).extension.empty();
    }

private:
    VkPhysicalDeviceProperties properties_{};
    std::uint32_t minor_ = 0;
    SmallVector<VkExtensionProperties, 1> extensions_;
};

/// Zeroes `link`, since drivers skip a struct that they do not know, and puts it behind `head`.
template <class Head, class Link>
void chainIf(bool available, Head& head, Link& link, std::uint32_t sType) {
    link = {};
    if (!available) return;
    link.sType = static_cast<VkStructureType>(sType);
    link.pNext = head.pNext;
    head.pNext = &link;
}

inline WorkgroupLimits limitsOf(std::uint32_t invocations, const std::uint32_t* size) {
    return {invocations, {size[0], size[1], size[2]}};
}

template <class Dispatch>
void queryLimits(VkPhysicalDevice device, const DeviceOffer& offer, const Dispatch& dispatch, Capabilities& caps) {
    VkPhysicalDeviceProperties2 head{};
    head.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
    VkPhysicalDeviceSubgroupProperties subgroup;
    VkPhysicalDeviceSubgroupSizeControlProperties control;
    VkPhysicalDeviceDriverProperties driver;
    VkPhysicalDeviceMeshShaderPropertiesEXT mesh;
    VkPhysicalDeviceMeshShaderPropertiesNV meshNV;
    FeatureStruct matrix;
    FeatureStruct matrix2;
    chainIf(true, head, subgroup, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    chainIf(offer.offers(Feature::eSubgroupSizeControl), head, control,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
    chainIf(offer.vulkanMinor() >= 2 || offer.revision("VK_KHR_driver_properties") != 0, head, driver,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    chainIf(offer.revision("VK_EXT_mesh_shader") != 0, head, mesh,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT);
    chainIf(offer.revision("VK_NV_mesh_shader") != 0, head, meshNV,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_NV);
    chainIf(offer.offers(Feature::eCooperativeMatrix), head, matrix, cooperativeMatrixProperties);
    chainIf(offer.offers(Feature::eCooperativeMatrixWorkgroupScope), head, matrix2, cooperativeMatrix2Properties);
    dispatch.vkGetPhysicalDeviceProperties2(device, &head);

    caps.driverID = static_cast<std::uint32_t>(driver.driverID);
    caps.subgroupSize = subgroup.subgroupSize;
    caps.supportedStages = subgroup.supportedStages;
    caps.supportedOperations = subgroup.supportedOperations;
    caps.quadOperationsInAllStages = subgroup.quadOperationsInAllStages != VK_FALSE;
    caps.minSubgroupSize = control.minSubgroupSize;
    caps.maxSubgroupSize = control.maxSubgroupSize;
    caps.maxComputeWorkgroupSubgroups = control.maxComputeWorkgroupSubgroups;
    caps.requiredSubgroupSizeStages = control.requiredSubgroupSizeStages;
    caps.task = limitsOf(mesh.maxTaskWorkGroupInvocations, mesh.maxTaskWorkGroupSize);
    caps.mesh = limitsOf(mesh.maxMeshWorkGroupInvocations, mesh.maxMeshWorkGroupSize);
    caps.taskNV = limitsOf(meshNV.maxTaskWorkGroupInvocations, meshNV.maxTaskWorkGroupSize);
    caps.meshNV = limitsOf(meshNV.maxMeshWorkGroupInvocations, meshNV.maxMeshWorkGroupSize);
    caps.cooperativeMatrixSupportedStages = matrix.members[0];
    caps.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = matrix2.members[0];
}

template <class Dispatch>
void queryFeatures(VkPhysicalDevice device, const DeviceOffer& offer, const Dispatch& dispatch, Capabilities& caps) {
    // Revision 1 of the extension has both features and no struct to say so.
    const bool firstRevision = offer.vulkanMinor() < 3 && offer.revision("VK_EXT_subgroup_size_control") == 1;
    const FeatureSet implied =
        firstRevision ? FeatureSet{Feature::eSubgroupSizeControl, Feature::eComputeFullSubgroups} : FeatureSet{};

    VkPhysicalDeviceFeatures2 head{};
    head.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    VkPhysicalDeviceVulkan12Features vulkan12;
    std::array<FeatureStruct, featurePlaces.size()> singles;
    chainIf(offer.vulkanMinor() >= 2, head, vulkan12, vulkan12Features);
    for (std::size_t index = 0; index < singles.size(); ++index) {
        const auto& [feature, single, aggregate] = featurePlaces[index];
        const bool wanted = single.sType != 0 && offer.offers(feature) && !implied.contains(feature);
        chainIf(wanted && findInChain(head.pNext, single.sType) == nullptr, head, singles[index], single.sType);
    }
    dispatch.vkGetPhysicalDeviceFeatures2(device, &head);

    for (const auto& [feature, single, aggregate] : featurePlaces) {
        caps.features.set(feature,
                          implied.contains(feature) || isSet(head.pNext, single) || isSet(head.pNext, aggregate));
    }
}

template <class Dispatch>
SmallVector<VkQueueFamilyProperties, 8> queueFamilies(VkPhysicalDevice device, const Dispatch& dispatch) {
    std::uint32_t count = 0;
    dispatch.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    SmallVector<VkQueueFamilyProperties, 8> families(count);
    dispatch.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.begin());
    return families;
}

} // namespace detail

/// What the device supports. `instanceVersion` is the apiVersion that the instance was created with, which Vulkan
/// cannot be asked for; 0 means 1.0.
template <class Dispatch = VULKAN_HPP_DEFAULT_DISPATCHER_TYPE>
[[nodiscard]] Capabilities query(vk::PhysicalDevice physicalDevice, std::uint32_t instanceVersion,
                                 const Dispatch& dispatch VULKAN_HPP_DEFAULT_DISPATCHER_ASSIGNMENT) {
    auto* const device = static_cast<VkPhysicalDevice>(physicalDevice);
    const detail::DeviceOffer offer{device, instanceVersion, dispatch};
    const VkPhysicalDeviceLimits& limits = offer.properties().limits;
    Capabilities caps{.apiVersion = VK_MAKE_API_VERSION(0, 1, offer.vulkanMinor(), 0),
                      .vendorID = offer.properties().vendorID,
                      .queueFlags = 0,
                      .compute =
                          detail::limitsOf(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize)};
    for (const VkQueueFamilyProperties& family : detail::queueFamilies(device, dispatch))
        caps.queueFlags |= family.queueFlags;
    if (offer.vulkanMinor() >= 1) {
        detail::queryLimits(device, offer, dispatch, caps);
        detail::queryFeatures(device, offer, dispatch, caps);
    }
    detail::addBareExtensions(caps, [&](Feature feature) { return offer.offers(feature); });
    return caps;
}

template <detail::RaiiOf<vk::PhysicalDevice> PhysicalDevice>
[[nodiscard]] Capabilities query(const PhysicalDevice& physicalDevice, std::uint32_t instanceVersion) {
    return query(*physicalDevice, instanceVersion, *physicalDevice.getDispatcher());
}

/// The subgroup property structs and the caller's `Extras`, filled in one query. A subgroup struct that the device
/// does not have is unlinked and zero; whether it has the extras is for the caller to know. Vulkan 1.0 fills only
/// the first struct.
template <Extends<vk::PhysicalDeviceProperties2>... Extras, class Dispatch = VULKAN_HPP_DEFAULT_DISPATCHER_TYPE>
[[nodiscard]] PropertiesChain<Extras...>
queryProperties(vk::PhysicalDevice physicalDevice, std::uint32_t instanceVersion,
                const Dispatch& dispatch VULKAN_HPP_DEFAULT_DISPATCHER_ASSIGNMENT) {
    auto* const device = static_cast<VkPhysicalDevice>(physicalDevice);
    const detail::DeviceOffer offer{device, instanceVersion, dispatch};
    PropertiesChain<Extras...> chain;
    VkPhysicalDeviceProperties2& head = chain.template get<vk::PhysicalDeviceProperties2>();
    if (!offer.offers(Feature::eSubgroupSizeControl))
        chain.template unlink<vk::PhysicalDeviceSubgroupSizeControlProperties>();
    if (offer.vulkanMinor() >= 1) {
        dispatch.vkGetPhysicalDeviceProperties2(device, &head);
    } else {
        chain.template unlink<vk::PhysicalDeviceSubgroupProperties>();
        head.properties = offer.properties();
    }
    return chain; // NOLINT(clang-analyzer-core.StackAddressEscape): a copy links its own structs.
}

template <Extends<vk::PhysicalDeviceProperties2>... Extras, detail::RaiiOf<vk::PhysicalDevice> PhysicalDevice>
[[nodiscard]] PropertiesChain<Extras...> queryProperties(const PhysicalDevice& physicalDevice,
                                                         std::uint32_t instanceVersion) {
    return queryProperties<Extras...>(*physicalDevice, instanceVersion, *physicalDevice.getDispatcher());
}

} // namespace vksg
