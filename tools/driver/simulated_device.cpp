#include "simulated_device.hpp"

#include <vk_subgroup/devices.hpp>

#include <algorithm>
#include <map>

namespace vksg::driver {
namespace {

/// The conformance version that the imitated device reports, or zeros. Some programs skip a device that has none.
VkConformanceVersion conformanceOf(std::string_view id) {
    const std::map<std::string_view, VkConformanceVersion> reported{
        {"nvidia", {1, 4, 1, 0}},     {"amdGcn", {1, 4, 0, 0}},       {"amdGcnWindows", {1, 3, 3, 1}},
        {"amdRdna", {1, 2, 7, 1}},    {"amdRdna4", {1, 4, 0, 0}},     {"amdRdnaOldDriver", {1, 2, 0, 2}},
        {"intelUhd", {1, 4, 0, 0}},   {"intelArc", {1, 4, 0, 0}},     {"intelXe2", {1, 4, 0, 0}},
        {"appleM3", {1, 3, 8, 0}},    {"adreno506", {1, 2, 0, 1}},    {"adreno650", {1, 2, 0, 1}},
        {"adreno830", {1, 3, 8, 0}},  {"adrenoTurnip", {1, 2, 7, 1}}, {"maliG52", {1, 1, 4, 3}},
        {"maliG710", {1, 3, 8, 4}},   {"powerVrRogue", {1, 1, 3, 1}}, {"lavapipe", {1, 3, 1, 1}},
        {"swiftShader", {1, 3, 3, 1}}};
    return reported.contains(id) ? reported.at(id) : VkConformanceVersion{};
}

std::optional<SubgroupSize> sizeNamed(std::string_view text) {
    for (const SubgroupSize size : SizeSet::all())
        if (text == std::to_string(size.value())) return size;
    return std::nullopt;
}

/// Makes a generic desktop GPU, with no vendor ID, whose only subgroup size is `size`.
SimulatedDevice deviceOfSize(SubgroupSize size) {
    Capabilities device = devices::nvidia.capabilities;
    device.vendorID = device.driverID = 0;
    device.subgroupSize = device.minSubgroupSize = device.maxSubgroupSize = size.value();
    device.maxComputeWorkgroupSubgroups = device.compute.invocations / size.value();
    device.compute.size.fill(device.compute.invocations);
    if (size.value() < 4) { // Vulkan allows quad operations and uniform control flow only from size 4 up.
        device.supportedOperations &= ~VkSubgroupFeatureFlags{VK_SUBGROUP_FEATURE_QUAD_BIT};
        device.quadOperationsInAllStages = false;
        device.features.set(Feature::eShaderSubgroupUniformControlFlow, false);
    }
    return {"GPU with subgroups of " + std::to_string(size.value()), device, size, conformanceOf(devices::nvidia.id)};
}

std::optional<SimulatedDevice> deviceNamed(std::string_view name) {
    if (const std::optional<SubgroupSize> size = sizeNamed(name)) return deviceOfSize(*size);
    const auto* found = std::ranges::find(devices::all, name, &ReferenceDevice::id);
    if (found == devices::all.end()) return std::nullopt;
    const SubgroupSize usual = widths(found->capabilities).nearest(found->capabilities.subgroupSize);
    return SimulatedDevice{std::string{found->name}, found->capabilities, usual, conformanceOf(found->id)};
}

/// Drops the subgroup sizes at which the workgroup would exceed maxComputeWorkgroupSubgroups, as real drivers do.
SizeSet wideEnough(SizeSet sizes, const Capabilities& device, const Workgroup& workgroup) {
    const std::uint64_t invocations = std::uint64_t{workgroup[0]} * workgroup[1] * workgroup[2];
    const std::uint64_t most = device.maxComputeWorkgroupSubgroups;
    while (most != 0 && sizes.hasSeveral() && sizes.smallest().value() * most < invocations)
        sizes = sizes - SizeSet{sizes.smallest()};
    return sizes;
}

} // namespace

std::optional<SimulatedDevice> findSimulatedDevice(std::string_view text) {
    const std::size_t colon = text.find(':');
    std::optional<SimulatedDevice> device = deviceNamed(text.substr(0, colon));
    if (!device || colon == std::string_view::npos) return device;
    const std::optional<SubgroupSize> width = sizeNamed(text.substr(colon + 1));
    if (!width || !widths(device->capabilities).contains(*width)) return std::nullopt;
    device->width = *width;
    return device;
}

Subgroups subgroupsOf(const SimulatedDevice& device, std::uint32_t spirv, const Workgroup& workgroup,
                      const Controls& controls) {
    const auto expected = expectedSubgroups(device.capabilities, spirv, controls);
    const SizeSet sizes = wideEnough(expected.widths, device.capabilities, workgroup);
    const SubgroupSize lanes = sizes.nearest(device.width.value());
    const bool mayBeShort = expected.builtInSize && sizes != SizeSet{*expected.builtInSize};
    return {.widths = sizes,
            .behaviour = {.size = expected.builtInSize.value_or(lanes).value(), .lanes = lanes.value()},
            .mayBeShort = mayBeShort,
            .full = !mayBeShort && workgroup[0] % sizes.largest().value() == 0};
}

} // namespace vksg::driver
