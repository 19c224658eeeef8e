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
    vk::DeviceCreateInfo info{{}, {}, {}, own, nullptr, &storage};
    CHECK(enabled(supported, info).enabled.empty());

    DeviceFeatures first{supported};
    first.addTo(info);
    DeviceFeatures moved = std::move(first);
    moved.addTo(info);
    CHECK(extensionsOf(info) == std::multiset<std::string>{own[0], own[1], "VK_EXT_subgroup_size_control"});
    CHECK(chainOf(info) ==
          typesOf<vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures, vk::PhysicalDeviceSubgroupSizeControlFeatures,
                  vk::PhysicalDevice16BitStorageFeatures>());
    CHECK(enabled(supported, info) == assumeEnabled(supported));

    info.enabledExtensionCount = 2;
    CHECK(enabled(supported, info).enabled == FeatureSet{Feature::eShaderSubgroupExtendedTypes});
}

TEST_CASE("One DeviceFeatures serves several create infos, however long their lists") {
    const Capabilities supported = adreno650WithoutSpirv14();
    const std::vector<const char*> many(16, "VK_KHR_swapchain");
    vk::DeviceCreateInfo first{{}, {}, {}, many};
    vk::DeviceCreateInfo second;
    DeviceFeatures features{supported};
    features.addTo(first);
    features.addTo(second);
    CHECK(extensionsOf(first).count(many[0]) == 16);
    CHECK(enabled(supported, first) == assumeEnabled(supported));
    CHECK(enabled(supported, second) == assumeEnabled(supported));
}

TEST_CASE("addInPlace() sets a feature in the caller's struct that holds it") {
    const Capabilities supported = devices::swiftShader.capabilities;
    DeviceFeatures features{supported};
    vk::PhysicalDeviceVulkan12Features vulkan12;
    vk::DeviceCreateInfo info;
    SUBCASE("Aggregates") {
        auto vulkan13 = vk::PhysicalDeviceVulkan13Features{}.setDynamicRendering(VK_TRUE).setPNext(&vulkan12);
        features.addInPlace(info.setPNext(&vulkan13));
        CHECK(chainOf(info) == typesOf<vk::PhysicalDeviceVulkan13Features, vk::PhysicalDeviceVulkan12Features>());
        CHECK(vulkan13 == vk::PhysicalDeviceVulkan13Features{}
                              .setDynamicRendering(VK_TRUE)
                              .setSubgroupSizeControl(VK_TRUE)
                              .setComputeFullSubgroups(VK_TRUE)
                              .setMaintenance4(VK_TRUE)
                              .setPNext(&vulkan12));
        CHECK(enabled(supported, info) == assumeEnabled(supported));
    }
    SUBCASE("A single struct") {
        vk::PhysicalDeviceSubgroupSizeControlFeatures control{VK_FALSE, VK_FALSE, &vulkan12};
        features.addInPlace(info.setPNext(&control));
        CHECK(chainOf(info) ==
              typesOf<vk::PhysicalDeviceMaintenance4Features, vk::PhysicalDeviceSubgroupSizeControlFeatures,
                      vk::PhysicalDeviceVulkan12Features>());
        CHECK(control == vk::PhysicalDeviceSubgroupSizeControlFeatures{VK_TRUE, VK_TRUE, &vulkan12});
    }
    CHECK(vulkan12 ==
          vk::PhysicalDeviceVulkan12Features{}.setShaderSubgroupExtendedTypes(VK_TRUE).setSubgroupBroadcastDynamicId(
              VK_TRUE));
    CHECK(info.enabledExtensionCount == 0);
}

TEST_CASE("Nothing unsupported is turned on, and cooperative matrices are left to the application") {
    vk::DeviceCreateInfo info;
    DeviceFeatures none{devices::adreno506.capabilities};
    none.addTo(info);
    CHECK(info == vk::DeviceCreateInfo{});

    DeviceFeatures many{devices::nvidia.capabilities};
    const FeatureSet on = many.addTo(info).enabled;
    CHECK(on == enabled(devices::nvidia.capabilities, info).enabled);
    CHECK(on.contains(Feature::eShaderSMBuiltins));
    CHECK_FALSE(on.containsAny({Feature::eSubgroupBroadcastDynamicId, Feature::eCooperativeMatrix,
                                Feature::eCooperativeMatrixNV, Feature::eShaderObject}));
}

TEST_CASE("Behind a struct that it cannot copy, addTo() leaves a feature off and says so") {
    const Capabilities supported = devices::swiftShader.capabilities;
    DeviceFeatures features{supported};
    vk::StructureChain<vk::DeviceCreateInfo, vk::PhysicalDeviceRobustness2FeaturesEXT,
                       vk::PhysicalDeviceVulkan13Features>
        chain;
    const auto& vulkan13 = chain.get<vk::PhysicalDeviceVulkan13Features>();

    vk::DeviceCreateInfo info = chain.get();
    const EnabledCapabilities caps = features.addTo(info);
    CHECK(vulkan13.computeFullSubgroups == VK_FALSE);
    CHECK(says(rejected(choose(caps, compute(64), Request{}.fullSubgroups()), eNotEnabled), "addInPlace()"));

    CHECK(DeviceSetup{supported, chain}.enabled().enabled.contains(Feature::eComputeFullSubgroups));
    CHECK(vulkan13.computeFullSubgroups == VK_FALSE);
}

TEST_CASE("What addTo() returns outlives the DeviceFeatures and the create info") {
    const EnabledCapabilities caps = [] {
        vk::DeviceCreateInfo info;
        DeviceFeatures features{devices::amdRdna.capabilities};
        return features.addTo(info);
    }();
    CHECK(brief(choose(caps, compute(64), Request{}.requireSize(32))) == "require 32: 32");
}
