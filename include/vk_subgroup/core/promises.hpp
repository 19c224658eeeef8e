#pragma once

#include "capabilities.hpp"

namespace vksg {

/// A promise that the Vulkan specification makes about every device's report. toString() gives its wording.
enum class Promise : std::uint8_t {
    // clang-format off
    eValidDefaultSize, eValidRange, eDefaultSizeInRange, eBasicOperations, eComputeStage, eQuadsHaveFourLanes,
    eUniformControlFlowHasFourLanes, eQuadControlHasQuads, ePartitionedBit, eVulkan12Features, eVulkan13Features,
    eVulkan14Features, eRotateBits,
    // clang-format on
};

[[nodiscard]] constexpr std::string_view toString(Promise promise) {
    constexpr std::array<std::string_view, 13> texts{
        "subgroupSize is a power of two from 1 to 128",
        "minSubgroupSize and maxSubgroupSize are powers of two from 1 to 128, in that order",
        "subgroupSize lies between minSubgroupSize and maxSubgroupSize",
        "a device with a graphics or compute queue supports basic subgroup operations",
        "a device with a compute queue supports subgroups in compute shaders",
        "a device with quad operations has subgroups of at least 4",
        "a device with shaderSubgroupUniformControlFlow has a subgroupSize of at least 4",
        "a device with shaderQuadControl supports quad operations",
        "a device with shaderSubgroupPartitioned lists the partitioned operations",
        "Vulkan 1.2 has shaderSubgroupExtendedTypes and subgroupBroadcastDynamicId",
        "Vulkan 1.3 has subgroupSizeControl, computeFullSubgroups and maintenance4",
        "Vulkan 1.4 has both rotate features, and lists the clustered and both rotate operations",
        "a device with revision 2 of VK_KHR_shader_subgroup_rotate lists the rotate operations that it has",
    };
    return texts[static_cast<std::size_t>(promise)];
}

/// The guarantees of the Vulkan specification that the device's reported capabilities break; none under Vulkan 1.0.
[[nodiscard]] constexpr EnumSet<Promise> brokenPromises(const Capabilities& device) {
    using enum Feature;
    const std::uint32_t minor = detail::vulkanMinor(device);
    const SizeSet range = detail::reportedRange(device);
    const auto defaultSize = SubgroupSize::from(device.subgroupSize);
    const auto supports = [&](FeatureSet features) { return (features - device.features).empty(); };
    const auto lists = [&](VkFlags operations) { return (device.supportedOperations & operations) == operations; };
    const bool runsShaders = detail::has(device.queueFlags, VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
    const bool claimsRange = supports({eSubgroupSizeControl}) || (device.minSubgroupSize | device.maxSubgroupSize) != 0;

    EnumSet<Promise> broken;
    const auto expect = [&](Promise promise, bool applies, bool holds) {
        broken.set(promise, minor >= 1 && applies && !holds);
    };
    expect(Promise::eValidDefaultSize, runsShaders, defaultSize.has_value());
    expect(Promise::eValidRange, runsShaders && claimsRange, !range.empty());
    expect(Promise::eDefaultSizeInRange, !range.empty(), defaultSize && range.contains(*defaultSize));
    expect(Promise::eBasicOperations, runsShaders, lists(VK_SUBGROUP_FEATURE_BASIC_BIT));
    expect(Promise::eComputeStage, detail::has(device.queueFlags, VK_QUEUE_COMPUTE_BIT),
           detail::has(device.supportedStages, VK_SHADER_STAGE_COMPUTE_BIT));
    expect(Promise::eQuadsHaveFourLanes, lists(VK_SUBGROUP_FEATURE_QUAD_BIT),
           device.subgroupSize >= 4 && (range.empty() || device.minSubgroupSize >= 4));
    expect(Promise::eUniformControlFlowHasFourLanes, supports({eShaderSubgroupUniformControlFlow}),
           device.subgroupSize >= 4);
    expect(Promise::eQuadControlHasQuads, supports({eShaderQuadControl}), lists(VK_SUBGROUP_FEATURE_QUAD_BIT));
    expect(Promise::ePartitionedBit, supports({eShaderSubgroupPartitioned}), lists(detail::partitionedBit));
    expect(Promise::eVulkan12Features, minor >= 2,
           supports({eShaderSubgroupExtendedTypes, eSubgroupBroadcastDynamicId}));
    expect(Promise::eVulkan13Features, minor >= 3,
           supports({eSubgroupSizeControl, eComputeFullSubgroups, eMaintenance4}));
    expect(Promise::eVulkan14Features, minor >= 4,
           supports({eShaderSubgroupRotate, eShaderSubgroupRotateClustered}) &&
               lists(VK_SUBGROUP_FEATURE_CLUSTERED_BIT | detail::rotateBit | detail::rotateClusteredBit));
    expect(Promise::eRotateBits, device.subgroupRotateRevision >= 2,
           (!supports({eShaderSubgroupRotate}) || lists(detail::rotateBit)) &&
               (!supports({eShaderSubgroupRotateClustered}) || lists(detail::rotateClusteredBit)));
    return broken;
}

} // namespace vksg
