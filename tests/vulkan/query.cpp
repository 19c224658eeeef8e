#include "lavapipe.hpp"

using namespace vksg;
using namespace test;

TEST_SUITE_BEGIN("device");

TEST_CASE_FIXTURE(Lavapipe, "query() agrees with the aggregate structs, which it does not read") {
    const auto chain = queryProperties<vk::PhysicalDeviceVulkan11Properties, vk::PhysicalDeviceVulkan13Properties>(
        gpu.physical, instance.apiVersion);
    const auto& vulkan11 = chain.get<vk::PhysicalDeviceVulkan11Properties>();
    const auto& vulkan13 = chain.get<vk::PhysicalDeviceVulkan13Properties>();
    const Capabilities& device = gpu.caps.supported;
    CHECK(chain.get<vk::PhysicalDeviceSubgroupProperties>().subgroupSize == lanes());
    CHECK(chain.get<vk::PhysicalDeviceSubgroupSizeControlProperties>().maxSubgroupSize == lanes());
    CHECK(device.apiVersion == VK_API_VERSION_1_3);
    CHECK(device.driverID == VK_DRIVER_ID_MESA_LLVMPIPE);
    CHECK(device.subgroupSize == lanes());
    CHECK(vk::ShaderStageFlags{device.supportedStages} == vulkan11.subgroupSupportedStages);
    CHECK(vk::SubgroupFeatureFlags{device.supportedOperations} == vulkan11.subgroupSupportedOperations);
    CHECK(vk::ShaderStageFlags{device.requiredSubgroupSizeStages} == vulkan13.requiredSubgroupSizeStages);
    CHECK(device.maxComputeWorkgroupSubgroups == vulkan13.maxComputeWorkgroupSubgroups);
    CHECK(device.compute.invocations == gpu.properties.limits.maxComputeWorkGroupInvocations);
    CHECK(gpu.caps.enabled.contains(Feature::eComputeFullSubgroups));
    CHECK(device.compute.sharedMemory == gpu.properties.limits.maxComputeSharedMemorySize);
    CHECK(brokenPromises(device).empty());
    CHECK(query(static_cast<VkPhysicalDevice>(*gpu.physical), instance.apiVersion,
                InstanceFunctions{instance.handle(), instance.getProcAddr()}) == device);
}

TEST_CASE_FIXTURE(Lavapipe, "queryProperties() asks for no struct that the usable version lacks") {
    const auto chain = queryProperties<vk::PhysicalDeviceVulkan13Properties, vk::PhysicalDeviceIDProperties,
                                       vk::PhysicalDeviceVulkan11Properties>(gpu.physical, VK_API_VERSION_1_1);
    CHECK(chainOf(chain.get()) ==
          typesOf<vk::PhysicalDeviceSubgroupProperties, vk::PhysicalDeviceSubgroupSizeControlProperties,
                  vk::PhysicalDeviceIDProperties>());
}

TEST_CASE("An instance of Vulkan 1.0 cannot learn the size") {
    const QuietLayer quiet;
    const support::Instance old{VK_API_VERSION_1_0, {support::validationLayer}};
    const support::Gpu gpu{old};
    CHECK(gpu.caps.supported.apiVersion == VK_API_VERSION_1_0);
    CHECK(query(gpu.physical, 0) == gpu.caps.supported);
    CHECK(chainOf(queryProperties(gpu.physical, 0).get()).empty());
    CHECK(queryProperties(gpu.physical, 0).get().properties == gpu.properties);
    rejected(StageBuilder{gpu.caps, inSpirv(0, compute(8))}.requireSize(8).build(), eUnknownSize);
}

TEST_SUITE_END();
