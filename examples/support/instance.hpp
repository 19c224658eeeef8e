#pragma once

#include <vulkan/vulkan_raii.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace support {

inline constexpr const char* validationLayer = "VK_LAYER_KHRONOS_validation";

struct Complaint {
    std::string vuid;
    std::string text;
};

/// Every warning and error of the validation layer so far.
inline std::vector<Complaint>& complaints() {
    static std::vector<Complaint> all;
    return all;
}

/// With VKSG_VALIDATE in the environment, the examples need the validation layer and fail if it complains.
inline std::vector<const char*> defaultLayers() {
    if (std::getenv("VKSG_VALIDATE") == nullptr) return {};
    return {validationLayer};
}

class Instance {
public:
    explicit Instance(std::uint32_t version, const std::vector<const char*>& layers = defaultLayers())
        : apiVersion(version) {
        try {
            create(layers);
            devices = handle_.enumeratePhysicalDevices();
        } catch (const vk::LayerNotPresentError&) {
            throw std::runtime_error(
                "A Vulkan layer is missing. On Debian or Ubuntu, install vulkan-validationlayers.");
        } catch (const std::exception& error) {
            throw noDriver(error.what());
        }
        if (devices.empty()) throw noDriver("no device");
        // A real GPU before one that runs on the CPU.
        const auto gpu = std::ranges::find_if(devices, [](const vk::raii::PhysicalDevice& device) {
            return device.getProperties().deviceType != vk::PhysicalDeviceType::eCpu;
        });
        if (gpu != devices.end()) std::ranges::rotate(devices.begin(), gpu, gpu + 1);
    }

    std::uint32_t apiVersion;
    std::vector<vk::raii::PhysicalDevice> devices;

private:
    static std::runtime_error noDriver(const std::string& cause) {
        return std::runtime_error("No Vulkan driver was found (" + cause +
                                  ").\nInstall your GPU's driver. On Debian or Ubuntu, "
                                  "`apt install mesa-vulkan-drivers` also brings lavapipe, which needs no GPU.");
    }

    static VKAPI_ATTR VkBool32 VKAPI_CALL record(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                                 VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                                 const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
        complaints().push_back({data->pMessageIdName == nullptr ? "" : data->pMessageIdName, data->pMessage});
        return VK_FALSE;
    }

    void create(const std::vector<const char*>& layers) {
        VkDebugUtilsMessengerCreateInfoEXT listener = vk::DebugUtilsMessengerCreateInfoEXT{};
        listener.messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
        listener.messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT;
        listener.pfnUserCallback = record;

        const vk::ApplicationInfo application{"vk-subgroup", 1, nullptr, 0, apiVersion};
        vk::InstanceCreateInfo info{{}, &application, layers};
        const char* const debugUtils = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        if (!layers.empty()) info.setPEnabledExtensionNames(debugUtils).setPNext(&listener);
        handle_ = vk::raii::Instance{context_.emplace(), info};
        if (!layers.empty()) messenger_ = handle_.createDebugUtilsMessengerEXT(listener);
    }

    std::optional<vk::raii::Context> context_;
    vk::raii::Instance handle_{nullptr};
    vk::raii::DebugUtilsMessengerEXT messenger_{nullptr};
};

} // namespace support
