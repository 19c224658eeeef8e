#include "fixtures.hpp"

#include <set>

using namespace vksg;
using namespace test;

namespace {

std::multiset<std::string> extensionsOf(const vk::DeviceCreateInfo& info) {
    return {info.ppEnabledExtensionNames, info.ppEnabledExtensionNames + info.enabledExtensionCount};
}

Capabilities adreno650WithoutSpirv14() {
    Capabilities device = devices::adreno650.capabilities;
    device.features.set(Feature::eSpirv14, false);
    return device;
}

} // namespace

TEST_CASE("Below 1.3 the extension is added beside the caller's, once") {
    const Capabilities supported = adreno650WithoutSpirv14();
    const std::vector own{"VK_KHR_swapchain", "VK_KHR_shader_subgroup_extended_types"};
    vk::PhysicalDevice16BitStorageFeatures storage{VK_TRUE};
    const vk::DeviceCreateInfo given{{}, {}, {}, own, nullptr, &storage};
    CHECK(enabled(supported, given).enabled.empty());

    const DeviceSetup once{supported, given};
    const DeviceSetup twice{supported, once.createInfo()};
    vk::DeviceCreateInfo info = twice.createInfo();
    CHECK(extensionsOf(info) == std::multiset<std::string>{own[0], own[1], "VK_EXT_subgroup_size_control"});
    CHECK(chainOf(info) ==
          typesOf<vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures, vk::PhysicalDeviceSubgroupSizeControlFeatures,
                  vk::PhysicalDevice16BitStorageFeatures>());
    CHECK(twice.enabled() == assumeEnabled(supported));

    info.enabledExtensionCount = 2;
    CHECK(enabled(supported, info).enabled == FeatureSet{Feature::eShaderSubgroupExtendedTypes});
}

TEST_CASE("A feature is set in a copy of the caller's struct that holds it") {
    const Capabilities supported = devices::swiftShader.capabilities;
    vk::PhysicalDeviceVulkan12Features vulkan12;
    auto vulkan13 = vk::PhysicalDeviceVulkan13Features{}.setDynamicRendering(VK_TRUE).setPNext(&vulkan12);
    const vk::PhysicalDeviceRobustness2FeaturesEXT robustness{VK_FALSE, VK_FALSE, VK_TRUE, &vulkan13};
    const DeviceSetup aggregates{supported, vk::DeviceCreateInfo{}.setPNext(&robustness)};
    const vk::DeviceCreateInfo info = aggregates.createInfo();
    CHECK(aggregates.enabled() == assumeEnabled(supported));
    CHECK(chainOf(info) == typesOf<vk::PhysicalDeviceRobustness2FeaturesEXT, vk::PhysicalDeviceVulkan13Features,
                                   vk::PhysicalDeviceVulkan12Features>());
    CHECK(linked<vk::PhysicalDeviceRobustness2FeaturesEXT>(info).nullDescriptor == VK_TRUE);
    CHECK(linked<vk::PhysicalDeviceVulkan13Features>(info).setPNext(&vulkan12) ==
          vk::PhysicalDeviceVulkan13Features{vulkan13}
              .setSubgroupSizeControl(VK_TRUE)
              .setComputeFullSubgroups(VK_TRUE)
              .setMaintenance4(VK_TRUE));
    CHECK(info.enabledExtensionCount == 0);

    const vk::PhysicalDeviceSubgroupSizeControlFeatures control{VK_FALSE, VK_FALSE, &vulkan12};
    const c::DeviceSetup single{supported, vk::DeviceCreateInfo{}.setPNext(&control)};
    CHECK(single.enabled() == assumeEnabled(supported));
    CHECK(chainOf(single.createInfo()) ==
          typesOf<vk::PhysicalDeviceMaintenance4Features, vk::PhysicalDeviceSubgroupSizeControlFeatures,
                  vk::PhysicalDeviceVulkan12Features>());

    CHECK((vulkan13.subgroupSizeControl == VK_FALSE && control.subgroupSizeControl == VK_FALSE));
    CHECK(vulkan12 == vk::PhysicalDeviceVulkan12Features{});
}

TEST_CASE("Nothing unsupported is turned on, and cooperative matrices are left to the application") {
    const DeviceSetup none{devices::adreno506.capabilities, {}};
    CHECK(none.createInfo() == vk::DeviceCreateInfo{});

    const FeatureSet on = DeviceSetup{devices::nvidia.capabilities, {}}.enabled().enabled;
    CHECK(on.contains(Feature::eShaderSMBuiltins));
    CHECK_FALSE(on.containsAny({Feature::eSubgroupBroadcastDynamicId, Feature::eCooperativeMatrix,
                                Feature::eCooperativeMatrixNV, Feature::eShaderObject}));
}

TEST_CASE("Behind a struct that the library does not know, a feature is already on or set-up fails") {
    const Capabilities supported = devices::swiftShader.capabilities;
    vk::PhysicalDeviceVulkan13Features vulkan13;
    const detail::StructHeader future{1'000'999'000, &vulkan13};
    const auto info = vk::DeviceCreateInfo{}.setPNext(&future);

    const Error error = rejected(DeviceSetup::from(supported, info), eConflict);
    CHECK((error.limit == "subgroupSizeControl" && error.found == future.sType));
    CHECK(throws(eConflict, [&] { return c::DeviceSetup{supported, info}; }));

    vulkan13.setSubgroupSizeControl(VK_TRUE).setComputeFullSubgroups(VK_TRUE).setMaintenance4(VK_TRUE);
    const DeviceSetup setup{supported, info};
    CHECK(setup.enabled().enabled.contains(Feature::eSubgroupSizeControl));
    CHECK(detail::findInChain(setup.createInfo().pNext, future.sType) == &future);
}

TEST_CASE("A structure chain's own structs are copied whatever they are") {
    const vk::StructureChain<vk::DeviceCreateInfo, vk::DeviceDeviceMemoryReportCreateInfoEXT,
                             vk::PhysicalDeviceVulkan13Features>
        chain;
    rejected(DeviceSetup::from(devices::swiftShader.capabilities, chain.get()), eConflict);
    CHECK(DeviceSetup{devices::swiftShader.capabilities, chain}.enabled().enabled.contains(
        Feature::eSubgroupSizeControl));
}
