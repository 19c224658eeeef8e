#include "fixture.hpp"

#include <vk_subgroup/devices.hpp>

#include <utility>

namespace test {
namespace {

constexpr VkFlags vary = VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
constexpr VkFlags full = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;

/// gl_SubgroupSize, and the lanes that really ran.
Numbers lanesOn(const std::string& device, const Stage& stage) { return ValidGpu{device}.dispatch(stage, {0, 0}, 1); }

VkResult createDevice(const Instance& instance, const void* features, const char* extension) {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
    VkDevice device = nullptr;
    const VkResult result = vkCreateDevice(instance.physical, &info, nullptr, &device);
    if (result == VK_SUCCESS) vkDestroyDevice(device, nullptr);
    return result;
}

} // namespace

TEST_SUITE_BEGIN("devices");

TEST_CASE("each reference device reports its own facts, and computes") {
    for (const vksg::ReferenceDevice& reference : vksg::devices::all) {
        INFO(std::string{reference.id});
        const vksg::Capabilities& facts = reference.capabilities;
        ValidGpu gpu{std::string{reference.id}};
        VkPhysicalDeviceSubgroupSizeControlProperties control{
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
        VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, &control};
        VkPhysicalDeviceSubgroupProperties subgroup{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, &driver};
        VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroup};
        vkGetPhysicalDeviceProperties2(gpu.physical, &all);
        CHECK(all.properties.deviceName == "Simulated " + std::string{reference.name});
        CHECK(Numbers{all.properties.apiVersion, all.properties.vendorID, static_cast<std::uint32_t>(driver.driverID),
                      all.properties.limits.maxComputeWorkGroupInvocations} ==
              Numbers{facts.apiVersion, facts.vendorID, facts.driverID, facts.compute.invocations});
        CHECK(Numbers{subgroup.subgroupSize, subgroup.supportedStages, subgroup.supportedOperations} ==
              Numbers{facts.subgroupSize, facts.supportedStages, facts.supportedOperations});
        CHECK(Numbers{control.minSubgroupSize, control.maxSubgroupSize, control.maxComputeWorkgroupSubgroups,
                      control.requiredSubgroupSizeStages} == Numbers{facts.minSubgroupSize, facts.maxSubgroupSize,
                                                                     facts.maxComputeWorkgroupSubgroups,
                                                                     facts.requiredSubgroupSizeStages});
        CHECK(gpu.dispatch({shader("add")}, {5, 6}, 2) == Numbers{5, 6});
    }
}

TEST_CASE("a program finds a queue, whether it looks for one with graphics or without") {
    const Instance instance;
    std::vector<VkQueueFamilyProperties2> families(3, {VK_STRUCTURE_TYPE_QUEUE_FAMILY_PROPERTIES_2});
    std::uint32_t count = 3;
    vkGetPhysicalDeviceQueueFamilyProperties2(instance.physical, &count, families.data());
    constexpr VkQueueFlags computeQueue = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
    CHECK(count == 2);
    CHECK(families[0].queueFamilyProperties.queueFlags == (computeQueue | VK_QUEUE_GRAPHICS_BIT));
    CHECK(families[1].queueFamilyProperties.queueFlags == computeQueue);
}

TEST_CASE("a feature reads the same in its own struct and in its version's") {
    for (const auto& [device, hasControl] : {std::pair{"amdGcn", VK_TRUE}, {"d3d12Nvidia", VK_FALSE}}) {
        simulate(device);
        const Instance instance;
        VkPhysicalDeviceSubgroupSizeControlFeatures control{
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
        VkPhysicalDeviceShaderFloat16Int8Features small{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES,
                                                        &control};
        VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &small};
        VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v13};
        VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v12};
        all.features.inheritedQueries = v12.shaderOutputLayer = v13.textureCompressionASTC_HDR = VK_TRUE;
        vkGetPhysicalDeviceFeatures2(instance.physical, &all);
        CHECK(Numbers{control.subgroupSizeControl, v13.subgroupSizeControl} == Numbers(2, hasControl));
        CHECK(Numbers{all.features.shaderInt16, small.shaderInt8, v12.shaderInt8, v12.subgroupBroadcastDynamicId,
                      v13.shaderIntegerDotProduct} == Numbers(5, VK_TRUE));
        CHECK(Numbers{all.features.inheritedQueries, v12.shaderOutputLayer, v13.textureCompressionASTC_HDR} ==
              Numbers(3, VK_FALSE));
    }
}

