#include "fleet.hpp"

#include "support/csv.hpp"

#include <string>

namespace proof {
namespace {

using enum vksg::Feature;
using csv::Row;

constexpr vksg::FeatureSet recordedFeatures{eSubgroupSizeControl,
                                            eComputeFullSubgroups,
                                            eShaderSubgroupExtendedTypes,
                                            eSubgroupBroadcastDynamicId,
                                            eShaderSubgroupRotate,
                                            eShaderSubgroupRotateClustered,
                                            eShaderSubgroupUniformControlFlow,
                                            eShaderMaximalReconvergence,
                                            eShaderQuadControl,
                                            eShaderSubgroupClock,
                                            eMaintenance4,
                                            eCooperativeMatrix};

Report reportOf(const Row& row) {
    const auto number = [&](const std::string& column) {
        return row.at(column).empty() ? 0 : static_cast<std::uint32_t>(std::stoul(row.at(column)));
    };
    const auto cube = [](std::uint32_t most) { return vksg::WorkgroupLimits{most, {most, most, most}}; };
    const auto minor = static_cast<std::uint32_t>(std::stoul(row.at("apiVersion").substr(2)));
    vksg::Capabilities facts{.apiVersion = VK_MAKE_API_VERSION(0, 1, minor, 0),
                             .vendorID = number("vendorID"),
                             .driverID = number("driverID"),
                             .subgroupSize = number("subgroupSize"),
                             .supportedStages = number("supportedStages"),
                             .supportedOperations = number("supportedOperations"),
                             .quadOperationsInAllStages = number("quadOperationsInAllStages") != 0,
                             .minSubgroupSize = number("minSubgroupSize"),
                             .maxSubgroupSize = number("maxSubgroupSize"),
                             .maxComputeWorkgroupSubgroups = number("maxComputeWorkgroupSubgroups"),
                             .requiredSubgroupSizeStages = number("requiredSubgroupSizeStages"),
                             .compute = {number("maxComputeWorkGroupInvocations"),
                                         {number("maxComputeWorkGroupSizeX"), number("maxComputeWorkGroupSizeY"),
                                          number("maxComputeWorkGroupSizeZ")},
                                         number("maxComputeSharedMemorySize")},
                             .task = cube(number("maxTaskWorkGroupInvocations")),
                             .mesh = cube(number("maxMeshWorkGroupInvocations")),
                             .cooperativeMatrixSupportedStages =
                                 number("cooperativeMatrix") * VK_SHADER_STAGE_COMPUTE_BIT};
    for (const vksg::Feature feature : recordedFeatures)
        facts.features.set(feature, number(std::string{toString(feature)}) != 0);
    facts.features.set(eSubgroupPartitionedNV,
                       (facts.supportedOperations & VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV) != 0);
    facts.features.set(eSpirv14, minor >= 2 || facts.mesh.invocations != 0); // Mesh shaders depend on it.

    const std::uint32_t revision = number("sizeControlExtension");
    // Revision 1 has both features, and no struct in which to report them.
    if (revision == 1) facts.features = facts.features | vksg::FeatureSet{eSubgroupSizeControl, eComputeFullSubgroups};
    return {number("report"), facts, revision, number("latest") != 0};
}

} // namespace

vksg::Capabilities recordedPartOf(vksg::Capabilities facts) {
    facts.features = facts.features & recordedFeatures;
    facts.shaderStages = VK_SHADER_STAGE_ALL;
    facts.task.sharedMemory = facts.mesh.sharedMemory = 0;
    facts.taskNV = facts.meshNV = {};
    facts.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = facts.subgroupRotateRevision = 0;
    return facts;
}

std::vector<Report> readFleet(const char* path) {
    std::vector<Report> reports;
    for (const Row& row : csv::read(path)) reports.push_back(reportOf(row));
    return reports;
}

} // namespace proof
