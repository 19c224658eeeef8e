// The README's example: from SPIR-V to a compute pipeline with a guaranteed subgroup size.

#include <vk_subgroup/emulate.hpp>
#include <vk_subgroup/vk_subgroup.hpp>
#include <vulkan/vulkan_raii.hpp>

#include <iostream>

int main() try {
    const vk::raii::Context context;
    const vk::ApplicationInfo application{"first", 1, nullptr, 0, VK_API_VERSION_1_3};
    const vk::raii::Instance instance{context, vk::InstanceCreateInfo{{}, &application}};
    const vk::raii::PhysicalDevice gpu = instance.enumeratePhysicalDevices().at(0);
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{{}, 0, 1, &priority};
    const vk::DeviceCreateInfo deviceInfo{{}, queue};
    const std::vector<uint32_t> spirv{
#include "first.comp.inc"
    };

    const vksg::DeviceSetup setup{vksg::query(gpu, VK_API_VERSION_1_3), deviceInfo};
    const vk::raii::Device device{gpu, setup.createInfo()};
    const vk::raii::PipelineLayout layout{device, vk::PipelineLayoutCreateInfo{}};

    // The shader is right at 4 to 64 lanes. Run it at the legal size that is nearest to 32, or else emulate that.
    const auto stage =
        vksg::StageBuilder{setup.enabled(), spirv}.sizeBetween(4, 64).clampSize(32).orEmulate().build().value();
    const auto chain = stage.chain(device); // a vk::StructureChain that creates and owns the module
    const vk::raii::Pipeline pipeline{device, nullptr, vk::ComputePipelineCreateInfo{{}, chain.get(), *layout}};
    std::cout << "The pipeline runs " << stage.plan() << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
