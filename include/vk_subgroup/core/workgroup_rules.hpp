#pragma once

#include "capabilities.hpp"
#include "error.hpp"
#include "flags.hpp"
#include "shader.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

/// The rules on a workgroup's size, whatever the subgroups.
namespace vksg::detail {

struct LimitRule {
    WorkgroupLimits Capabilities::* limits;
    std::string_view sizeName;
    std::string_view invocationsName;
    std::array<std::string_view, 4> vuids; // x, y, z, and their product.
};

inline constexpr LimitRule computeLimitRule{&Capabilities::compute,
                                            "maxComputeWorkGroupSize",
                                            "maxComputeWorkGroupInvocations",
                                            {"VUID-RuntimeSpirv-x-06429", "VUID-RuntimeSpirv-y-06430",
                                             "VUID-RuntimeSpirv-z-06431", "VUID-RuntimeSpirv-x-06432"}};
inline constexpr LimitRule taskLimitRule{&Capabilities::task,
                                         "maxTaskWorkGroupSize",
                                         "maxTaskWorkGroupInvocations",
                                         {"VUID-RuntimeSpirv-TaskEXT-07291", "VUID-RuntimeSpirv-TaskEXT-07292",
                                          "VUID-RuntimeSpirv-TaskEXT-07293", "VUID-RuntimeSpirv-TaskEXT-07294"}};
inline constexpr LimitRule meshLimitRule{&Capabilities::mesh,
                                         "maxMeshWorkGroupSize",
                                         "maxMeshWorkGroupInvocations",
                                         {"VUID-RuntimeSpirv-MeshEXT-07295", "VUID-RuntimeSpirv-MeshEXT-07296",
                                          "VUID-RuntimeSpirv-MeshEXT-07297", "VUID-RuntimeSpirv-MeshEXT-07298"}};
inline constexpr LimitRule taskNVLimitRule{
    &Capabilities::taskNV, "maxTaskWorkGroupSize (NV)", "maxTaskWorkGroupInvocations (NV)", {}};
inline constexpr LimitRule meshNVLimitRule{
    &Capabilities::meshNV, "maxMeshWorkGroupSize (NV)", "maxMeshWorkGroupInvocations (NV)", {}};

constexpr const LimitRule& limitRuleOf(const Shader& shader) {
    const bool nv = shader.uses.contains(Use::eMeshShadingNV);
    if (shader.stage == VK_SHADER_STAGE_TASK_BIT_EXT) return nv ? taskNVLimitRule : taskLimitRule;
    if (shader.stage == VK_SHADER_STAGE_MESH_BIT_EXT) return nv ? meshNVLimitRule : meshLimitRule;
    return computeLimitRule;
}

constexpr bool stageExists(const Capabilities& device, const Shader& shader, auto& why) {
    const LimitRule& rule = limitRuleOf(shader);
    if (!hasWorkgroup(shader.stage) || (device.*rule.limits).invocations != 0) return true;
    return refuse(why, {.code = ErrorCode::eNotSupported,
                        .limit = rule.invocationsName,
                        .problem = "The device has no {name} shaders: it reports no {limit}",
                        .remedy = "Use another kind of pipeline on this device",
                        .name = nameOfBit(stageNames, shader.stage)});
}

constexpr bool workgroupFits(const Capabilities& device, const Shader& shader, const Workgroup& workgroup, auto& why) {
    const LimitRule& rule = limitRuleOf(shader);
    const WorkgroupLimits& limits = device.*rule.limits;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (workgroup[axis] <= limits.size[axis]) continue;
        return refuse(why, {.code = ErrorCode::eWorkgroupTooLarge,
                            .vuid = rule.vuids[axis],
                            .limit = rule.sizeName,
                            .problem = "The workgroup's {name} size is {found}, but {limit} allows {allowed}",
                            .remedy = "Shrink the workgroup",
                            .found = workgroup[axis],
                            .allowed = limits.size[axis],
                            .name = std::string_view{"xyz"}.substr(axis, 1)});
    }
    if (invocations(workgroup) <= limits.invocations) return true;
    return refuse(why, {.code = ErrorCode::eWorkgroupTooLarge,
                        .vuid = rule.vuids[3],
                        .limit = rule.invocationsName,
                        .problem = "The workgroup has {found} invocations, but {limit} is {allowed}",
                        .remedy = "Shrink the workgroup",
                        .found = invocations(workgroup),
                        .allowed = limits.invocations});
}

constexpr bool workgroupHolds(const Capabilities& device, const Shader& shader, const Workgroup& workgroup, auto& why) {
    if (workgroup[0] == 0 || workgroup[1] == 0 || workgroup[2] == 0) {
        return refuse(
            why,
            {.code = ErrorCode::eInvalidWorkgroup,
             .problem = "The workgroup size is 0, missing, declared twice with different values, or cannot be computed",
             .remedy =
                 "Give the shader one workgroup size, and pass the constants that it depends on to specialize()"});
    }
    if (shader.uses.contains(Use::eDerivativeQuads) && (workgroup[0] % 2 != 0 || workgroup[1] % 2 != 0)) {
        return refuse(why, {.code = ErrorCode::eInvalidWorkgroup,
                            .vuid = "VUID-StandaloneSpirv-DerivativeGroupQuadsKHR-10151",
                            .problem = "Derivatives in quads need even x and y sizes, and the workgroup has {found}",
                            .remedy = "Make both even",
                            .found = workgroup[workgroup[0] % 2 != 0 ? 0 : 1]});
    }
    if (shader.uses.contains(Use::eDerivativeLinear) && invocations(workgroup) % 4 != 0) {
        return refuse(why, {.code = ErrorCode::eInvalidWorkgroup,
                            .vuid = "VUID-StandaloneSpirv-DerivativeGroupLinearKHR-10152",
                            .problem = "Linear derivatives need groups of 4, and the workgroup has {found} invocations",
                            .remedy = "Make that a multiple of 4",
                            .found = invocations(workgroup)});
    }
    return workgroupFits(device, shader, workgroup, why);
}

} // namespace vksg::detail
