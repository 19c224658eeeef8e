#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <string_view>

/// Vulkan's stage and operation bits, and what messages call them.
namespace vksg::detail {

// Headers before 1.3.276 lack the rotate bits.
inline constexpr VkSubgroupFeatureFlags partitionedBit = 0x100;
inline constexpr VkSubgroupFeatureFlags rotateBit = 0x200;
inline constexpr VkSubgroupFeatureFlags rotateClusteredBit = 0x400;

struct NamedBit {
    std::uint32_t bit;
    std::string_view name;
};

inline constexpr std::array<NamedBit, 14> stageNames{{
    {VK_SHADER_STAGE_VERTEX_BIT, "vertex"},
    {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, "tessellation-control"},
    {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, "tessellation-evaluation"},
    {VK_SHADER_STAGE_GEOMETRY_BIT, "geometry"},
    {VK_SHADER_STAGE_FRAGMENT_BIT, "fragment"},
    {VK_SHADER_STAGE_COMPUTE_BIT, "compute"},
    {VK_SHADER_STAGE_TASK_BIT_EXT, "task"},
    {VK_SHADER_STAGE_MESH_BIT_EXT, "mesh"},
    {VK_SHADER_STAGE_RAYGEN_BIT_KHR, "raygen"},
    {VK_SHADER_STAGE_ANY_HIT_BIT_KHR, "any-hit"},
    {VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, "closest-hit"},
    {VK_SHADER_STAGE_MISS_BIT_KHR, "miss"},
    {VK_SHADER_STAGE_INTERSECTION_BIT_KHR, "intersection"},
    {VK_SHADER_STAGE_CALLABLE_BIT_KHR, "callable"},
}};

inline constexpr std::array<NamedBit, 11> operationNames{{
    {VK_SUBGROUP_FEATURE_BASIC_BIT, "basic"},
    {VK_SUBGROUP_FEATURE_VOTE_BIT, "vote"},
    {VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, "arithmetic"},
    {VK_SUBGROUP_FEATURE_BALLOT_BIT, "ballot"},
    {VK_SUBGROUP_FEATURE_SHUFFLE_BIT, "shuffle"},
    {VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT, "shuffle-relative"},
    {VK_SUBGROUP_FEATURE_CLUSTERED_BIT, "clustered"},
    {VK_SUBGROUP_FEATURE_QUAD_BIT, "quad"},
    {partitionedBit, "partitioned"},
    {rotateBit, "rotate"},
    {rotateClusteredBit, "rotate-clustered"},
}};

/// The name of the lowest bit of `mask`.
constexpr std::string_view nameOfBit(const auto& names, std::uint32_t mask) {
    for (const NamedBit& entry : names) {
        if ((entry.bit & mask) != 0) return entry.name;
    }
    return "unknown";
}

constexpr bool has(VkFlags mask, VkFlags bits) { return (mask & bits) != 0; }

constexpr bool hasWorkgroup(VkShaderStageFlagBits stage) {
    return has(VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT, stage);
}

} // namespace vksg::detail
