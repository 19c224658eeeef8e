#include "layer_limits.hpp"

#include "judge.hpp"

#include <algorithm>
#include <initializer_list>

namespace proof {
namespace {

bool isOneOf(std::string_view vuid, std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](std::string_view ending) { return vuid.ends_with(ending); });
}

bool breaks(const Outcome& outcome, std::string_view ending) {
    return std::ranges::any_of(outcome.broken, [&](std::string_view vuid) { return vuid.ends_with(ending); });
}

/// Without Vulkan 1.3 or the extension, the layer knows neither flag and takes every limit of size control for 0.
bool lacksSizeControl(const vksg::EnabledCapabilities& caps) {
    const vksg::FeatureSet both{vksg::Feature::eSubgroupSizeControl, vksg::Feature::eComputeFullSubgroups};
    return caps.supported.apiVersion < VK_API_VERSION_1_3 && (caps.enabled & both).empty();
}

/// What layer 1.3.239 misses, beyond what the current one does.
bool oldLayerMisses(std::string_view vuid, const vksg::EnabledCapabilities& caps, const vksg::Shader& shader) {
    if (isOneOf(vuid, {"02755", "02756", "02757", "02760", "02761", "02762"})) {
        return shader.stage != VK_SHADER_STAGE_COMPUTE_BIT;
    }
    if (isOneOf(vuid, {"02784", "02785"})) return lacksSizeControl(caps);
    return isOneOf(vuid, {"08988", "08740"}); // One is newer than the layer; it checks the other only in pipelines.
}

} // namespace

bool isCurrentStack() { return VK_HEADER_VERSION >= 341 && Judge::hasCurrentLayer(); }

std::uint32_t newestVulkan() { return VK_MAKE_API_VERSION(0, 1, isCurrentStack() ? 4 : 3, 0); }

vksg::Capabilities knownPartOf(vksg::Capabilities facts) {
    using enum vksg::Feature;
    // The impostor has no structs for the features that only a shader's own capabilities call for.
    for (const vksg::Feature feature : vksg::allFeatures) {
        if (feature > eShaderObject && feature != eCooperativeMatrix && feature != eCooperativeMatrixWorkgroupScope)
            facts.features.set(feature, false);
    }
    constexpr VkShaderStageFlags meshStages = VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;
    facts.shaderStages &= ~meshStages;
    if (facts.mesh.invocations != 0 || facts.meshNV.invocations != 0) facts.shaderStages |= meshStages;
    if (isCurrentStack()) return facts;
    facts.apiVersion = std::min(facts.apiVersion, newestVulkan());
    facts.features = facts.features - vksg::FeatureSet{eShaderSubgroupRotate,
                                                       eShaderSubgroupRotateClustered,
                                                       eShaderMaximalReconvergence,
                                                       eShaderQuadControl,
                                                       eShaderSubgroupPartitioned,
                                                       eCooperativeMatrix,
                                                       eCooperativeMatrixWorkgroupScope,
                                                       eShaderObject};
    facts.cooperativeMatrixSupportedStages = facts.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = 0;
    return facts;
}

bool layerChecks(std::string_view vuid, const vksg::EnabledCapabilities& caps, const vksg::Shader& shader,
                 const Outcome& outcome) {
    const auto [x, y, z] = outcome.shape.workgroup;
    if (!Judge::hasCurrentLayer() && oldLayerMisses(vuid, caps, shader)) return false;
    if (isOneOf(vuid, {"02755", "02760", "02761", "02762"}) && x == 0) return false;
    if (isOneOf(vuid, {"02758", "02759"}) && shader.stage != VK_SHADER_STAGE_COMPUTE_BIT) return false;
    if (isOneOf(vuid, {"02761"})) return !lacksSizeControl(caps);
    if (isOneOf(vuid, {"08988"})) return !breaks(outcome, "02785");
    if (isOneOf(vuid, {"10770"})) return caps.supported.apiVersion < VK_API_VERSION_1_3;

    // For matrices the layer takes the default size unless one is required, and never asks for a power of two.
    const std::uint32_t size = outcome.controls.requiredSize.value_or(caps.supported.subgroupSize);
    if (isOneOf(vuid, {"08987"})) return x % size != 0;
    if (isOneOf(vuid, {"10169"})) {
        return x % size != 0 || x * y * z > caps.supported.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize;
    }
    return vuid != noVuid;
}

bool followsOn(std::string_view vuid, const vksg::EnabledCapabilities& caps, const Outcome& outcome) {
    if (isOneOf(vuid, {"flags-parameter", "pNext-pNext", "02756", "02762"}))
        return lacksSizeControl(caps) && outcome.controls != vksg::Controls{};
    return isOneOf(vuid, {"08737", "06433"}) && breaks(outcome, "06434"); // spirv-val's, and a retired twin.
}

std::string_view currentName(std::string_view vuid) {
    if (vuid == "VUID-VkPipelineShaderStageCreateInfo-pSpecializationInfo-06719")
        return "VUID-VkPipelineShaderStageCreateInfo-pSpecializationInfo-06849";
    const bool isSpirvVal = vuid == "UNASSIGNED-CoreValidation-Shader-InconsistentSpirv";
    return isSpirvVal ? "VUID-VkShaderModuleCreateInfo-pCode-08737" : vuid;
}

} // namespace proof
