#pragma once

#include "../../core/error.hpp"
#include "../../core/shader.hpp"

/// The rules on a workgroup's size and shared memory that do not depend on the subgroup size.
namespace vksg::detail {

struct LimitRule {
    WorkgroupLimits Capabilities::* limits;
    std::string_view sizeName;
    std::string_view invocationsName;
    std::array<std::string_view, 5> vuids{}; // The VUIDs for x, y, z, their product, and shared memory.
    std::string_view memoryName{};           // The shared memory limit's name; empty if Vulkan has none.
    std::uint32_t guaranteedMemory = 0;      // The shared memory that Vulkan promises on every device.
};

// clang-format off
inline constexpr LimitRule
    computeLimitRule{&Capabilities::compute, "maxComputeWorkGroupSize", "maxComputeWorkGroupInvocations",
        {"VUID-RuntimeSpirv-x-06429", "VUID-RuntimeSpirv-y-06430", "VUID-RuntimeSpirv-z-06431",
         "VUID-RuntimeSpirv-x-06432", "VUID-RuntimeSpirv-Workgroup-06530"}, "maxComputeSharedMemorySize", 16384},
    taskLimitRule{&Capabilities::task, "maxTaskWorkGroupSize", "maxTaskWorkGroupInvocations",
        {"VUID-RuntimeSpirv-TaskEXT-07291", "VUID-RuntimeSpirv-TaskEXT-07292", "VUID-RuntimeSpirv-TaskEXT-07293",
         "VUID-RuntimeSpirv-TaskEXT-07294", "VUID-RuntimeSpirv-maxTaskSharedMemorySize-08759"},
        "maxTaskSharedMemorySize", 32768},
    meshLimitRule{&Capabilities::mesh, "maxMeshWorkGroupSize", "maxMeshWorkGroupInvocations",
        {"VUID-RuntimeSpirv-MeshEXT-07295", "VUID-RuntimeSpirv-MeshEXT-07296", "VUID-RuntimeSpirv-MeshEXT-07297",
         "VUID-RuntimeSpirv-MeshEXT-07298", "VUID-RuntimeSpirv-maxMeshSharedMemorySize-08754"},
        "maxMeshSharedMemorySize", 28672},
    taskNVLimitRule{&Capabilities::taskNV, "maxTaskWorkGroupSize (NV)", "maxTaskWorkGroupInvocations (NV)"},
    meshNVLimitRule{&Capabilities::meshNV, "maxMeshWorkGroupSize (NV)", "maxMeshWorkGroupInvocations (NV)"};
// clang-format on

constexpr const LimitRule& limitRuleOf(const Shader& shader) {
    const bool nv = shader.uses.contains(Use::eMeshShadingNV);
    if (shader.stage == VK_SHADER_STAGE_TASK_BIT_EXT) return nv ? taskNVLimitRule : taskLimitRule;
    if (shader.stage == VK_SHADER_STAGE_MESH_BIT_EXT) return nv ? meshNVLimitRule : meshLimitRule;
    return computeLimitRule;
}

/// x * y * z, saturating: three 32-bit factors can overflow 64 bits.
constexpr std::uint64_t invocations(const Workgroup& workgroup) {
    const std::uint64_t plane = std::uint64_t{workgroup[0]} * workgroup[1];
    const bool overflows = plane > UINT32_MAX && workgroup[2] > UINT64_MAX / plane;
    return overflows ? UINT64_MAX : plane * workgroup[2];
}

constexpr std::string_view axisName(std::size_t axis) {
    return std::array{"local_size_x", "local_size_y", "local_size_z"}[axis];
}

/// Names a workgroup axis in `error`, and the specialization constant it depends on, which the caller may not have set.
constexpr Error aboutAxis(Error error, const Shader& shader, std::size_t axis) {
    error.name = axisName(axis);
    error.id = shader.workgroupConstants[axis].value_or(0);
    error.followsConstant = shader.workgroupConstants[axis].has_value();
    return error;
}

/// Checks the rules on a workgroup's size that do not depend on the device.
constexpr Violation checkWorkgroupIsValid(const Shader& shader, const Workgroup& workgroup) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (workgroup[axis] != 0) continue;
        Error::Wording wording{"{name} is 0", "Give the shader a workgroup size"};
        if (shader.workgroupConstants[axis])
            wording = {"{name} is 0 after specialization constant {id} is applied",
                       "Give that constant another value with {specialize}"};
        return aboutAxis(errorOf({eInvalidWorkgroup}, wording), shader, axis);
    }
    for (std::size_t axis = 0; axis < 2 && shader.uses.contains(Use::eDerivativeQuads); ++axis) {
        if (workgroup[axis] % 2 == 0) continue;
        const Error error = errorOf({eInvalidWorkgroup, "VUID-StandaloneSpirv-DerivativeGroupQuadsKHR-10151"},
                                    {"{axis} is {found}, but derivatives in quads need an even number", "Make it even"},
                                    {.found = workgroup[axis]});
        return aboutAxis(error, shader, axis);
    }
    if (!shader.uses.contains(Use::eDerivativeLinear) || invocations(workgroup) % 4 == 0) return {};
    return errorOf(
        {eInvalidWorkgroup, "VUID-StandaloneSpirv-DerivativeGroupLinearKHR-10152"},
        {"The workgroup has {found} invocations, but linear derivatives need groups of 4", "Make that a multiple of 4"},
        {.found = invocations(workgroup)});
}

