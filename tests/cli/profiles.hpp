#pragma once

#include "program.hpp"

#include <string>

/// Device files made for the tests.
namespace test {

inline constexpr const char* basics = "VkPhysicalDeviceProperties";
inline constexpr const char* subgroups = "VkPhysicalDeviceSubgroupProperties";
inline constexpr const char* sizeControl = "VkPhysicalDeviceSubgroupSizeControlProperties";
inline constexpr const char* controlFeatures = "VkPhysicalDeviceSubgroupSizeControlFeatures";

/// A block of capabilities: 64 lanes by default, and compute shaders can require 32 or 64.
inline Json twoSizes() {
    return Json::parse(R"({
        "extensions": {"VK_EXT_subgroup_size_control": 2},
        "features": {
            "VkPhysicalDeviceSubgroupSizeControlFeatures": {"subgroupSizeControl": true, "computeFullSubgroups": true},
            "VkPhysicalDeviceMaintenance4Features": {"maintenance4": true}
        },
        "properties": {
            "VkPhysicalDeviceProperties": {
                "vendorID": 4098,
                "limits": {"maxComputeWorkGroupInvocations": 1024, "maxComputeWorkGroupSize": [1024, 1024, 64]}
            },
            "VkPhysicalDeviceSubgroupProperties": {
                "subgroupSize": 64,
                "supportedStages": ["VK_SHADER_STAGE_FRAGMENT_BIT", "VK_SHADER_STAGE_COMPUTE_BIT"],
                "supportedOperations": ["VK_SUBGROUP_FEATURE_BASIC_BIT", "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"],
                "quadOperationsInAllStages": false
            },
            "VkPhysicalDeviceSubgroupSizeControlProperties": {
                "minSubgroupSize": 32, "maxSubgroupSize": 64, "maxComputeWorkgroupSubgroups": 16,
                "requiredSubgroupSizeStages": ["VK_SHADER_STAGE_COMPUTE_BIT"]
            }
        }
    })");
}

inline void addProfile(Json& file, const std::string& key, const Json& block, const std::string& version) {
    file["capabilities"][key] = block;
    file["profiles"][key] = {{"api-version", version}, {"label", key}, {"capabilities", Json::array({key})}};
}

/// A file with one profile, "gpu".
inline Json fileOf(const Json& block, const std::string& version = "1.3.250") {
    Json file;
    addProfile(file, "gpu", block, version);
    return file;
}

} // namespace test
