#pragma once

#include "flags.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <string_view>

/// What messages call Vulkan's stage and operation bits.
namespace vksg {
namespace detail {

// Headers before 1.3.276 lack the rotate bits.
inline constexpr VkSubgroupFeatureFlags partitionedBit = 0x100;
inline constexpr VkSubgroupFeatureFlags rotateBit = 0x200;
inline constexpr VkSubgroupFeatureFlags rotateClusteredBit = 0x400;

constexpr bool has(VkFlags mask, VkFlags bits) { return (mask & bits) != 0; }

template <std::size_t Count>
constexpr std::string_view nameOfLowestBit(VkFlags mask, const std::array<const char*, Count>& names) {
    const auto index = static_cast<std::size_t>(std::countr_zero(mask));
    return index < Count ? names[index] : "";
}

} // namespace detail

/// The name of the lowest bit, such as "compute". It is empty for a bit that is no stage.
[[nodiscard]] constexpr std::string_view stageName(VkShaderStageFlags stage) {
    return detail::nameOfLowestBit(stage, std::array{"vertex", "tessellation-control", "tessellation-evaluation",
                                                     "geometry", "fragment", "compute", "task", "mesh", "raygen",
                                                     "any-hit", "closest-hit", "miss", "intersection", "callable"});
}

/// The name of the lowest bit, such as "ballot". It is empty for a bit that is no kind of operation.
[[nodiscard]] constexpr std::string_view operationName(VkSubgroupFeatureFlags operation) {
    return detail::nameOfLowestBit(operation,
                                   std::array{"basic", "vote", "arithmetic", "ballot", "shuffle", "shuffle-relative",
                                              "clustered", "quad", "partitioned", "rotate", "rotate-clustered"});
}

/// The same for Vulkan-Hpp's types.
[[nodiscard]] constexpr std::string_view stageName(detail::HppBits<VkShaderStageFlagBits> auto stage) {
    return stageName(static_cast<VkFlags>(stage));
}
[[nodiscard]] constexpr std::string_view operationName(detail::HppBits<VkSubgroupFeatureFlagBits> auto operation) {
    return operationName(static_cast<VkFlags>(operation));
}

} // namespace vksg
