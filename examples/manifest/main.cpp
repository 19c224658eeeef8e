// Makes a pipeline from the requests that the build checked. Run it in the folder that has the compiled shaders.

#include "shaders.hpp"

#include <vk_subgroup/vk_subgroup.hpp>
#include <vulkan/vulkan_raii.hpp>

#include <filesystem>
#include <fstream>
#include <iostream>

namespace {

std::vector<uint32_t> load(const char* path) {
    std::vector<uint32_t> words(std::filesystem::file_size(path) / 4);
    std::ifstream{path, std::ios::binary}.read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 4);
    return words;
}

void makePipeline(const vk::raii::Device& device, const vksg::EnabledCapabilities& caps) {
    auto stage = vksg::StageBuilder{caps, load("sum.spv"), shaders::sum}.build();
    if (!stage) {
        std::cout << "Falling back. " << stage.error().cause() << '\n';
        stage = vksg::StageBuilder{caps, load("sum_portable.spv"), shaders::sum_portable}.build();
    }
    const auto chain = stage.value().chain(device);

    constexpr auto compute = vk::ShaderStageFlagBits::eCompute;
    const std::array buffers{vk::DescriptorSetLayoutBinding{0, vk::DescriptorType::eStorageBuffer, 1, compute},
                             vk::DescriptorSetLayoutBinding{1, vk::DescriptorType::eStorageBuffer, 1, compute}};
    const vk::PushConstantRange count{compute, 0, sizeof(uint32_t)};
    const auto setLayout = device.createDescriptorSetLayout({{}, buffers});
    const auto layout = device.createPipelineLayout({{}, *setLayout, count});
    const auto pipeline = device.createComputePipeline(nullptr, {{}, chain.get(), *layout});
    std::cout << "The pipeline has workgroups of " << stage->plan().workgroup[0] << ".\n";
}

} // namespace

int main() try {
    const vk::raii::Context context;
    const auto application = vk::ApplicationInfo{"sums"}.setApiVersion(VK_API_VERSION_1_3);
    const auto instance = context.createInstance({{}, &application});
    const auto gpu = instance.enumeratePhysicalDevices().at(0);

    const std::array priorities{1.0F};
    const vk::DeviceQueueCreateInfo queue{{}, 0, priorities};
    const vksg::DeviceSetup setup{vksg::query(gpu, application.apiVersion), vk::DeviceCreateInfo{{}, queue}};
    makePipeline(gpu.createDevice(setup.createInfo()), setup.enabled());
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
