#pragma once

#include "feature.hpp"
#include "flags.hpp"
#include "size.hpp"

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>

namespace vksg {

/// Invocations along x, y and z.
using Workgroup = std::array<std::uint32_t, 3>;

/// All zero where the device does not have the stage.
struct WorkgroupLimits {
    std::uint32_t invocations = 0;
    Workgroup size{};

    friend constexpr bool operator==(const WorkgroupLimits&, const WorkgroupLimits&) = default;
};

/// What a device reports, under Vulkan's names and uncorrected; 0 stands for "not reported".
/// Edit it freely, to mask a driver bug or to stand in for another GPU.
struct Capabilities {
    std::uint32_t apiVersion = VK_API_VERSION_1_0; ///< The usable one: the lower of the instance's and the device's.
    std::uint32_t vendorID = 0;
    std::uint32_t driverID = 0;                                             ///< A VkDriverId.
    VkQueueFlags queueFlags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT; ///< Of all queue families together.

    std::uint32_t subgroupSize = 0; ///< The default size.
    VkShaderStageFlags supportedStages = 0;
    VkSubgroupFeatureFlags supportedOperations = 0; ///< For rotate and partitioned, `features` decides.
    bool quadOperationsInAllStages = false;

    std::uint32_t minSubgroupSize = 0;
    std::uint32_t maxSubgroupSize = 0;
    std::uint32_t maxComputeWorkgroupSubgroups = 0;
    VkShaderStageFlags requiredSubgroupSizeStages = 0;

    FeatureSet features{}; ///< Supported, which is not yet enabled.

    WorkgroupLimits compute{};
    WorkgroupLimits task{};
    WorkgroupLimits mesh{};
    WorkgroupLimits taskNV{};
    WorkgroupLimits meshNV{};

    VkShaderStageFlags cooperativeMatrixSupportedStages = 0;
    std::uint32_t cooperativeMatrixWorkgroupScopeMaxWorkgroupSize = 0;

    friend constexpr bool operator==(const Capabilities&, const Capabilities&) = default;
};

/// A device's capabilities and the features that it was created with. Decisions take only this.
struct EnabledCapabilities {
    constexpr EnabledCapabilities(const Capabilities& device, FeatureSet turnedOn)
        : supported(device), enabled(turnedOn & device.features) {}

    [[nodiscard]] constexpr FeatureSet usable() const { return enabled & supported.features; }

    Capabilities supported;
    FeatureSet enabled;

    friend constexpr bool operator==(const EnabledCapabilities&, const EnabledCapabilities&) = default;
};

/// As if every supported feature were enabled: for choosing a device, and for checks without one.
[[nodiscard]] constexpr EnabledCapabilities assumeEnabled(const Capabilities& supported) {
    return {supported, supported.features};
}

namespace detail {

inline constexpr std::uint32_t intelVendor = 0x8086;
inline constexpr std::uint32_t appleVendor = 0x106B;

constexpr std::uint32_t vulkanMinor(const Capabilities& device) { return (device.apiVersion >> 12U) & 0x3FFU; }

/// minSubgroupSize..maxSubgroupSize, or nothing if those are no range of sizes.
constexpr SizeSet reportedRange(const Capabilities& device) {
    const auto smallest = SubgroupSize::from(device.minSubgroupSize);
    const auto largest = SubgroupSize::from(device.maxSubgroupSize);
    return smallest && largest ? SizeSet::between(*smallest, *largest) : SizeSet{};
}

/// Adds the features that are only an extension, given a test of whether the device offers one.
template <class Offers>
constexpr void addBareExtensions(Capabilities& device, Offers offers) {
    for (const FeatureOrigin& origin : featureOrigins) {
        if (isBareExtension(origin.feature)) device.features.set(origin.feature, offers(origin.feature));
    }
    if (!has(device.supportedOperations, partitionedBit)) device.features.set(Feature::eSubgroupPartitionedNV, false);
}

/// MoltenVK cannot set the width of a GPU that is not Apple's: it reports 64 and runs 32, whatever the flags.
constexpr bool honoursDefaultSize(const Capabilities& device) {
    return device.driverID != VK_DRIVER_ID_MOLTENVK || device.vendorID == appleVendor;
}

} // namespace detail

/// The sizes that the driver may really run when nothing pins one. Empty if the report does not tell.
[[nodiscard]] constexpr SizeSet widths(const Capabilities& device) {
    const SizeSet range = detail::reportedRange(device);
    const auto defaultSize = SubgroupSize::from(device.subgroupSize);
    if (!defaultSize) return device.subgroupSize == 0 ? range : SizeSet{};
    if (range.contains(*defaultSize)) return range;
    // Intel's drivers without size control report 32 and compile for 8, 16 or 32.
    if (range.empty() && device.vendorID == detail::intelVendor && *defaultSize == 32) return SizeSet::between(8, 32);
    const SizeSet reported = range | SizeSet{*defaultSize};
    return SizeSet::between(reported.smallest(), reported.largest());
}

} // namespace vksg
