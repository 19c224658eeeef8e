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
                "deviceName": "Test GPU",
                "limits": {"maxComputeSharedMemorySize": 32768, "maxComputeWorkGroupInvocations": 1024,
                           "maxComputeWorkGroupSize": [1024, 1024, 64]}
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

/// The same device as vulkan.gpuinfo.org stores a report.
inline Json twoSizesReport() {
    return Json::parse(R"({
        "environment": {"name": "windows"},
        "extensions": [{"extensionName": "VK_EXT_subgroup_size_control", "specVersion": 2}],
        "features": {"geometryShader": 0, "tessellationShader": 1},
        "profiles": [{"profileName": "VP_KHR_roadmap_2022", "supported": false}],
        "properties": {
            "apiVersion": 4202638, "deviceName": "Test GPU", "driverVersionText": "2.0.1", "vendorID": 4098,
            "limits": {"maxComputeSharedMemorySize": 32768, "maxComputeWorkGroupInvocations": 1024,
                       "maxComputeWorkGroupSize": [1024, 1024, 64]},
            "subgroupProperties": {"subgroupSize": 64, "supportedStages": 48, "supportedOperations": 5,
                                   "quadOperationsInAllStages": false}
        },
        "extended": {
            "devicefeatures2": [
                {"extension": "VK_EXT_subgroup_size_control", "name": "subgroupSizeControl", "supported": true},
                {"extension": "VK_EXT_subgroup_size_control", "name": "computeFullSubgroups", "supported": true}
            ],
            "deviceproperties2": [
                {"extension": "VK_EXT_subgroup_size_control", "name": "minSubgroupSize", "value": "32"},
                {"extension": "VK_EXT_subgroup_size_control", "name": "maxSubgroupSize", "value": "64"},
                {"extension": "VK_EXT_subgroup_size_control", "name": "maxComputeWorkgroupSubgroups", "value": 16},
                {"extension": "VK_EXT_subgroup_size_control", "name": "requiredSubgroupSizeStages", "value": "32"}
            ]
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
