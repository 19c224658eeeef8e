#pragma once

#include "../detail/gpu/stage_state.hpp"
#include "hpp_device.hpp"

#include <functional>

namespace vksg {

/// The application's compute queue, which probe() and tune() borrow. Nothing else may use the queue while they run.
template <class Dispatch = VULKAN_HPP_DEFAULT_DISPATCHER_TYPE>
struct ComputeQueue {
    ComputeQueue(vk::PhysicalDevice physicalDevice, vk::Device logicalDevice, vk::Queue borrowed, std::uint32_t index,
                 const Dispatch& dispatcher VULKAN_HPP_DEFAULT_DISPATCHER_ASSIGNMENT)
        : device(logicalDevice), queue(borrowed), familyIndex(index), dispatch(&dispatcher) {
        read(static_cast<VkPhysicalDevice>(physicalDevice), dispatcher);
    }

    /// The queue keeps a pointer to its dispatcher, so a temporary dispatcher is refused.
    ComputeQueue(vk::PhysicalDevice, vk::Device, vk::Queue, unsigned, const Dispatch&&) = delete; // It would dangle.

    ComputeQueue(const detail::RaiiOf<vk::PhysicalDevice> auto& physicalDevice,
                 const detail::RaiiOf<vk::Device> auto& logicalDevice, const detail::HandleOf<vk::Queue> auto& borrowed,
                 std::uint32_t index)
        : device(*logicalDevice), queue(detail::rawHandle<vk::Queue>(borrowed)), familyIndex(index),
          dispatch(logicalDevice.getDispatcher()) {
        read(static_cast<VkPhysicalDevice>(*physicalDevice), *physicalDevice.getDispatcher());
    }

    vk::Device device;
    vk::Queue queue;
    std::uint32_t familyIndex;
    const Dispatch* dispatch;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory{};
    VkQueueFamilyProperties family{}; ///< All zero if the device has no family with `familyIndex`.

private:
    void read(VkPhysicalDevice physicalDevice, const auto& functions) {
        functions.vkGetPhysicalDeviceProperties(physicalDevice, &properties);
        functions.vkGetPhysicalDeviceMemoryProperties(physicalDevice, &memory);
        const auto families = detail::queueFamilies(physicalDevice, functions);
        if (familyIndex < families.size()) family = families[familyIndex];
    }
};

template <class Gpu, detail::RaiiOf<vk::Device> Device, class Queue>
ComputeQueue(const Gpu&, const Device&, const Queue&, std::uint32_t)
    -> ComputeQueue<std::remove_cvref_t<decltype(*std::declval<const Device&>().getDispatcher())>>;

namespace detail {

/// Runs compute work on the application's queue, and destroys every object that it made. After the first failure all
/// its calls do nothing, so a caller needs to check error() only before using a result.
template <class Api>
class Runner {
public:
    Runner(const ComputeQueue<Api>& queue, std::span<const std::uint32_t> spirv)
        : api(*queue.dispatch), device(static_cast<VkDevice>(queue.device)), queue_(static_cast<VkQueue>(queue.queue)) {
        if (!has(queue.family.queueFlags, VK_QUEUE_COMPUTE_BIT)) {
            error_ = errorOf({eNotSupported}, {.found = queue.familyIndex},
                             "Queue family {found} cannot run compute shaders",
                             "Pass a queue of a family with VK_QUEUE_COMPUTE_BIT");
        }
        const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, spirv.size_bytes(),
                                            spirv.data()};
        create(module_, "vkCreateShaderModule", &Api::vkCreateShaderModule, &Api::vkDestroyShaderModule, code);
        create(fence_, "vkCreateFence", &Api::vkCreateFence, &Api::vkDestroyFence,
               VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, 0});
        VkCommandBufferAllocateInfo buffer{
            VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, {}, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        create(buffer.commandPool, "vkCreateCommandPool", &Api::vkCreateCommandPool, &Api::vkDestroyCommandPool,
               VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                       VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, queue.familyIndex});
        call("vkAllocateCommandBuffers", &Api::vkAllocateCommandBuffers, device, &buffer, &commands_);
    }
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner() {
        for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
    }

    [[nodiscard]] const std::optional<Error>& error() const { return error_; }

    /// Calls the dispatcher's `function` unless an earlier call failed. Returns whether every call has succeeded.
    bool call(std::string_view command, auto function, const auto&... arguments) {
        const VkResult result = error_ ? VK_SUCCESS : (api.*function)(arguments...);
        if (result != VK_SUCCESS) error_ = vulkanFailure(command, result);
        return !error_;
    }

    /// Creates `handle` with the dispatcher's member `make`. The destructor passes it to the member `destroy`.
    void create(auto& handle, std::string_view command, auto make, auto destroy, const auto& info) {
        if (call(command, make, device, &info, nullptr, &handle))
            cleanups_.emplace_back([this, destroy, handle] { (api.*destroy)(device, handle, nullptr); });
    }

