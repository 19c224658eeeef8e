#pragma once

#include "feature.hpp"
#include "flags.hpp"
#include "size.hpp"

namespace vksg {

/// A workgroup's size in invocations along x, y and z.
using Workgroup = std::array<std::uint32_t, 3>;

/// One shader stage's limits on a workgroup. They are all zero if the device does not have that stage.
struct WorkgroupLimits {
    std::uint32_t invocations = 0;
    Workgroup size{};
    std::uint32_t sharedMemory = 0; ///< The limit in bytes. If it is 0, Vulkan's guaranteed minimum is assumed.

    friend constexpr bool operator==(const WorkgroupLimits&, const WorkgroupLimits&) = default;
};

/// The subgroup properties, features and limits that a GPU reports, under Vulkan's names; 0 means "not reported". Edit
/// them freely, to mask a driver bug or to stand in for another GPU.
struct Capabilities {
    std::uint32_t apiVersion = VK_API_VERSION_1_0; ///< The lower of the instance's and the device's version.
    std::uint32_t vendorID = 0;
    std::uint32_t driverID = 0;                                             ///< A VkDriverId value.
    VkQueueFlags queueFlags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT; ///< The flags of all queue families, ORed.
    StageFlags shaderStages = VK_SHADER_STAGE_ALL; ///< Every stage that the device is not known to lack.

    std::uint32_t subgroupSize = 0;         ///< The default subgroup size.
    StageFlags supportedStages = 0;         ///< The stages that have subgroup operations.
    OperationFlags supportedOperations = 0; ///< Support for rotate and partitioned operations is read from `features`.
    bool quadOperationsInAllStages = false;

    std::uint32_t minSubgroupSize = 0;
    std::uint32_t maxSubgroupSize = 0;
    std::uint32_t maxComputeWorkgroupSubgroups = 0;
    StageFlags requiredSubgroupSizeStages = 0;

    FeatureSet features{}; ///< The features that are supported, whether or not they are enabled.

    WorkgroupLimits compute{};
    WorkgroupLimits task{};
    WorkgroupLimits mesh{};
    WorkgroupLimits taskNV{};
    WorkgroupLimits meshNV{};

    StageFlags cooperativeMatrixSupportedStages = 0;
    std::uint32_t cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = 0;
    std::uint32_t subgroupRotateRevision = 0;           ///< The revision of VK_KHR_shader_subgroup_rotate.
    std::uint32_t splitBarrierReservedSharedMemory = 8; ///< In bytes; the default is Vulkan's maximum.

    friend constexpr bool operator==(const Capabilities&, const Capabilities&) = default;
};

/// A device's capabilities together with the features that it was created with. Builders and choose() take this.
struct EnabledCapabilities {
    /// Makes a placeholder that describes no device. Choosing a subgroup size with it always fails.
    constexpr EnabledCapabilities() = default;
    constexpr EnabledCapabilities(const Capabilities& device, FeatureSet turnedOn)
        : supported(device), enabled(turnedOn & device.features) {}

    [[nodiscard]] constexpr FeatureSet usable() const { return enabled & supported.features; }

    Capabilities supported{.shaderStages = 0};
    FeatureSet enabled;

    friend constexpr bool operator==(const EnabledCapabilities&, const EnabledCapabilities&) = default;
};

/// The capabilities as if every supported feature were enabled, for choosing a device or for checking without one.
[[nodiscard]] constexpr EnabledCapabilities assumeEnabled(const Capabilities& gpu) { return {gpu, gpu.features}; }

namespace detail {

/// The minor number of the Vulkan version that can be used on the device, such as 3 for Vulkan 1.3.
constexpr std::uint32_t vulkanMinor(const Capabilities& device) { return VK_API_VERSION_MINOR(device.apiVersion); }

/// The sizes from minSubgroupSize to maxSubgroupSize; empty if the two do not form a valid range.
constexpr SizeSet reportedRange(const Capabilities& device) {
    const auto smallest = SubgroupSize::from(device.minSubgroupSize);
    const auto largest = SubgroupSize::from(device.maxSubgroupSize);
    return smallest && largest ? SizeSet::between(*smallest, *largest) : SizeSet{};
}

} // namespace detail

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
    if (minor == 0) return broken;
    const auto expect = [&](Promise promise, bool applies, bool holds) { broken.set(promise, applies && !holds); };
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
