#pragma once

#include "capabilities.hpp"
#include "error.hpp"
#include "flags.hpp"
#include "shader.hpp"
#include "workgroup_rules.hpp"

#include <cstdint>
#include <string_view>

/// The rules on a shader's code: those that no size or flag can satisfy.
namespace vksg::detail {

inline constexpr std::string_view capabilityVuid = "VUID-VkShaderModuleCreateInfo-pCode-08740";

/// Why `feature` cannot be used: the device lacks it, or was created without it.
constexpr Obstacle missingFeature(const Capabilities& device, Feature feature, std::string_view vuid) {
    if (!device.features.contains(feature)) {
        return {.code = ErrorCode::eNotSupported,
                .vuid = vuid,
                .limit = toString(feature),
                .problem = "This needs {limit}, which the device does not support in Vulkan 1.{allowed}",
                .remedy = "Use a variant of the shader that does without it",
                .allowed = vulkanMinor(device)};
    }
    const char* remedy = "Call vksg::DeviceFeatures::addTo() on the VkDeviceCreateInfo, or enable it yourself";
    if (applicationFeatures.contains(feature)) remedy = "Create the device with it, from the extension {name}";
    if (feature == Feature::eSubgroupBroadcastDynamicId)
        remedy = "Create the device with it in VkPhysicalDeviceVulkan12Features";
    return {.code = ErrorCode::eNotEnabled,
            .vuid = vuid,
            .limit = toString(feature),
            .problem = "This needs {limit}, which the device supports but was created without",
            .remedy = remedy,
            .name = originOf(feature).extension};
}

constexpr bool spirvVersionHolds(const EnabledCapabilities& caps, const Shader& shader, auto& why) {
    constexpr std::string_view vuid = "VUID-VkShaderModuleCreateInfo-pCode-08737";
    const std::uint32_t vulkan = vulkanMinor(caps.supported);
    std::uint32_t highest = 6;
    if (vulkan == 0) highest = 0;
    if (vulkan == 1) highest = caps.usable().contains(Feature::eSpirv14) ? 4 : 3;
    if (vulkan == 2) highest = 5;
    if (shader.spirvVersion <= spirvVersion(1, highest)) return true;
    if (vulkan == 1 && shader.spirvVersion == spirvVersion(1, 4) &&
        caps.supported.features.contains(Feature::eSpirv14)) {
        return refuse(why, missingFeature(caps.supported, Feature::eSpirv14, vuid));
    }
    return refuse(
        why,
        {.code = ErrorCode::eSpirvTooNew,
         .vuid = vuid,
         .limit = "apiVersion",
         .problem = "The shader is SPIR-V 1.{found}, but the Vulkan version that both the instance and the "
                    "device have takes 1.{allowed} at most",
         .remedy = "Compile for an older target environment, or raise the instance's apiVersion if it is the lower",
         .found = (shader.spirvVersion >> 8U) & 0xFFU,
         .allowed = highest});
}

constexpr bool operationsHold(const Capabilities& device, const Shader& shader, auto& why) {
    VkSubgroupFeatureFlags needed = shader.operations | shader.declaredOperations;
    if (has(needed, ~partitionedBit)) needed |= VK_SUBGROUP_FEATURE_BASIC_BIT;
    // Features decide these: rotate can work although its bits are absent.
    needed &= ~(partitionedBit | rotateBit | rotateClusteredBit);
    const VkSubgroupFeatureFlags missing = vulkanMinor(device) == 0 ? needed : needed & ~device.supportedOperations;
    if (missing == 0) return true;
    return refuse(why, {.code = ErrorCode::eNotSupported,
                        .vuid = capabilityVuid,
                        .limit = "supportedOperations",
                        .problem = "The shader needs {name} subgroup operations, which the device does not support",
                        .remedy = "Use a variant of the shader that does without them",
                        .name = nameOfBit(operationNames, missing)});
}

constexpr FeatureSet neededFeatures(const Shader& shader) {
    const VkSubgroupFeatureFlags operations = shader.operations | shader.declaredOperations;
    FeatureSet needed = shader.features;
    if (operations < partitionedBit && shader.uses.empty()) [[likely]]
        return needed;
    if (has(operations, partitionedBit)) needed.set(Feature::eSubgroupPartitionedNV);
    if (has(operations, rotateBit | rotateClusteredBit)) needed.set(Feature::eShaderSubgroupRotate);
    if (has(operations, rotateClusteredBit)) needed.set(Feature::eShaderSubgroupRotateClustered);
    if (usesMatrices(shader)) needed.set(Feature::eCooperativeMatrix);
    if (shader.uses.contains(Use::eWorkgroupMatrix)) needed.set(Feature::eCooperativeMatrixWorkgroupScope);
    if (shader.uses.contains(Use::eUniformControlFlow)) needed.set(Feature::eShaderSubgroupUniformControlFlow);
    if (shader.uses.contains(Use::eMaximalReconvergence)) needed.set(Feature::eShaderMaximalReconvergence);
    return needed;
}

/// The rule that a shader breaks by using `feature` while it is off.
constexpr std::string_view vuidOfUsing(Feature feature) {
    switch (feature) {
    case Feature::eShaderSubgroupExtendedTypes: return "VUID-RuntimeSpirv-None-06275";
    case Feature::eSubgroupBroadcastDynamicId: return "VUID-RuntimeSpirv-subgroupBroadcastDynamicId-06277";
    case Feature::eShaderSubgroupRotateClustered: return "VUID-RuntimeSpirv-shaderSubgroupRotateClustered-09566";
    case Feature::eShaderSubgroupUniformControlFlow: return "VUID-RuntimeSpirv-SubgroupUniformControlFlowKHR-06379";
    case Feature::eShaderMaximalReconvergence: return "VUID-VkShaderModuleCreateInfo-pCode-08742";
    case Feature::eShaderSubgroupClock: return "VUID-RuntimeSpirv-shaderSubgroupClock-06267";
    case Feature::eMaintenance4: return "VUID-RuntimeSpirv-LocalSizeId-06434";
    case Feature::eCooperativeMatrixWorkgroupScope: return "VUID-RuntimeSpirv-cooperativeMatrixWorkgroupScope-10164";
    default: return capabilityVuid;
    }
}

constexpr bool featuresHold(const EnabledCapabilities& caps, const Shader& shader, auto& why) {
    FeatureSet missing = neededFeatures(shader) - caps.usable();
    // The EXT feature also serves shaders written for the NV extension.
    if (caps.usable().contains(Feature::eShaderSubgroupPartitioned))
        missing.set(Feature::eSubgroupPartitionedNV, false);
    if (missing.empty()) return true;
    return refuse(why, missingFeature(caps.supported, *missing.begin(), vuidOfUsing(*missing.begin())));
}

constexpr bool broadcastsHold(const EnabledCapabilities& caps, const Shader& shader, auto& why) {
    constexpr Feature feature = Feature::eSubgroupBroadcastDynamicId;
    const bool acrossSubgroup = shader.uses.contains(Use::eDynamicBroadcast);
    if (!acrossSubgroup && !shader.uses.contains(Use::eDynamicQuadBroadcast)) return true;
    const std::string_view vuid =
        acrossSubgroup ? vuidOfUsing(feature) : "VUID-RuntimeSpirv-subgroupBroadcastDynamicId-06276";
    if (shader.spirvVersion < spirvVersion(1, 5)) {
        return refuse(why, {.code = ErrorCode::eInvalidShader,
                            .vuid = vuid,
                            .problem = "The shader broadcasts from a lane that is no constant, which needs SPIR-V 1.5",
                            .remedy = "Compile for Vulkan 1.2, or use a shuffle"});
    }
    if (!caps.usable().contains(feature)) return refuse(why, missingFeature(caps.supported, feature, vuid));
    return true;
}

constexpr bool stageHolds(const Capabilities& device, const Shader& shader, auto& why) {
    const auto notForStage = [&](std::string_view vuid, std::string_view limit, const char* problem) {
        return refuse(why, {.code = ErrorCode::eNotForStage,
                            .vuid = vuid,
                            .limit = limit,
                            .problem = problem,
                            .remedy = "Move that work to a compute shader, or use a variant that does without it",
                            .name = nameOfBit(stageNames, shader.stage)});
    };
    const bool hasSubgroups = has(device.supportedStages, shader.stage);
    if (shader.operations != 0 && !hasSubgroups) {
        return notForStage("VUID-RuntimeSpirv-None-06343", "supportedStages",
                           "The device has no subgroup operations in {name} shaders");
    }
    if (shader.uses.contains(Use::eUniformControlFlow) && !hasSubgroups) {
        return notForStage(vuidOfUsing(Feature::eShaderSubgroupUniformControlFlow), "supportedStages",
                           "The device has no subgroup-uniform control flow in {name} shaders");
    }
    if (has(shader.operations, VK_SUBGROUP_FEATURE_QUAD_BIT) && !device.quadOperationsInAllStages &&
        !has(VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT, shader.stage)) {
        return notForStage("VUID-RuntimeSpirv-None-06342", "quadOperationsInAllStages",
                           "The device has no quad operations in {name} shaders");
    }
    if (usesMatrices(shader) && !has(device.cooperativeMatrixSupportedStages, shader.stage)) {
        return notForStage("VUID-RuntimeSpirv-cooperativeMatrixSupportedStages-08985",
                           "cooperativeMatrixSupportedStages",
                           "The device has no cooperative matrices in {name} shaders");
    }
    if (usesMatrices(shader) && !hasWorkgroup(shader.stage)) {
        return notForStage({}, {}, "Cooperative matrices need full subgroups, which {name} shaders cannot have");
    }
    return true;
}

constexpr bool repackingHolds(const Shader& shader, auto& why) {
    const bool uniform = shader.uses.contains(Use::eUniformControlFlow);
    if (!shader.uses.contains(Use::eRayRepack) || !(uniform || shader.uses.contains(Use::eMaximalReconvergence)))
        return true;
    return refuse(why,
                  {.code = ErrorCode::eInvalidShader,
                   .vuid = uniform ? vuidOfUsing(Feature::eShaderSubgroupUniformControlFlow)
                                   : "VUID-RuntimeSpirv-MaximallyReconvergesKHR-09565",
                   .problem = "The shader asks for {name}, but tracing, calling, reporting or reordering may move an "
                              "invocation to another subgroup",
                   .remedy = "Remove that execution mode from the entry point",
                   .name = uniform ? "subgroup-uniform control flow" : "maximal reconvergence"});
}

constexpr bool shaderHolds(const EnabledCapabilities& caps, const Shader& shader, auto& why) {
    return spirvVersionHolds(caps, shader, why) && repackingHolds(shader, why) &&
           operationsHold(caps.supported, shader, why) && featuresHold(caps, shader, why) &&
           broadcastsHold(caps, shader, why) && stageExists(caps.supported, shader, why) &&
           stageHolds(caps.supported, shader, why);
}

} // namespace vksg::detail
