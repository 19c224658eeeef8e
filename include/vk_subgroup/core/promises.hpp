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
    using enum Promise;
    const std::uint32_t minor = detail::vulkanMinor(device);
    const SizeSet range = detail::reportedRange(device);
    const auto defaultSize = SubgroupSize::from(device.subgroupSize);
    const auto supports = [&](FeatureSet features) { return device.features.containsAll(features); };
    const auto lists = [&](VkFlags operations) { return (device.supportedOperations & operations) == operations; };
    const bool runsShaders = detail::has(device.queueFlags, VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
    const bool claimsRange = supports({eSubgroupSizeControl}) || (device.minSubgroupSize | device.maxSubgroupSize) != 0;

    EnumSet<Promise> broken;
    const auto expect = [&](Promise promise, bool applies, bool holds) {
        broken.set(promise, minor >= 1 && applies && !holds);
    };
    expect(eValidDefaultSize, runsShaders, defaultSize.has_value());
    expect(eValidRange, runsShaders && claimsRange, !range.empty());
    expect(eDefaultSizeInRange, !range.empty(), defaultSize && range.contains(*defaultSize));
    expect(eBasicOperations, runsShaders, lists(VK_SUBGROUP_FEATURE_BASIC_BIT));
    expect(eComputeStage, detail::has(device.queueFlags, VK_QUEUE_COMPUTE_BIT),
           detail::has(device.supportedStages, VK_SHADER_STAGE_COMPUTE_BIT));
    expect(eQuadsHaveFourLanes, lists(VK_SUBGROUP_FEATURE_QUAD_BIT),
           device.subgroupSize >= 4 && (range.empty() || device.minSubgroupSize >= 4));
    expect(eUniformControlFlowHasFourLanes, supports({eShaderSubgroupUniformControlFlow}), device.subgroupSize >= 4);
    expect(eQuadControlHasQuads, supports({eShaderQuadControl}), lists(VK_SUBGROUP_FEATURE_QUAD_BIT));
    expect(ePartitionedBit, supports({eShaderSubgroupPartitioned}), lists(detail::partitionedBit));
    expect(eVulkan12Features, minor >= 2, supports({eShaderSubgroupExtendedTypes, eSubgroupBroadcastDynamicId}));
    expect(eVulkan13Features, minor >= 3, supports({eSubgroupSizeControl, eComputeFullSubgroups, eMaintenance4}));
    expect(eVulkan14Features, minor >= 4,
           supports({eShaderSubgroupRotate, eShaderSubgroupRotateClustered}) &&
               lists(detail::clusterBits | detail::rotateBit));
    expect(eRotateBits, device.subgroupRotateRevision >= 2,
           (!supports({eShaderSubgroupRotate}) || lists(detail::rotateBit)) &&
               (!supports({eShaderSubgroupRotateClustered}) || lists(detail::rotateClusteredBit)));
    return broken;
}

} // namespace vksg
