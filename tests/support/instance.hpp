#pragma once

#include <vulkan/vulkan_raii.hpp>

#include <cstdint>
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

/// An instance under these layers, whose messages go to complaints(). It throws if a layer or the driver is missing.
class Instance {
    vk::raii::Context context_;
    vk::raii::Instance handle_{nullptr};
    vk::raii::DebugUtilsMessengerEXT messenger_{nullptr};

public:
    explicit Instance(std::uint32_t version, const std::vector<const char*>& layers = {}) : apiVersion(version) {
        const VkDebugUtilsMessengerCreateInfoEXT listener{
            VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            nullptr,
            0,
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
            [](auto, auto, const VkDebugUtilsMessengerCallbackDataEXT* data, void*) -> VkBool32 {
                complaints().push_back({data->pMessageIdName == nullptr ? "" : data->pMessageIdName, data->pMessage});
                return VK_FALSE;
            },
            nullptr};
        const vk::ApplicationInfo application{"tests", 1, nullptr, 0, version};
        const char* const debugUtils = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        handle_ = context_.createInstance({{}, &application, layers, debugUtils, &listener});
        messenger_ = handle_.createDebugUtilsMessengerEXT(listener);
        devices = handle_.enumeratePhysicalDevices();
    }

    [[nodiscard]] VkInstance handle() const { return *handle_; }
    [[nodiscard]] PFN_vkGetInstanceProcAddr getProcAddr() const {
        return handle_.getDispatcher()->vkGetInstanceProcAddr;
    }

    std::uint32_t apiVersion;
    std::vector<vk::raii::PhysicalDevice> devices;
};

} // namespace support
