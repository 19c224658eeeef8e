// The main job on Vulkan's C API and volk, without Vulkan-Hpp.
// Usage: c_api [SHADER.spv]
// The shader's constant 0 gets the subgroup size. It may use two storage buffers and four bytes of push constants.

#define VOLK_IMPLEMENTATION
#include <volk.h>

#include <vk_subgroup/c_api.hpp>

#include <filesystem>
#include <fstream>
#include <iostream>

namespace {

template <class Struct>
Struct make(VkStructureType sType) {
    Struct made{};
    made.sType = sType;
    return made;
}

int fail(const std::string& reason) {
    std::cerr << reason << '\n';
    return 1;
}

std::vector<uint32_t> loadShader(const char* path) {
    if (path == nullptr) {
        return {
#include "sized.comp.inc"
        };
    }
    std::vector<uint32_t> words(std::filesystem::file_size(path) / 4);
    std::ifstream{path, std::ios::binary}.read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 4);
    return words;
}

/// Creates the pipeline, and destroys it again.
bool compile(VkDevice device, VkComputePipelineCreateInfo info) {
    const std::array<VkDescriptorSetLayoutBinding, 2> buffers{
        {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr},
         {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr}}};
    const VkDescriptorSetLayoutCreateInfo setInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 2,
                                                  buffers.data()};
    const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, 4};
    VkDescriptorSetLayout set = VK_NULL_HANDLE;
    const VkPipelineLayoutCreateInfo layout{
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set, 1, &constants};
    VkPipeline pipeline = VK_NULL_HANDLE;
    const bool made = vkCreateDescriptorSetLayout(device, &setInfo, nullptr, &set) == VK_SUCCESS &&
                      vkCreatePipelineLayout(device, &layout, nullptr, &info.layout) == VK_SUCCESS &&
                      vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline) == VK_SUCCESS;
    vkDestroyPipeline(device, pipeline, nullptr);
    vkDestroyPipelineLayout(device, info.layout, nullptr);
    vkDestroyDescriptorSetLayout(device, set, nullptr);
    return made;
}

int createPipeline(VkDevice device, const vksg::EnabledCapabilities& caps, std::span<const uint32_t> spirv) {
    auto pipelineInfo = make<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);

    const auto stage = vksg::c::StageBuilder{caps, spirv}.sizeBetween(4, 64).fullSubgroups().sizeConstant(0).build();
    if (!stage) return fail(stage.error().message());
    const auto chain = stage->chain(device, vkGetDeviceProcAddr); // creates and owns the module
    if (!chain) return fail(chain.error().message());
    pipelineInfo.stage = chain->get();

    if (!compile(device, pipelineInfo)) return fail("The pipeline could not be created.");
    const vksg::Plan plan = stage->plan();
    std::cout << "The pipeline runs " << plan.minSubgroups << " full subgroups of " << plan.minSize << " lanes.\n";
    return 0;
}

int useFirstDevice(VkInstance instance, std::span<const uint32_t> spirv) {
    uint32_t count = 1;
    VkPhysicalDevice physicalDevice = VK_NULL_HANDLE;
    vkEnumeratePhysicalDevices(instance, &count, &physicalDevice);
    if (physicalDevice == VK_NULL_HANDLE) return fail("There is no Vulkan device.");
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    auto deviceInfo = make<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
    deviceInfo.queueCreateInfoCount = 1;
    deviceInfo.pQueueCreateInfos = &queue;
    VkDevice device = VK_NULL_HANDLE;

    const vksg::InstanceFunctions functions{instance, vkGetInstanceProcAddr}; // volk's, or the loader's
    const vksg::c::DeviceSetup setup{vksg::query(physicalDevice, VK_API_VERSION_1_3, functions), deviceInfo};
    const VkResult result = vkCreateDevice(physicalDevice, &setup.createInfo(), nullptr, &device);
    if (result != VK_SUCCESS) return fail("The device could not be created.");

    const int status = createPipeline(device, setup.enabled(), spirv);
    vkDestroyDevice(device, nullptr);
    return status;
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<uint32_t> spirv = loadShader(argc > 1 ? argv[1] : nullptr);
    const VkApplicationInfo application{
        VK_STRUCTURE_TYPE_APPLICATION_INFO, nullptr, "c_api", 1, nullptr, 0, VK_API_VERSION_1_3};
    auto instanceInfo = make<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    instanceInfo.pApplicationInfo = &application;
    VkInstance instance = VK_NULL_HANDLE;
    if (volkInitialize() != VK_SUCCESS || vkCreateInstance(&instanceInfo, nullptr, &instance) != VK_SUCCESS)
        return fail("No Vulkan driver was found. On Debian or Ubuntu, install mesa-vulkan-drivers.");
    volkLoadInstance(instance);
    const int status = useFirstDevice(instance, spirv);
    vkDestroyInstance(instance, nullptr);
    return status;
} catch (const std::exception& error) {
    return fail(error.what());
}
