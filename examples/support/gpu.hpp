#pragma once

#include "instance.hpp"

#include <vk_subgroup/vk_subgroup.hpp>
#include <vulkan/vulkan_raii.hpp>

#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

/// The Vulkan that the examples have in common. Only Gpu's constructor has anything to do with subgroups.
namespace support {

struct Buffer {
    vk::raii::DeviceMemory memory;
    vk::raii::Buffer handle;
    vk::DeviceSize size;
    void* mapped; // Null in device memory.

    [[nodiscard]] std::span<std::uint32_t> numbers() const {
        return {static_cast<std::uint32_t*>(mapped), size / sizeof(std::uint32_t)};
    }
};

inline void barrier(const vk::raii::CommandBuffer& commands) {
    using Access = vk::AccessFlagBits;
    using Stage = vk::PipelineStageFlagBits;
    const vk::MemoryBarrier all{Access::eMemoryWrite, Access::eMemoryRead | Access::eMemoryWrite | Access::eHostRead};
    commands.pipelineBarrier(Stage::eAllCommands, Stage::eAllCommands | Stage::eHost, {}, all, {}, {});
}

/// The instance's first device, with its subgroup features on.
struct Gpu {
    /// `extensions` and the chain `ownFeatures` are what the application wants besides.
    explicit Gpu(const Instance& instance, const std::vector<const char*>& extensions = {}, void* ownFeatures = nullptr)
        : physical(instance.devices.front()), properties(physical.getProperties()), family(findFamily()) {
        const float priority = 1;
        const vk::DeviceQueueCreateInfo queueInfo{{}, family, 1, &priority};
        const vk::DeviceCreateInfo deviceInfo{{}, queueInfo, {}, extensions, nullptr, ownFeatures};
        const vksg::DeviceSetup setup{vksg::query(physical, instance.apiVersion), deviceInfo};
        device = vk::raii::Device{physical, setup.createInfo()};
        caps = setup.enabled();
        queue = device.getQueue(family, 0);
    }

    [[nodiscard]] std::string name() const { return properties.deviceName.data(); }

    [[nodiscard]] vk::raii::DeviceMemory allocate(const vk::MemoryRequirements& needs,
                                                  vk::MemoryPropertyFlags wanted) const {
        const vk::PhysicalDeviceMemoryProperties memory = physical.getMemoryProperties();
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1U) != 0 &&
                (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
                return {device, vk::MemoryAllocateInfo{needs.size, type}};
            }
        }
        throw std::runtime_error("The device has no suitable memory.");
    }

    [[nodiscard]] Buffer hostBuffer(std::size_t numbers) const {
        Buffer made =
            buffer(numbers, vk::MemoryPropertyFlagBits::eHostVisible | vk::MemoryPropertyFlagBits::eHostCoherent);
        made.mapped = made.memory.mapMemory(0, VK_WHOLE_SIZE);
        std::memset(made.mapped, 0, made.size);
        return made;
    }

    [[nodiscard]] Buffer deviceBuffer(std::size_t numbers) const {
        return buffer(numbers, vk::MemoryPropertyFlagBits::eDeviceLocal);
    }

    /// Records, submits and waits.
    void run(const auto& record) const {
        const vk::raii::CommandPool pool{device, vk::CommandPoolCreateInfo{{}, family}};
        const auto buffers = device.allocateCommandBuffers({*pool, vk::CommandBufferLevel::ePrimary, 1});
        buffers[0].begin({});
        record(buffers[0]);
        barrier(buffers[0]);
        buffers[0].end();
        queue.submit(vk::SubmitInfo{{}, {}, *buffers[0]});
        queue.waitIdle();
    }

    void copy(const Buffer& from, const Buffer& to) const {
        run([&](const vk::raii::CommandBuffer& commands) {
            commands.copyBuffer(*from.handle, *to.handle, vk::BufferCopy{0, 0, to.size});
        });
    }

    vk::raii::PhysicalDevice physical;
    vk::PhysicalDeviceProperties properties;
    std::uint32_t family;
    vksg::EnabledCapabilities caps;
    vk::raii::Device device{nullptr};
    vk::raii::Queue queue{nullptr};

private:
    /// The first that can compute. On every known driver it can draw too, if any can.
    [[nodiscard]] std::uint32_t findFamily() const {
        const auto families = physical.getQueueFamilyProperties();
        for (std::uint32_t index = 0; index < families.size(); ++index) {
            if (families[index].queueFlags & vk::QueueFlagBits::eCompute) return index;
        }
        throw std::runtime_error("The device has no compute queue.");
    }

    [[nodiscard]] Buffer buffer(std::size_t numbers, vk::MemoryPropertyFlags where) const {
        const std::size_t most = properties.limits.maxStorageBufferRange / sizeof(std::uint32_t);
        if (numbers > most)
            throw std::runtime_error("A buffer on this device holds " + std::to_string(most) + " numbers at most.");
        using Usage = vk::BufferUsageFlagBits;
        const vk::DeviceSize size = numbers * sizeof(std::uint32_t);
        vk::raii::Buffer handle{
            device, vk::BufferCreateInfo{{}, size, Usage::eStorageBuffer | Usage::eTransferSrc | Usage::eTransferDst}};
        vk::raii::DeviceMemory memory = allocate(handle.getMemoryRequirements(), where);
        handle.bindMemory(*memory, 0);
        return {std::move(memory), std::move(handle), size, nullptr};
    }
};

/// A compute layout with `buffers` at bindings 0 and up, and 8 bytes of push constants.
struct Bindings {
    static constexpr vk::PushConstantRange pushConstants{vk::ShaderStageFlagBits::eCompute, 0, 8};

    Bindings(const Gpu& gpu, const std::vector<const Buffer*>& buffers) {
        constexpr auto storage = vk::DescriptorType::eStorageBuffer;
        const auto count = static_cast<std::uint32_t>(buffers.size());
        std::vector<vk::DescriptorSetLayoutBinding> slots(count, {0, storage, 1, vk::ShaderStageFlagBits::eCompute});
        for (std::uint32_t index = 0; index < count; ++index) slots[index].binding = index;
        setLayout = gpu.device.createDescriptorSetLayout({{}, slots});
        layout = gpu.device.createPipelineLayout({{}, *setLayout, pushConstants});
        const vk::DescriptorPoolSize poolSize{storage, count};
        pool = gpu.device.createDescriptorPool({vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet, 1, poolSize});
        set = std::move(gpu.device.allocateDescriptorSets({*pool, *setLayout}).front());
        for (std::uint32_t index = 0; index < count; ++index) {
            const vk::DescriptorBufferInfo whole{*buffers[index]->handle, 0, VK_WHOLE_SIZE};
            gpu.device.updateDescriptorSets(vk::WriteDescriptorSet{*set, index, 0, storage, {}, whole}, {});
        }
    }

    void bind(vk::CommandBuffer commands, const std::array<std::uint32_t, 2>& constants = {}) const {
        const auto& dispatch = *layout.getDispatcher();
        commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *layout, 0, *set, {}, dispatch);
        commands.pushConstants(*layout, pushConstants.stageFlags, 0, pushConstants.size, constants.data(), dispatch);
    }

    vk::raii::DescriptorSetLayout setLayout{nullptr};
    vk::raii::PipelineLayout layout{nullptr};
    vk::raii::DescriptorPool pool{nullptr};
    vk::raii::DescriptorSet set{nullptr};
};

} // namespace support
