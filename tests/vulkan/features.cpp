#include "fixtures.hpp"

#include <cstddef>
#include <set>

using namespace vksg;
using namespace test;

namespace {

std::multiset<std::string> extensionsOf(const vk::DeviceCreateInfo& info) {
    return {info.ppEnabledExtensionNames, info.ppEnabledExtensionNames + info.enabledExtensionCount};
}

} // namespace

TEST_CASE("Below 1.3 the extension is added beside the caller's, once") {
    const Capabilities supported = devices::adreno650.capabilities;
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
    const Capabilities supported = devices::adreno650.capabilities;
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

TEST_CASE("A feature goes into the caller's struct that holds it") {
    const Capabilities supported = devices::swiftShader.capabilities;
    DeviceFeatures features{supported};
    vk::PhysicalDeviceVulkan12Features vulkan12;
    vk::DeviceCreateInfo info;
    SUBCASE("Aggregates") {
        auto vulkan13 = vk::PhysicalDeviceVulkan13Features{}.setDynamicRendering(VK_TRUE).setPNext(&vulkan12);
        features.addTo(info.setPNext(&vulkan13));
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
        features.addTo(info.setPNext(&control));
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
    DeviceFeatures none{devices::maliG52.capabilities};
    none.addTo(info);
    CHECK(info == vk::DeviceCreateInfo{});

    DeviceFeatures many{devices::nvidia.capabilities};
    many.addTo(info);
    CHECK(devices::nvidia.capabilities.features - enabled(devices::nvidia.capabilities, info).enabled ==
          FeatureSet{Feature::eSubgroupBroadcastDynamicId, Feature::eCooperativeMatrix});
}

TEST_CASE("Each feature's place is where the headers have it") {
    std::size_t checked = 0;
    const auto holds = [&]<class Struct>(Feature feature, VkBool32 Struct::* member) {
        Struct filled;
        filled.*member = VK_TRUE;
        for (const auto& [other, single, aggregate] : detail::featurePlaces) {
            CHECK((detail::isSet(&filled, single) || detail::isSet(&filled, aggregate)) == (other == feature));
        }
        CHECK((sizeof filled <= sizeof(detail::FeatureStruct) || static_cast<int>(filled.sType) < 100));
        ++checked;
    };
    using enum Feature;
    holds(eSubgroupSizeControl, &vk::PhysicalDeviceSubgroupSizeControlFeatures::subgroupSizeControl);
    holds(eSubgroupSizeControl, &vk::PhysicalDeviceVulkan13Features::subgroupSizeControl);
    holds(eComputeFullSubgroups, &vk::PhysicalDeviceSubgroupSizeControlFeatures::computeFullSubgroups);
    holds(eComputeFullSubgroups, &vk::PhysicalDeviceVulkan13Features::computeFullSubgroups);
    holds(eShaderSubgroupExtendedTypes,
          &vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures::shaderSubgroupExtendedTypes);
    holds(eShaderSubgroupExtendedTypes, &vk::PhysicalDeviceVulkan12Features::shaderSubgroupExtendedTypes);
    holds(eSubgroupBroadcastDynamicId, &vk::PhysicalDeviceVulkan12Features::subgroupBroadcastDynamicId);
    holds(eShaderSubgroupUniformControlFlow,
          &vk::PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR::shaderSubgroupUniformControlFlow);
    holds(eShaderSubgroupClock, &vk::PhysicalDeviceShaderClockFeaturesKHR::shaderSubgroupClock);
    holds(eMaintenance4, &vk::PhysicalDeviceMaintenance4Features::maintenance4);
    holds(eMaintenance4, &vk::PhysicalDeviceVulkan13Features::maintenance4);
#ifdef VK_EXT_shader_subgroup_partitioned
    holds(eShaderSubgroupRotate, &vk::PhysicalDeviceShaderSubgroupRotateFeatures::shaderSubgroupRotate);
    holds(eShaderSubgroupRotate, &vk::PhysicalDeviceVulkan14Features::shaderSubgroupRotate);
    holds(eShaderSubgroupRotateClustered,
          &vk::PhysicalDeviceShaderSubgroupRotateFeatures::shaderSubgroupRotateClustered);
    holds(eShaderSubgroupRotateClustered, &vk::PhysicalDeviceVulkan14Features::shaderSubgroupRotateClustered);
    holds(eShaderMaximalReconvergence,
          &vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR::shaderMaximalReconvergence);
    holds(eShaderQuadControl, &vk::PhysicalDeviceShaderQuadControlFeaturesKHR::shaderQuadControl);
    holds(eShaderSubgroupPartitioned,
          &vk::PhysicalDeviceShaderSubgroupPartitionedFeaturesEXT::shaderSubgroupPartitioned);
    holds(eCooperativeMatrix, &vk::PhysicalDeviceCooperativeMatrixFeaturesKHR::cooperativeMatrix);
    holds(eCooperativeMatrixWorkgroupScope,
          &vk::PhysicalDeviceCooperativeMatrix2FeaturesNV::cooperativeMatrixWorkgroupScope);
    holds(eShaderObject, &vk::PhysicalDeviceShaderObjectFeaturesEXT::shaderObject);
    std::size_t places = 0;
    for (const auto& place : detail::featurePlaces)
        places += (place.single.sType != 0 ? 1U : 0U) + (place.aggregate.sType != 0 ? 1U : 0U);
    CHECK(checked == places);

    constexpr std::size_t first = offsetof(detail::FeatureStruct, members);
    static_assert(detail::cooperativeMatrixProperties ==
                  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_PROPERTIES_KHR);
    static_assert(detail::cooperativeMatrix2Properties ==
                  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_2_PROPERTIES_NV);
    static_assert(offsetof(VkPhysicalDeviceCooperativeMatrixPropertiesKHR, cooperativeMatrixSupportedStages) == first);
    static_assert(offsetof(VkPhysicalDeviceCooperativeMatrix2PropertiesNV,
                           cooperativeMatrixWorkgroupScopeMaxWorkgroupSize) == first);
#endif
}