constexpr Violation checkWorkgroup(const Capabilities& device, const Shader& shader, const Workgroup& workgroup) {
    if (Violation violation = checkWorkgroupIsValid(shader, workgroup)) return violation;
    const LimitRule& rule = limitRuleOf(shader);
    const WorkgroupLimits& limits = device.*rule.limits;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (workgroup[axis] <= limits.size[axis]) continue;
        const Error error =
            errorOf({eWorkgroupTooLarge, rule.vuids[axis], rule.sizeName},
                    {"{axis} is {found}, but this device's {limit} is {allowed}", "Shrink the workgroup"},
                    {.found = workgroup[axis], .allowed = limits.size[axis]});
        return aboutAxis(error, shader, axis);
    }
    if (invocations(workgroup) <= limits.invocations) return {};
    return errorOf(
        {eWorkgroupTooLarge, rule.vuids[3], rule.invocationsName},
        {"The workgroup has {found} invocations, but this device's {limit} is {allowed}", "Shrink the workgroup"},
        {.found = invocations(workgroup), .allowed = limits.invocations});
}

constexpr Violation checkSharedMemory(const Capabilities& device, const Shader& shader, std::uint64_t bytes) {
    const LimitRule& rule = limitRuleOf(shader);
    const std::uint32_t most = (device.*rule.limits).sharedMemory;
    if (rule.memoryName.empty()) return {};
    if (bytes == Shader::unknownMemory) {
        return errorOf({eUnknownLimit}, {"The shader keeps a type of unknown size in shared memory, which may not fit",
                                         "Use a newer vk-subgroup, or set the Shader's sharedMemory yourself"});
    }
    const bool reserves = shader.uses.contains(Use::eSplitBarrier) && shader.stage == VK_SHADER_STAGE_COMPUTE_BIT;
    const std::uint32_t reserved = reserves ? device.splitBarrierReservedSharedMemory : 0;
    const std::uint32_t room = most == 0 ? rule.guaranteedMemory : most;
    if (bytes <= room && reserved <= room - bytes) return {};
    constexpr const char* fix = "Shrink its shared arrays";
    const Error numbers{.found = bytes, .allowed = reserved < room ? room - reserved : 0};
    if (most == 0) {
        return errorOf({eUnknownLimit, {}, rule.memoryName},
                       {"The shader uses {found} bytes of shared memory, and this device's {limit} is unknown",
                        "State that limit, or stay within the {allowed} bytes that every device has"},
                       numbers);
    }
    if (bytes <= most) {
        return errorOf({eSharedMemoryTooLarge, "VUID-RuntimeSpirv-OpControlBarrierArriveEXT-13562",
                        "splitBarrierReservedSharedMemory"},
                       {"The shader uses {found} bytes of shared memory, but its split barrier leaves {allowed}", fix},
                       numbers);
    }
    return errorOf({eSharedMemoryTooLarge, rule.vuids[4], rule.memoryName},
                   {"The shader uses {found} bytes of shared memory, but this device's {limit} is {allowed}", fix},
                   {.found = bytes, .allowed = most});
}

} // namespace vksg::detail
