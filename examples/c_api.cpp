// The main job with Vulkan's C API and volk: only core.hpp and spirv.hpp, and no Vulkan-Hpp. Needs Vulkan 1.3.

#define VOLK_IMPLEMENTATION
#include <volk.h>

#include <vk_subgroup/core.hpp>
#include <vk_subgroup/spirv.hpp>

#include <iostream>

namespace {

const std::vector<uint32_t> spirv{
#include "first.comp.inc"
};

template <class Struct>
Struct make(VkStructureType sType, void* next = nullptr) {
    Struct made{};
    made.sType = sType;
    made.pNext = next;
    return made;
}

int fail(const std::string& reason) {
    std::cerr << reason << '\n';
    return 1;
}

/// The facts that decide on a compute shader. Whatever is left out counts as unsupported.
vksg::Capabilities describe(VkPhysicalDevice device) {
    auto v13 = make<VkPhysicalDeviceVulkan13Properties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES);
    auto v12 = make<VkPhysicalDeviceVulkan12Properties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, &v13);
    auto v11 = make<VkPhysicalDeviceVulkan11Properties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &v12);
    auto head = make<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &v11);
    vkGetPhysicalDeviceProperties2(device, &head);
    const VkPhysicalDeviceLimits& limits = head.properties.limits;
    return {.apiVersion = VK_API_VERSION_1_3,
            .vendorID = head.properties.vendorID,
            .driverID = static_cast<uint32_t>(v12.driverID),
            .subgroupSize = v11.subgroupSize,
            .supportedStages = v11.subgroupSupportedStages,
            .supportedOperations = v11.subgroupSupportedOperations,
            .minSubgroupSize = v13.minSubgroupSize,
            .maxSubgroupSize = v13.maxSubgroupSize,
            .maxComputeWorkgroupSubgroups = v13.maxComputeWorkgroupSubgroups,
            .requiredSubgroupSizeStages = v13.requiredSubgroupSizeStages,
            .features = {vksg::Feature::eSubgroupSizeControl, vksg::Feature::eComputeFullSubgroups},
            .compute = {limits.maxComputeWorkGroupInvocations, std::to_array(limits.maxComputeWorkGroupSize)}};
}

VkDevice createDevice(VkPhysicalDevice physicalDevice) {
    auto features = make<VkPhysicalDeviceVulkan13Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    features.subgroupSizeControl = features.computeFullSubgroups = VK_TRUE;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    auto info = make<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features);
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    VkDevice device = VK_NULL_HANDLE;
    return vkCreateDevice(physicalDevice, &info, nullptr, &device) == VK_SUCCESS ? device : VK_NULL_HANDLE;
}

int createPipeline(VkDevice device, const vksg::Capabilities& supported) {
    const vksg::EnabledCapabilities caps{supported, supported.features}; // createDevice() turned on just these
    const auto module = vksg::Module::read(spirv);
    if (!module) return fail(module.error().message());
    const auto plan = vksg::choose(caps, *module, vksg::Request{}.sizeBetween(4, 64).fullSubgroups().sizeConstant(0));
    if (!plan) return fail(plan.error().message());

    const uint32_t size = plan->minSize.value();
    const VkSpecializationMapEntry entry{0, 0, sizeof size};
    const VkSpecializationInfo constants{1, &entry, sizeof size, &size};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required{
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, size};
    auto stage = make<VkPipelineShaderStageCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
    if (plan->requiredSize) stage.pNext = &required;
    if (plan->allowVarying) stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    if (plan->requireFull) stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    stage.pName = "main";
    stage.pSpecializationInfo = &constants;

    const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * spirv.size(),
                                        spirv.data()};
    const auto layoutInfo = make<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
    VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0, stage, {}, {}, 0};
    VkPipeline pipeline = VK_NULL_HANDLE;
    const bool made = vkCreateShaderModule(device, &code, nullptr, &info.stage.module) == VK_SUCCESS &&
                      vkCreatePipelineLayout(device, &layoutInfo, nullptr, &info.layout) == VK_SUCCESS &&
                      vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline) == VK_SUCCESS;
    vkDestroyPipeline(device, pipeline, nullptr);
    vkDestroyPipelineLayout(device, info.layout, nullptr);
    vkDestroyShaderModule(device, info.stage.module, nullptr);
    if (!made) return fail("The pipeline could not be created.");
    std::cout << "The pipeline runs " << plan->minSubgroups << " full subgroups of " << size << " lanes.\n";
    return 0;
}

} // namespace

int main() {
    const VkApplicationInfo application{
        VK_STRUCTURE_TYPE_APPLICATION_INFO, nullptr, "c_api", 1, nullptr, 0, VK_API_VERSION_1_3};
    auto instanceInfo = make<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    instanceInfo.pApplicationInfo = &application;
    VkInstance instance = VK_NULL_HANDLE;
    if (volkInitialize() != VK_SUCCESS || vkCreateInstance(&instanceInfo, nullptr, &instance) != VK_SUCCESS) {
        return fail("No Vulkan driver was found. On Debian or Ubuntu, install mesa-vulkan-drivers.");
    }
    volkLoadInstance(instance);

    uint32_t count = 1;
    VkPhysicalDevice physicalDevice = VK_NULL_HANDLE;
    vkEnumeratePhysicalDevices(instance, &count, &physicalDevice);
    VkPhysicalDeviceProperties properties{};
    if (physicalDevice != VK_NULL_HANDLE) vkGetPhysicalDeviceProperties(physicalDevice, &properties);
    VkDevice device = properties.apiVersion >= VK_API_VERSION_1_3 ? createDevice(physicalDevice) : VK_NULL_HANDLE;

    const int status = device == VK_NULL_HANDLE ? fail("There is no Vulkan 1.3 device.")
                                                : createPipeline(device, describe(physicalDevice));
    if (device != VK_NULL_HANDLE) vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
    return status;
}
