#pragma once

#include "feature.hpp"
#include "flags.hpp"
#include "size.hpp"

namespace vksg {

/// Invocations along x, y and z.
using Workgroup = std::array<std::uint32_t, 3>;

/// All zero where the device does not have the stage.
struct WorkgroupLimits {
    std::uint32_t invocations = 0;
    Workgroup size{};
    std::uint32_t sharedMemory = 0; ///< In bytes. With 0, only what Vulkan demands of every device is granted.

    friend constexpr bool operator==(const WorkgroupLimits&, const WorkgroupLimits&) = default;
};

/// What a device reports, under Vulkan's names and uncorrected; 0 stands for "not reported".
/// Edit it freely, to mask a driver bug or to stand in for another GPU.
struct Capabilities {
    std::uint32_t apiVersion = VK_API_VERSION_1_0; ///< The usable one: the lower of the instance's and the device's.
    std::uint32_t vendorID = 0;
    std::uint32_t driverID = 0;                                             ///< A VkDriverId.
    VkQueueFlags queueFlags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT; ///< Of all queue families together.
    StageFlags shaderStages = VK_SHADER_STAGE_ALL; ///< All but those that the device is known to lack.

    std::uint32_t subgroupSize = 0;         ///< The default size.
    StageFlags supportedStages = 0;         ///< Those that have subgroup operations.
    OperationFlags supportedOperations = 0; ///< For rotate and partitioned, `features` decides.
    bool quadOperationsInAllStages = false;

    std::uint32_t minSubgroupSize = 0;
    std::uint32_t maxSubgroupSize = 0;
    std::uint32_t maxComputeWorkgroupSubgroups = 0;
    StageFlags requiredSubgroupSizeStages = 0;

    FeatureSet features{}; ///< Supported, which is not yet enabled.

    WorkgroupLimits compute{};
    WorkgroupLimits task{};
    WorkgroupLimits mesh{};
    WorkgroupLimits taskNV{};
    WorkgroupLimits meshNV{};

    StageFlags cooperativeMatrixSupportedStages = 0;
    std::uint32_t cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = 0;
    std::uint32_t subgroupRotateRevision = 0;           ///< Of VK_KHR_shader_subgroup_rotate.
    std::uint32_t splitBarrierReservedSharedMemory = 8; ///< Unless it is reported, the most that Vulkan allows.

    friend constexpr bool operator==(const Capabilities&, const Capabilities&) = default;
};

/// A device's capabilities and the features that it was created with. Decisions take only this.
struct EnabledCapabilities {
    /// No device yet: every decision is a rejection.
    constexpr EnabledCapabilities() = default;
    constexpr EnabledCapabilities(const Capabilities& device, FeatureSet turnedOn)
        : supported(device), enabled(turnedOn & device.features) {}

    [[nodiscard]] constexpr FeatureSet usable() const { return enabled & supported.features; }

    Capabilities supported{.shaderStages = 0};
    FeatureSet enabled;

    friend constexpr bool operator==(const EnabledCapabilities&, const EnabledCapabilities&) = default;
};

/// As if every supported feature were enabled: for choosing a device, and for checks without one.
[[nodiscard]] constexpr EnabledCapabilities assumeEnabled(const Capabilities& supported) {
    return {supported, supported.features};
}

namespace detail {

/// The x of the device's usable version, Vulkan 1.x.
constexpr std::uint32_t vulkanMinor(const Capabilities& device) { return VK_API_VERSION_MINOR(device.apiVersion); }

/// minSubgroupSize..maxSubgroupSize, or nothing if those are no range of sizes.
constexpr SizeSet reportedRange(const Capabilities& device) {
    const auto smallest = SubgroupSize::from(device.minSubgroupSize);
    const auto largest = SubgroupSize::from(device.maxSubgroupSize);
    return smallest && largest ? SizeSet::between(*smallest, *largest) : SizeSet{};
}

} // namespace detail
} // namespace vksg
