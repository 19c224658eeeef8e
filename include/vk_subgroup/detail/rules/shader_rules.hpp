#pragma once

#include "workgroup_rules.hpp"

/// Checks that a device supports a shader's stage, SPIR-V version, features and operations, at any subgroup size.
namespace vksg::detail {

inline constexpr std::string_view capabilityVuid = "VUID-VkShaderModuleCreateInfo-pCode-08740";

/// Checks that `feature` is supported and enabled. `who` starts the error's message, as in "The shader needs".
constexpr Violation checkFeature(const EnabledCapabilities& caps, Feature feature, std::string_view vuid,
                                 std::string_view who = "The shader needs") {
    if (caps.usable().contains(feature)) return {};
    const FeatureInfo info = describe(feature);
    if (caps.supported.features.contains(feature)) {
        const char* fix = "{enableFeatures}";
        if (applicationFeatures.contains(feature)) fix = "Enable it, with {quote}, when you create the device";
        if (info.extension.empty()) fix = "Chain a VkPhysicalDeviceVulkan12Features when you create the device";
        const char* cause = "{name} {limit}, which this device supports but was created without";
        return errorOf({eNotEnabled, vuid, info.name}, {.name = who}, cause, fix, info.extension);
    }
    const char* cause = "{name} {limit} (Vulkan 1.{allowed} or {quote}), which this device lacks";
    if (info.coreMinor == 0) cause = "{name} {limit} ({quote}), which this device lacks";
    if (info.name.ends_with("(NV)")) cause = "{name} {limit} from {quote}, which this device lacks";
    if (info.extension.empty()) cause = "{name} {limit} (Vulkan 1.{allowed}), which this device lacks";
    if (info.extension == info.name) cause = "{name} {limit}, which this device lacks";
    return errorOf({eNotSupported, vuid, info.name}, {.allowed = info.coreMinor, .name = who}, cause, "",
                   info.extension);
}

constexpr Violation checkStageExists(const EnabledCapabilities& caps, const Shader& shader) {
    if (caps.supported.shaderStages == 0) {
        return errorOf({eNotEnabled}, "These EnabledCapabilities are default-constructed, and describe no device",
                       "Assign them the result of DeviceSetup::enabled() or enabled()");
    }
    const LimitRule& rule = limitRuleOf(shader);
    const bool lacksLimits = hasWorkgroup(shader.stage) && (caps.supported.*rule.limits).invocations == 0;
    if (has(caps.supported.shaderStages, shader.stage) && !lacksLimits) return {};
    return errorOf({eNotSupported, {}, lacksLimits ? rule.invocationsName : "shaderStages"},
                   {.name = stageName(shader.stage)},
                   shader.uses.contains(eMeshShadingNV) ? "This device has no {name} shaders of VK_NV_mesh_shader"
                                                        : "This device has no {name} shaders",
                   "Use another kind of pipeline on it");
}

constexpr Violation checkSpirvVersion(const EnabledCapabilities& caps, const Shader& shader) {
    constexpr std::string_view vuid = "VUID-VkShaderModuleCreateInfo-pCode-08737";
    const std::uint32_t vulkan = vulkanMinor(caps.supported);
    if (vulkan == 1 && shader.spirvVersion == spirvVersion(1, 4) && caps.supported.features.contains(eSpirv14))
        return checkFeature(caps, eSpirv14, vuid);
    const std::uint32_t onVulkan11 = caps.usable().contains(eSpirv14) ? 4 : 3;
    const std::uint32_t highest = vulkan < 3 ? std::array{0U, onVulkan11, 5U}[vulkan] : 6;
    if (shader.spirvVersion <= spirvVersion(1, highest)) return {};
    return errorOf({eSpirvTooNew, vuid, "apiVersion"},
                   {.found = (shader.spirvVersion >> 8U) & 0xFFU, .allowed = highest},
                   "The shader is SPIR-V 1.{found}, but {versionLimiter} takes 1.{allowed} at most",
                   "Compile it for an older Vulkan version");
}

constexpr Violation checkRepacking(const EnabledCapabilities& /*caps*/, const Shader& shader) {
    const bool uniform = shader.uses.contains(eUniformControlFlow);
    if (!shader.uses.contains(eRayRepack) || !(uniform || shader.uses.contains(eMaximalReconvergence))) return {};
    return errorOf(
        {eInvalidShader, uniform ? "VUID-RuntimeSpirv-SubgroupUniformControlFlowKHR-06379"
                                 : "VUID-StandaloneSpirv-MaximallyReconvergesKHR-09565"},
        {.name = uniform ? "subgroup-uniform control flow" : "maximal reconvergence"},
        "The shader asks for {name}, but its ray tracing instructions may move an invocation to another subgroup",
        "Remove that execution mode from the entry point");
}

constexpr Violation checkOperations(const EnabledCapabilities& caps, const Shader& shader) {
    VkSubgroupFeatureFlags missing = shader.operations | shader.declaredOperations;
    if (has(missing, ~partitionedBit)) missing |= VK_SUBGROUP_FEATURE_BASIC_BIT;
    // Partitioned and rotate operations are checked as features, as a device may have them without listing their bits.
    missing &= ~(partitionedBit | rotateBit | rotateClusteredBit);
    if (vulkanMinor(caps.supported) != 0) missing &= ~caps.supported.supportedOperations;
    if (missing == 0) return {};
    return errorOf({eNotSupported, capabilityVuid, "supportedOperations"}, {.name = operationName(missing)},
                   "The shader needs {name} subgroup operations, which this device lacks");
}

/// The VUID that a shader breaks by using `feature` while it is off.
constexpr std::string_view vuidOfUsing(Feature feature) {
    switch (feature) {
    case eShaderSubgroupExtendedTypes: return "VUID-RuntimeSpirv-None-06275";
    case eSubgroupBroadcastDynamicId: return "VUID-RuntimeSpirv-subgroupBroadcastDynamicId-06277";
    case eShaderSubgroupRotateClustered: return "VUID-RuntimeSpirv-shaderSubgroupRotateClustered-09566";
    case eShaderSubgroupUniformControlFlow: return "VUID-RuntimeSpirv-SubgroupUniformControlFlowKHR-06379";
    case eShaderMaximalReconvergence:
    case eSubgroupBallotAMD: return "VUID-VkShaderModuleCreateInfo-pCode-08742";
    case eShaderSubgroupClock: return "VUID-RuntimeSpirv-shaderSubgroupClock-06267";
    case eMaintenance4: return "VUID-RuntimeSpirv-LocalSizeId-06434";
    case eCooperativeMatrixWorkgroupScope: return "VUID-RuntimeSpirv-cooperativeMatrixWorkgroupScope-10164";
    default: return capabilityVuid;
    }
}

constexpr Violation checkFeatures(const EnabledCapabilities& caps, const Shader& shader) {
    const VkSubgroupFeatureFlags operations = shader.operations | shader.declaredOperations;
    FeatureSet needed = shader.features;
    if (has(operations, partitionedBit)) needed.set(eSubgroupPartitionedNV);
    if (has(operations, rotateBit | rotateClusteredBit)) needed.set(eShaderSubgroupRotate);
    if (has(operations, rotateClusteredBit)) needed.set(eShaderSubgroupRotateClustered);
    if (usesMatrices(shader)) needed.set(eCooperativeMatrix);
    if (shader.uses.contains(eWorkgroupMatrix)) needed.set(eCooperativeMatrixWorkgroupScope);
    if (shader.uses.contains(eUniformControlFlow)) needed.set(eShaderSubgroupUniformControlFlow);
    if (shader.uses.contains(eMaximalReconvergence)) needed.set(eShaderMaximalReconvergence);
    // VK_EXT_shader_subgroup_partitioned also serves shaders written for the NV extension.
    if (caps.usable().contains(eShaderSubgroupPartitioned)) needed.set(eSubgroupPartitionedNV, false);
    const FeatureSet missing = needed - caps.usable();
    return missing.empty() ? Violation{} : checkFeature(caps, *missing.begin(), vuidOfUsing(*missing.begin()));
}

constexpr Violation checkBroadcasts(const EnabledCapabilities& caps, const Shader& shader) {
    constexpr Feature feature = eSubgroupBroadcastDynamicId;
    if (!shader.uses.containsAny({eDynamicBroadcast, eDynamicQuadBroadcast})) return {};
    const std::string_view vuid = shader.uses.contains(eDynamicBroadcast)
                                      ? vuidOfUsing(feature)
                                      : "VUID-RuntimeSpirv-subgroupBroadcastDynamicId-06276";
    if (shader.spirvVersion == 0 || shader.spirvVersion >= spirvVersion(1, 5)) return checkFeature(caps, feature, vuid);
    return errorOf({eInvalidShader, vuid},
                   "The shader broadcasts from a lane that is no constant, which needs SPIR-V 1.5",
                   "Compile it for Vulkan 1.2, or use a shuffle");
}

constexpr Violation checkStageCan(const EnabledCapabilities& caps, const Shader& shader) {
    constexpr const char* moveIt = "Move that work to a compute shader, or use another shader";
    const auto lacks = [&](std::string_view what, std::string_view limit, std::string_view vuid) {
        return errorOf({eNotForStage, vuid, limit}, {.name = stageName(shader.stage)},
                       "This device has no {quote} in {name} shaders", moveIt, what);
    };
    const Capabilities& device = caps.supported;
    const bool hasSubgroups = has(device.supportedStages, shader.stage);
    const bool hasQuads = device.quadOperationsInAllStages ||
                          has(VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT, shader.stage);
    if (shader.operations != 0 && !hasSubgroups)
        return lacks("subgroup operations", "supportedStages", "VUID-RuntimeSpirv-None-06343");
    if (shader.uses.contains(eUniformControlFlow) && !hasSubgroups) {
        return lacks("subgroup-uniform control flow", "supportedStages",
                     vuidOfUsing(eShaderSubgroupUniformControlFlow));
    }
    if (has(shader.operations, VK_SUBGROUP_FEATURE_QUAD_BIT) && !hasQuads)
        return lacks("quad operations", "quadOperationsInAllStages", "VUID-RuntimeSpirv-None-06342");
    if (usesMatrices(shader) && !has(device.cooperativeMatrixSupportedStages, shader.stage)) {
        return lacks("cooperative matrices", "cooperativeMatrixSupportedStages",
                     "VUID-RuntimeSpirv-cooperativeMatrixSupportedStages-08985");
    }
    if (!usesMatrices(shader) || hasWorkgroup(shader.stage)) return {};
    return errorOf({eNotForStage}, {.name = stageName(shader.stage)},
                   "Cooperative matrices need full subgroups, which {name} shaders cannot have", moveIt);
}

constexpr Violation checkShader(const EnabledCapabilities& caps, const Shader& shader) {
    for (const auto rule : {checkStageExists, checkSpirvVersion, checkRepacking, checkOperations, checkFeatures,
                            checkBroadcasts, checkStageCan}) {
        if (Violation violation = rule(caps, shader)) return violation;
    }
    return {};
}

} // namespace vksg::detail
