#include "personas.hpp"

#include <algorithm>
#include <initializer_list>

namespace proof {
namespace {

using enum vksg::Feature;

constexpr std::uint32_t never = 99;

struct Source {
    vksg::Feature feature;
    const char* extension;
    std::uint32_t coreMinor = never;
};

/// A feature stands once for its own extension, and once for each that this depends on.
constexpr std::initializer_list<Source> sources{
    {eShaderSubgroupExtendedTypes, "VK_KHR_shader_subgroup_extended_types", 2},
    {eShaderSubgroupRotate, "VK_KHR_shader_subgroup_rotate", 4},
    {eShaderSubgroupRotateClustered, "VK_KHR_shader_subgroup_rotate", 4},
    {eShaderSubgroupUniformControlFlow, "VK_KHR_shader_subgroup_uniform_control_flow"},
    {eShaderMaximalReconvergence, "VK_KHR_shader_maximal_reconvergence"},
    {eShaderQuadControl, "VK_KHR_shader_quad_control"},
    {eShaderQuadControl, "VK_KHR_shader_maximal_reconvergence"},
    {eShaderQuadControl, "VK_KHR_vulkan_memory_model", 2},
    {eShaderSubgroupPartitioned, "VK_EXT_shader_subgroup_partitioned"},
    {eShaderSubgroupClock, "VK_KHR_shader_clock"},
    {eShaderSMBuiltins, "VK_NV_shader_sm_builtins"},
    {eShaderCoreBuiltins, "VK_ARM_shader_core_builtins"},
    {ePipelineExecutableInfo, "VK_KHR_pipeline_executable_properties"},
    {eSubgroupBallotAMD, "VK_AMD_shader_ballot"},
    {eMaintenance4, "VK_KHR_maintenance4", 3},
    {eCooperativeMatrix, "VK_KHR_cooperative_matrix"},
    {eCooperativeMatrixWorkgroupScope, "VK_NV_cooperative_matrix2"},
    {eShaderObject, "VK_EXT_shader_object"},
    {eSubgroupPartitionedNV, "VK_NV_shader_subgroup_partitioned"},
    {eSubgroupBallotEXT, "VK_EXT_shader_subgroup_ballot"},
    {eSubgroupVoteEXT, "VK_EXT_shader_subgroup_vote"},
    {eSpirv14, "VK_KHR_spirv_1_4", 2},
    {eSpirv14, "VK_KHR_shader_float_controls", 2},
    {ePortabilitySubset, "VK_KHR_portability_subset"},
};

} // namespace

impostor::Persona personaOf(const vksg::Capabilities& facts, std::uint32_t sizeControlRevision, Promoted promoted) {
    impostor::Persona persona{facts, {}};
    const auto list = [&](bool has, const char* extension, std::uint32_t coreMinor = never) {
        const bool absorbed = VK_API_VERSION_MINOR(facts.apiVersion) >= coreMinor;
        if (has && (!absorbed || promoted == Promoted::eListed)) persona.extensions[extension] = 1;
    };
    for (const Source& source : sources)
        list(facts.features.contains(source.feature), source.extension, source.coreMinor);
    list(facts.driverID != 0, "VK_KHR_driver_properties", 2);
    list(facts.mesh.invocations != 0, "VK_EXT_mesh_shader");
    list(facts.meshNV.invocations != 0, "VK_NV_mesh_shader");
    list((facts.shaderStages & VK_SHADER_STAGE_RAYGEN_BIT_KHR) != 0, "VK_KHR_ray_tracing_pipeline");
    if (sizeControlRevision != 0) persona.extensions["VK_EXT_subgroup_size_control"] = sizeControlRevision;
    return persona;
}

vksg::Capabilities visibleFacts(const impostor::Persona& persona, std::uint32_t instanceVersion) {
    vksg::Capabilities facts = persona.facts;
    facts.apiVersion = std::min(facts.apiVersion, instanceVersion);
    facts.subgroupRotateRevision = persona.extensions.contains("VK_KHR_shader_subgroup_rotate") ? 1 : 0;
    if (facts.apiVersion < VK_API_VERSION_1_1) {
        constexpr VkShaderStageFlags meshAndRayStages = 0x3FC0;
        return {.vendorID = facts.vendorID,
                .shaderStages = facts.shaderStages & ~meshAndRayStages,
                .features = facts.features & vksg::FeatureSet{eSubgroupBallotEXT, eSubgroupVoteEXT, eSubgroupBallotAMD,
                                                              ePortabilitySubset},
                .compute = facts.compute,
                .subgroupRotateRevision = facts.subgroupRotateRevision};
    }
    const auto isHidden = [&](const char* extension, std::uint32_t coreMinor) {
        return VK_API_VERSION_MINOR(facts.apiVersion) < coreMinor && !persona.extensions.contains(extension);
    };
    for (const Source& source : sources) {
        if (isHidden(source.extension, source.coreMinor)) facts.features.set(source.feature, false);
    }
    if (facts.apiVersion < VK_API_VERSION_1_2) facts.features.set(eSubgroupBroadcastDynamicId, false);
    if (isHidden("VK_KHR_driver_properties", 2)) facts.driverID = 0;
    if (isHidden("VK_EXT_subgroup_size_control", 3)) {
        facts.features = facts.features - vksg::FeatureSet{eSubgroupSizeControl, eComputeFullSubgroups};
        facts.minSubgroupSize = facts.maxSubgroupSize = 0;
        facts.maxComputeWorkgroupSubgroups = facts.requiredSubgroupSizeStages = 0;
    }
    return facts;
}

} // namespace proof
