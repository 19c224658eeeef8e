#pragma once

#include <vulkan/vulkan_core.h>

namespace vksg {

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

} // namespace vksg
