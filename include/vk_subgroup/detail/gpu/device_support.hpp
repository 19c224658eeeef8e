#pragma once

#include "feature_structs.hpp"

#include <vector>

namespace vksg::detail {

// The sTypes of property structs that old headers lack. Only their first member is read, through a FeatureStruct.
inline constexpr std::uint32_t cooperativeMatrixProperties = 1000506002;
inline constexpr std::uint32_t cooperativeMatrix2Properties = 1000593002;
inline constexpr std::uint32_t splitBarrierProperties = 1000305001;

/// A device's version and extensions, which decide the structs that a query may chain. It uses only Vulkan 1.0 calls.
class DeviceSupport {
public:
    template <class Dispatch>
    DeviceSupport(VkPhysicalDevice device, std::uint32_t instanceVersion, const Dispatch& dispatch) {
        dispatch.vkGetPhysicalDeviceProperties(device, &properties);
        vulkanMinor = (std::min)(VK_API_VERSION_MINOR(instanceVersion), VK_API_VERSION_MINOR(properties.apiVersion));
        // If the instance is older than the caller says, the dispatcher lacks this Vulkan 1.1 function.
        if constexpr (requires { dispatch.vkGetPhysicalDeviceProperties2 == nullptr; }) {
            if (dispatch.vkGetPhysicalDeviceProperties2 == nullptr) vulkanMinor = 0;
        }

        std::uint32_t count = 0;
        if (dispatch.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr) < 0) return;
        extensions_.resize(count);
        // Entries that the driver does not fill keep their empty names.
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
        using enum Feature;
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
        return vulkanMinor < 3 && supports(Feature::eSubgroupSizeControl) &&
               revision("VK_EXT_subgroup_size_control") == 1;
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
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES:
            return supports(Feature::eSubgroupSizeControl);
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES:
            return supports(Feature::eSubgroupSizeControl) && !impliesSizeControl();
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT:
        case meshFeatures: return revision("VK_EXT_mesh_shader") != 0;
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_NV:
        case meshFeaturesNV: return revision("VK_NV_mesh_shader") != 0;
        case rayTracingFeatures: return revision("VK_KHR_ray_tracing_pipeline") != 0;
        case cooperativeMatrixProperties: return supports(Feature::eCooperativeMatrix);
        case cooperativeMatrix2Properties: return supports(Feature::eCooperativeMatrixWorkgroupScope);
        case splitBarrierProperties: return revision("VK_EXT_shader_split_barrier") != 0;
        default: break;
        }
        const auto holds = [&](Feature feature) { return describe(feature).single.sType == sType; };
        return std::ranges::none_of(allFeatures, holds) ||
               std::ranges::any_of(allFeatures, [&](Feature feature) { return holds(feature) && supports(feature); });
    }

    /// Inserts the zeroed struct `added` into the pNext chain of `head`, if the device may be queried for that sType.
    template <class Head, class Struct>
    void link(Head& head, Struct& added, std::uint32_t sType) const {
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

template <class Dispatch>
std::vector<VkQueueFamilyProperties> queueFamilies(VkPhysicalDevice device, const Dispatch& dispatch) {
    std::uint32_t count = 0;
    dispatch.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    dispatch.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    return families;
}

} // namespace vksg::detail
