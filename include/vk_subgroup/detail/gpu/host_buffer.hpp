#pragma once

#include "workbench.hpp"

namespace vksg::detail {

/// A mapped storage buffer at set 0, binding 0 of a compute pipeline. Its workbench owns the objects.
struct HostBuffer {
    VkPipelineLayout layout{};
    VkDescriptorSet set{};
    void* data = nullptr;
};

/// Vulkan promises a coherent host-visible type among those that a buffer can use.
inline std::uint32_t coherentType(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowed) {
    constexpr VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        if (has(allowed, 1U << type) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
    }
    return 0;
}

template <class Dispatch>
void bindToSet(Workbench<Dispatch>& bench, VkBuffer buffer, HostBuffer& result) {
    const Dispatch& api = bench.api;
    VkDevice device = bench.device;
    constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

    const VkDescriptorSetLayoutBinding binding{0, storage, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
    const VkDescriptorSetLayoutCreateInfo setInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                                                  &binding};
    auto setLayout = bench.template own<VkDescriptorSetLayout>(
        "vkCreateDescriptorSetLayout",
        [&](auto* out) { return api.vkCreateDescriptorSetLayout(device, &setInfo, nullptr, out); },
        [&api, device](auto made) { api.vkDestroyDescriptorSetLayout(device, made, nullptr); });

    const VkPipelineLayoutCreateInfo layoutInfo{
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &setLayout, 0, nullptr};
    result.layout = bench.template own<VkPipelineLayout>(
        "vkCreatePipelineLayout",
        [&](auto* out) { return api.vkCreatePipelineLayout(device, &layoutInfo, nullptr, out); },
        [&api, device](auto made) { api.vkDestroyPipelineLayout(device, made, nullptr); });

    const VkDescriptorPoolSize poolSize{storage, 1};
    const VkDescriptorPoolCreateInfo poolInfo{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &poolSize};
    auto pool = bench.template own<VkDescriptorPool>(
        "vkCreateDescriptorPool",
        [&](auto* out) { return api.vkCreateDescriptorPool(device, &poolInfo, nullptr, out); },
        [&api, device](auto made) { api.vkDestroyDescriptorPool(device, made, nullptr); });

    const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                                 &setLayout};
    if (!bench.call("vkAllocateDescriptorSets",
                    [&] { return api.vkAllocateDescriptorSets(device, &allocation, &result.set); }))
        return;
    const VkDescriptorBufferInfo whole{buffer, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, result.set, 0, 0, 1, storage, nullptr, &whole, nullptr};
    api.vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

template <class Dispatch>
HostBuffer makeHostBuffer(Workbench<Dispatch>& bench, const VkPhysicalDeviceMemoryProperties& types,
                          VkDeviceSize size) {
    const Dispatch& api = bench.api;
    VkDevice device = bench.device;
    auto bufferInfo = zeroed<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    bufferInfo.size = size;
    bufferInfo.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    auto buffer = bench.template own<VkBuffer>(
        "vkCreateBuffer", [&](auto* out) { return api.vkCreateBuffer(device, &bufferInfo, nullptr, out); },
        [&api, device](auto made) { api.vkDestroyBuffer(device, made, nullptr); });
    if (bench.error()) return {};

    VkMemoryRequirements needs{};
    api.vkGetBufferMemoryRequirements(device, buffer, &needs);
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                          coherentType(types, needs.memoryTypeBits)};
    auto memory = bench.template own<VkDeviceMemory>(
        "vkAllocateMemory", [&](auto* out) { return api.vkAllocateMemory(device, &allocation, nullptr, out); },
        [&api, device](auto made) { api.vkFreeMemory(device, made, nullptr); });

    HostBuffer result;
    bench.call("vkBindBufferMemory", [&] { return api.vkBindBufferMemory(device, buffer, memory, 0); });
    bench.call("vkMapMemory", [&] { return api.vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &result.data); });
    bindToSet(bench, buffer, result);
    return result;
}

} // namespace vksg::detail