    /// Creates a compute pipeline from `stage` and the shader module that the constructor made.
    VkPipeline pipeline(VkPipelineShaderStageCreateInfo stage, VkPipelineLayout layout) {
        stage.module = module_;
        const VkComputePipelineCreateInfo info{
            VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0, stage, layout, {}, 0};
        VkPipeline made{};
        if (call("vkCreateComputePipelines", &Api::vkCreateComputePipelines, device, VkPipelineCache{}, 1U, &info,
                 nullptr, &made))
            cleanups_.emplace_back([this, made] { api.vkDestroyPipeline(device, made, nullptr); });
        return made;
    }

    /// Records commands with `record`, submits them and waits. Their writes are then visible to the host.
    bool run(auto record) {
        const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, 0, nullptr};
        if (!call("vkBeginCommandBuffer", &Api::vkBeginCommandBuffer, commands_, &begin)) return false;
        barrier();
        record(commands_);
        barrier();
        const VkSubmitInfo submit{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, {}, {}, 1, &commands_, 0, {}};
        call("vkEndCommandBuffer", &Api::vkEndCommandBuffer, commands_);
        if (!call("vkQueueSubmit", &Api::vkQueueSubmit, queue_, 1U, &submit, fence_)) return false;
        if (!call("vkWaitForFences", &Api::vkWaitForFences, device, 1U, &fence_, VK_TRUE, UINT64_MAX))
            api.vkQueueWaitIdle(queue_); // The work may still use what the destructor is about to destroy.
        return call("vkResetFences", &Api::vkResetFences, device, 1U, &fence_);
    }

    /// Records a full memory barrier. It may be called only from within run().
    void barrier() {
        const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                     VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
        api.vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0,
                                 nullptr, 0, nullptr);
    }

    const Api& api;
    VkDevice device;

private:
    VkQueue queue_;
    VkShaderModule module_{};
    VkFence fence_{};
    VkCommandBuffer commands_{};
    std::optional<Error> error_;
    std::vector<std::function<void()>> cleanups_;
};

/// A mapped storage buffer with a descriptor set and layout for set 0, binding 0. The Runner destroys its objects.
struct HostBuffer {
    template <class Api>
    HostBuffer(Runner<Api>& runner, const VkPhysicalDeviceMemoryProperties& types, VkDeviceSize size) {
        VkBuffer buffer{};
        runner.create(buffer, "vkCreateBuffer", &Api::vkCreateBuffer, &Api::vkDestroyBuffer,
                      VkBufferCreateInfo{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size,
                                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, VK_SHARING_MODE_EXCLUSIVE, 0, nullptr});
        if (runner.error()) return;
        VkMemoryRequirements needs{};
        runner.api.vkGetBufferMemoryRequirements(runner.device, buffer, &needs);
        VkDeviceMemory memory{};
        runner.create(memory, "vkAllocateMemory", &Api::vkAllocateMemory, &Api::vkFreeMemory,
                      VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                           coherentType(types, needs.memoryTypeBits)});
        runner.call("vkBindBufferMemory", &Api::vkBindBufferMemory, runner.device, buffer, memory, 0U);
        runner.call("vkMapMemory", &Api::vkMapMemory, runner.device, memory, 0U, size, 0U, &data);

        constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        const VkDescriptorSetLayoutBinding binding{0, storage, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
        VkDescriptorSetLayout setLayout{};
        runner.create(
            setLayout, "vkCreateDescriptorSetLayout", &Api::vkCreateDescriptorSetLayout,
            &Api::vkDestroyDescriptorSetLayout,
            VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, {}, 0, 1, &binding});
        runner.create(
            layout, "vkCreatePipelineLayout", &Api::vkCreatePipelineLayout, &Api::vkDestroyPipelineLayout,
            VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, {}, 0, 1, &setLayout, 0, {}});
        const VkDescriptorPoolSize poolSize{storage, 1};
        VkDescriptorSetAllocateInfo sets{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, {}, 1, &setLayout};
        runner.create(
            sets.descriptorPool, "vkCreateDescriptorPool", &Api::vkCreateDescriptorPool, &Api::vkDestroyDescriptorPool,
            VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, {}, 0, 1, 1, &poolSize});
        runner.call("vkAllocateDescriptorSets", &Api::vkAllocateDescriptorSets, runner.device, &sets, &set);
        const VkDescriptorBufferInfo whole{buffer, 0, VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write{
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, {}, set, 0, 0, 1, storage, {}, &whole, {}};
        if (!runner.error()) runner.api.vkUpdateDescriptorSets(runner.device, 1, &write, 0, nullptr);
    }

    VkPipelineLayout layout{};
    VkDescriptorSet set{};
    void* data = nullptr;

private:
    /// The first coherent host-visible memory type among the `allowed` ones. Vulkan promises one for every buffer.
    static std::uint32_t coherentType(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowed) {
        constexpr VkFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if (has(allowed, 1U << type) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
        }
        return 0;
    }
};

} // namespace detail
} // namespace vksg
