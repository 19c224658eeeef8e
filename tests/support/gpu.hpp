#pragma once

#include "instance.hpp"

#include <vk_subgroup/vk_subgroup.hpp>

#include <span>

namespace support {

/// The instance's first device with its subgroup features on, queue 0 of family 0, and a layout for one storage buffer.
struct Gpu {
    explicit Gpu(const Instance& instance) : physical(instance.devices.at(0)) {
        const float priority = 1;
        const vk::DeviceQueueCreateInfo queueInfo{{}, family, 1, &priority};
        const vksg::DeviceSetup setup{vksg::query(physical, instance.apiVersion), vk::DeviceCreateInfo{{}, queueInfo}};
        device = physical.createDevice(setup.createInfo());
        caps = setup.enabled();
        queue = device.getQueue(family, 0);
        const vk::DescriptorSetLayoutBinding slot{0, storage, 1, vk::ShaderStageFlagBits::eCompute};
        setLayout = device.createDescriptorSetLayout({{}, slot});
        layout = device.createPipelineLayout({{}, *setLayout});
    }

    [[nodiscard]] vk::raii::ShaderModule load(std::span<const std::uint32_t> spirv) const {
        return device.createShaderModule({{}, spirv.size_bytes(), spirv.data()});
    }

    [[nodiscard]] vk::raii::Pipeline pipeline(const vk::PipelineShaderStageCreateInfo& stage) const {
        return device.createComputePipeline(nullptr, {{}, stage, *layout});
    }

    static constexpr vk::DescriptorType storage = vk::DescriptorType::eStorageBuffer;
    std::uint32_t family = 0;
    vk::raii::PhysicalDevice physical;
    vk::PhysicalDeviceProperties properties = physical.getProperties();
    vksg::EnabledCapabilities caps;
    vk::raii::Device device{nullptr};
    vk::raii::Queue queue{nullptr};
    vk::raii::DescriptorSetLayout setLayout{nullptr};
    vk::raii::PipelineLayout layout{nullptr};
};

/// Numbers that the host and a shader share, for lavapipe, whose first type of memory serves for everything.
struct SharedNumbers {
    SharedNumbers(const Gpu& gpu, std::size_t count)
        : buffer(gpu.device,
                 {{}, 4 * count, vk::BufferUsageFlagBits::eStorageBuffer | vk::BufferUsageFlagBits::eTransferDst}),
          memory(gpu.device, {buffer.getMemoryRequirements().size, 0}),
          numbers(static_cast<std::uint32_t*>(memory.mapMemory(0, VK_WHOLE_SIZE)), count) {
        buffer.bindMemory(*memory, 0);
        std::ranges::fill(numbers, 0U);
        const vk::DescriptorPoolSize one{Gpu::storage, 1};
        pool = gpu.device.createDescriptorPool({vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet, 1, one});
        set = std::move(gpu.device.allocateDescriptorSets({*pool, *gpu.setLayout}).at(0));
        const vk::DescriptorBufferInfo whole{*buffer, 0, VK_WHOLE_SIZE};
        gpu.device.updateDescriptorSets(vk::WriteDescriptorSet{*set, 0, 0, Gpu::storage, {}, whole}, {});
    }

    vk::raii::Buffer buffer;
    vk::raii::DeviceMemory memory;
    std::span<std::uint32_t> numbers;
    vk::raii::DescriptorPool pool{nullptr};
    vk::raii::DescriptorSet set{nullptr};
};

} // namespace support