TEST_CASE("a required size changes what runs") {
    for (const std::uint32_t size : {8U, 16U, 32U})
        CHECK(lanesOn("intelUhd:16", {shader("lanes"), 0, size}) == Numbers{size, size});
    for (const std::uint32_t size : {32U, 64U})
        CHECK(lanesOn("amdRdna", {shader("lanes"), full, size}) == Numbers{size, size});
    for (const std::uint32_t size : {64U, 128U})
        CHECK(lanesOn("adrenoTurnip:64", {shader("lanes"), full, size}) == Numbers{size, size});
    for (const vksg::SubgroupSize size : vksg::SizeSet::all())
        CHECK(lanesOn(std::to_string(size.value()), {shader("lanes")}) == Numbers(2, size.value()));
}

TEST_CASE("the driver chooses where the flags and the module let it") {
    CHECK(lanesOn("amdRdna:32", {shader("lanes")}) == Numbers{64, 64});
    CHECK(lanesOn("amdRdna:32", {shader("lanes"), vary}) == Numbers{32, 32});
    CHECK(lanesOn("amdRdna:32", {shader("lanes-1.6")}) == Numbers{32, 32});
    CHECK(lanesOn("amdRdna", {shader("lanes"), vary}) == Numbers{64, 64});
    CHECK(lanesOn("intelUhd:8", {shader("lanes"), vary | full}) == Numbers{8, 8});
    CHECK(lanesOn("intelUhd:8", {shader("lanes"), full}) == Numbers{32, 32});
    // This device holds 56 subgroups at the most.
    CHECK(lanesOn("intelUhd:8", {shader("lanes"), vary, 0, 512}) == Numbers{16, 16});
}

TEST_CASE("Intel and MoltenVK run short subgroups") {
    CHECK(lanesOn("intelUhd:8", {shader("lanes")}) == Numbers{32, 8});
    CHECK(lanesOn("intelOldDriver:16", {shader("lanes")}) == Numbers{32, 16});
    CHECK(lanesOn("appleM1:8", {shader("lanes")}) == Numbers{32, 32});
    CHECK(lanesOn("amdRdnaMac:32", {shader("lanes"), full}) == Numbers{64, 32});
    CHECK(lanesOn("amdRdnaMac:32", {shader("lanes"), vary | full}) == Numbers{32, 32});
}

TEST_CASE("Turnip runs 64 lanes of 128 unless the require-full flag is set") {
    for (const char* name : {"lanes", "lanes-1.6"}) {
        CHECK(lanesOn("adrenoTurnip:64", {shader(name)}) == Numbers{128, 64});
        CHECK(lanesOn("adrenoTurnip:64", {shader(name), 0, 128}) == Numbers{128, 64});
        CHECK(lanesOn("adrenoTurnip:64", {shader(name), full, 128}) == Numbers{128, 128});
    }
}

TEST_CASE("MoltenVK lets the size vary for the flag, and not for SPIR-V 1.6") {
    CHECK(lanesOn("appleM3:8", {shader("lanes-1.6")}) == Numbers{32, 32});
    CHECK(lanesOn("appleM3:8", {shader("lanes-1.6"), vary}) == Numbers{8, 8});
}

TEST_CASE("what the device lacks is refused with Vulkan's error") {
    simulate("maliG52");
    const Instance instance;
    VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    CHECK(createDevice(instance, &features, "VK_KHR_maintenance1") == VK_SUCCESS);
    CHECK(createDevice(instance, &features, "VK_EXT_subgroup_size_control") == VK_ERROR_EXTENSION_NOT_PRESENT);
    features.features.geometryShader = VK_TRUE;
    CHECK(createDevice(instance, &features, "VK_KHR_maintenance1") == VK_ERROR_FEATURE_NOT_PRESENT);
    VkImageFormatProperties format{};
    CHECK(vkGetPhysicalDeviceImageFormatProperties(instance.physical, VK_FORMAT_R8G8B8A8_SRGB, VK_IMAGE_TYPE_2D,
                                                   VK_IMAGE_TILING_OPTIMAL, VK_IMAGE_USAGE_STORAGE_BIT, 0,
                                                   &format) == VK_ERROR_FORMAT_NOT_SUPPORTED);
}

TEST_CASE("a device that does not exist gives no instance") {
    for (const char* name : {"amd", "48", "nvidia:64", "intelUhd:"}) {
        simulate(name);
        CHECK_THROWS(Instance{});
    }
}

TEST_SUITE_END();

} // namespace test
