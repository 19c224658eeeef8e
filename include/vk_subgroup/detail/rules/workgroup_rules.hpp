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
    const bool nv = shader.uses.contains(eMeshShadingNV);
    if (shader.stage == VK_SHADER_STAGE_TASK_BIT_EXT) return nv ? taskNVLimitRule : taskLimitRule;
    if (shader.stage == VK_SHADER_STAGE_MESH_BIT_EXT) return nv ? meshNVLimitRule : meshLimitRule;
    return computeLimitRule;
}

/// The number of invocations in a workgroup. It saturates, since three 32-bit factors can overflow 64 bits.
constexpr std::uint64_t invocations(const Workgroup& workgroup) {
    const std::uint64_t plane = std::uint64_t{workgroup[0]} * workgroup[1];
    const bool overflows = plane > UINT32_MAX && workgroup[2] > UINT64_MAX / plane;
    return overflows ? UINT64_MAX : plane * workgroup[2];
}

inline constexpr std::array axisNames{"local_size_x", "local_size_y", "local_size_z"};

/// Returns the error `values` with the name of a workgroup axis, and the id of any spec constant that sets that axis.
constexpr Error aboutAxis(const Shader& shader, std::size_t axis, Error values = {}) {
    values.name = axisNames[axis];
    values.id = shader.workgroupConstants[axis].value_or(0);
    values.followsConstant = shader.workgroupConstants[axis].has_value();
    return values;
}

/// Checks the rules on a workgroup's size that do not depend on the device.
constexpr Violation checkWorkgroupIsValid(const Shader& shader, const Workgroup& workgroup) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (workgroup[axis] != 0) continue;
        const Error values = aboutAxis(shader, axis);
        if (!values.followsConstant)
            return errorOf({eInvalidWorkgroup}, values, "{name} is 0", "Give the shader a workgroup size");
        return errorOf({eInvalidWorkgroup}, values, "{name} is 0 after specialization constant {id} is applied",
                       "Give that constant another value with {specialize}");
    }
    for (std::size_t axis = 0; axis < 2 && shader.uses.contains(eDerivativeQuads); ++axis) {
        if (workgroup[axis] % 2 == 0) continue;
        return errorOf({eInvalidWorkgroup, "VUID-StandaloneSpirv-DerivativeGroupQuadsKHR-10151"},
                       aboutAxis(shader, axis, {.found = workgroup[axis]}),
                       "{axis} is {found}, but derivatives in quads need an even number", "Make it even");
    }
    if (!shader.uses.contains(eDerivativeLinear) || invocations(workgroup) % 4 == 0) return {};
    return errorOf(
        {eInvalidWorkgroup, "VUID-StandaloneSpirv-DerivativeGroupLinearKHR-10152"}, {.found = invocations(workgroup)},
        "The workgroup has {found} invocations, but linear derivatives need groups of 4", "Make that a multiple of 4");
}

constexpr Violation checkWorkgroup(const Capabilities& device, const Shader& shader, const Workgroup& workgroup) {
    if (Violation violation = checkWorkgroupIsValid(shader, workgroup)) return violation;
    const LimitRule& rule = limitRuleOf(shader);
    const WorkgroupLimits& limits = device.*rule.limits;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (workgroup[axis] <= limits.size[axis]) continue;
        return errorOf({eWorkgroupTooLarge, rule.vuids[axis], rule.sizeName},
                       aboutAxis(shader, axis, {.found = workgroup[axis], .allowed = limits.size[axis]}),
                       "{axis} is {found}, but this device's {limit} is {allowed}", "Shrink the workgroup");
    }
    if (invocations(workgroup) <= limits.invocations) return {};
    return errorOf({eWorkgroupTooLarge, rule.vuids[3], rule.invocationsName},
                   {.found = invocations(workgroup), .allowed = limits.invocations},
                   "The workgroup has {found} invocations, but this device's {limit} is {allowed}",
                   "Shrink the workgroup");
}

/// The bytes of shared memory that a stage may use: the device's limit, or Vulkan's minimum if that is unknown.
constexpr std::uint32_t sharedMemoryLimit(const Capabilities& device, const LimitRule& rule) {
    return (device.*rule.limits).sharedMemory != 0 ? (device.*rule.limits).sharedMemory : rule.guaranteedMemory;
}

constexpr Violation checkSharedMemory(const Capabilities& device, const Shader& shader, std::uint64_t bytes) {
    const LimitRule& rule = limitRuleOf(shader);
    const std::uint32_t most = (device.*rule.limits).sharedMemory;
    if (rule.memoryName.empty()) return {};
    if (bytes == Shader::unknownMemory) {
        return errorOf({eUnknownLimit}, "The shader keeps a type of unknown size in shared memory, which may not fit",
                       "Use a newer vk-subgroup, or set the Shader's sharedMemory yourself");
    }
    const bool reserves = shader.uses.contains(eSplitBarrier) && shader.stage == VK_SHADER_STAGE_COMPUTE_BIT;
    const std::uint32_t reserved = reserves ? device.splitBarrierReservedSharedMemory : 0;
    const std::uint32_t room = sharedMemoryLimit(device, rule);
    if (bytes <= room && reserved <= room - bytes) return {};
    constexpr const char* fix = "Shrink its shared arrays";
    const Error numbers{.found = bytes, .allowed = reserved < room ? room - reserved : 0};
    if (most == 0) {
        return errorOf({eUnknownLimit, {}, rule.memoryName}, numbers,
                       "The shader uses {found} bytes of shared memory, and this device's {limit} is unknown",
                       "State that limit, or stay within the {allowed} bytes that every device has");
    }
    if (bytes <= most) {
        return errorOf({eSharedMemoryTooLarge, "VUID-RuntimeSpirv-OpControlBarrierArriveEXT-13562",
                        "splitBarrierReservedSharedMemory"},
                       numbers,
                       "The shader uses {found} bytes of shared memory, but its split barrier leaves {allowed}", fix);
    }
    return errorOf({eSharedMemoryTooLarge, rule.vuids[4], rule.memoryName}, {.found = bytes, .allowed = most},
                   "The shader uses {found} bytes of shared memory, but this device's {limit} is {allowed}", fix);
}

} // namespace vksg::detail
