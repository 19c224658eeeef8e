// From SPIR-V to a compute pipeline with a guaranteed subgroup size.

#include <vk_subgroup/vk_subgroup.hpp>
#include <vulkan/vulkan_raii.hpp>

#include <iostream>

namespace {

const std::vector<uint32_t> spirv{
#include "first.comp.inc"
};

int fail(const std::string& reason) {
    std::cerr << reason << '\n';
    return 1;
}

} // namespace

int main() try {
    const vk::raii::Context context;
    const vk::ApplicationInfo application{"first", 1, nullptr, 0, VK_API_VERSION_1_3};
    const vk::raii::Instance instance{context, vk::InstanceCreateInfo{{}, &application}};
    const vk::raii::PhysicalDevice physicalDevice = instance.enumeratePhysicalDevices().at(0);
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queueInfo{{}, 0, 1, &priority};
    vk::StructureChain<vk::DeviceCreateInfo, vk::PhysicalDeviceFeatures2> deviceChain;
    deviceChain.get().setQueueCreateInfos(queueInfo);

    const vksg::Capabilities supported = vksg::query(physicalDevice, VK_API_VERSION_1_3); // the instance's apiVersion
    const vksg::DeviceSetup setup{supported, deviceChain};
    const vksg::EnabledCapabilities caps = setup.enabled();
    const vk::raii::Device device{physicalDevice, setup.createInfo()};

    const vk::raii::ShaderModule module{device, vk::ShaderModuleCreateInfo{{}, spirv}};
    const vk::raii::PipelineLayout layout{device, vk::PipelineLayoutCreateInfo{}};

    const auto stage = vksg::StageBuilder{caps, spirv}.sizeBetween(4, 64).fullSubgroups().sizeConstant(0).build();
    if (!stage) return fail(stage.error().message());
    const auto stageChain = stage->chain(module); // a vk::StructureChain, with the required size if one is needed
    const vk::raii::Pipeline pipeline{device, nullptr, vk::ComputePipelineCreateInfo{{}, stageChain.get(), *layout}};

    // The subgroup structs that this device has, and any of your own, in one vk::StructureChain.
    const auto properties =
        vksg::queryProperties<vk::PhysicalDeviceDriverProperties>(physicalDevice, VK_API_VERSION_1_3);
    const auto& driver = properties.get<vk::PhysicalDeviceDriverProperties>();

    std::cout << "The pipeline runs " << stage->plan().minSubgroups << " full subgroups of "
              << stage->plan().minSize.value() << " lanes on " << driver.driverName.data() << ".\n";
} catch (const std::exception& error) {
    return fail(std::string{error.what()} +
                "\nIs there a Vulkan driver? On Debian or Ubuntu, install mesa-vulkan-drivers.");
}
