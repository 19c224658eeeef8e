// The README's example: from SPIR-V to a compute pipeline with a guaranteed subgroup size.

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
    const std::vector<uint32_t> spirv{
#include "first.comp.inc"
    };

    // Query the subgroup properties, and create the device with its subgroup features on.
    const vksg::DeviceSetup setup{vksg::query(gpu, application.apiVersion), vk::DeviceCreateInfo{{}, queue}};
    const vk::raii::Device device{gpu, setup.createInfo()};

    // The shader is right at 4 to 64 lanes if all are active, and takes the size in specialization constant 0.
    const auto request = vksg::Request{}.sizeBetween(4, 64).fullSubgroups().sizeConstant(0);

    // Ask for exactly 32 and hear why not, or clamp to the nearest size that is legal.
    const auto exact = vksg::StageBuilder{setup.enabled(), spirv, request}.requireSize(32).build();
    if (!exact) std::cout << exact.error() << '\n';
    const auto stage = vksg::StageBuilder{setup.enabled(), spirv, request}.clampSize(32).build();
    if (!stage) throw std::runtime_error(stage.error().message());

    const vk::raii::ShaderModule module{device, vk::ShaderModuleCreateInfo{{}, spirv}};
    const vk::raii::PipelineLayout layout{device, vk::PipelineLayoutCreateInfo{}};
    const auto chain = stage->chain(module); // a vk::StructureChain, with the required size where one is needed
    const vk::raii::Pipeline pipeline{device, nullptr, vk::ComputePipelineCreateInfo{{}, chain.get(), *layout}};
    std::cout << "The pipeline runs " << stage->plan() << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
