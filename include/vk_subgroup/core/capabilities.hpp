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
    std::uint32_t sharedMemory = 0; ///< In bytes; with 0, the minimum that Vulkan guarantees is assumed.

    friend constexpr bool operator==(const WorkgroupLimits&, const WorkgroupLimits&) = default;
};

/// What a device reports, under Vulkan's names and uncorrected; 0 stands for "not reported".
/// Edit it freely, to mask a driver bug or to stand in for another GPU.
struct Capabilities {
    std::uint32_t apiVersion = VK_API_VERSION_1_0; ///< The lower of the instance's and the device's version.
    std::uint32_t vendorID = 0;
    std::uint32_t driverID = 0;                                             ///< A VkDriverId.
    VkQueueFlags queueFlags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT; ///< The union over all queue families.
    StageFlags shaderStages = VK_SHADER_STAGE_ALL; ///< Every stage that the device is not known to lack.

    std::uint32_t subgroupSize = 0;         ///< The default subgroup size.
    StageFlags supportedStages = 0;         ///< The stages that have subgroup operations.
    OperationFlags supportedOperations = 0; ///< Rotate and partitioned support is read from `features`.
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
    /// Describes no device, so every request is rejected.
    constexpr EnabledCapabilities() = default;
    constexpr EnabledCapabilities(const Capabilities& device, FeatureSet turnedOn)
        : supported(device), enabled(turnedOn & device.features) {}

    [[nodiscard]] constexpr FeatureSet usable() const { return enabled & supported.features; }

    Capabilities supported{.shaderStages = 0};
    FeatureSet enabled;

    friend constexpr bool operator==(const EnabledCapabilities&, const EnabledCapabilities&) = default;
};

/// The capabilities as if every supported feature were enabled, for choosing a device or for checking without one.
[[nodiscard]] constexpr EnabledCapabilities assumeEnabled(const Capabilities& supported) {
    return {supported, supported.features};
}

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
} // namespace vksg
