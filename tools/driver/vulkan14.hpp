#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>

/// The few parts of Vulkan 1.4 that a compute driver has to read, so that one built with the headers of 1.3 is the
/// same.
namespace vksg::driver {

struct StructHeader {
    VkStructureType sType;
    const void* pNext;
};

struct MemoryMapInfo : StructHeader {
    VkMemoryMapFlags flags;
    VkDeviceMemory memory;
    VkDeviceSize offset;
    VkDeviceSize size;
};

struct BindMemoryStatus : StructHeader {
    static constexpr std::uint32_t type = 1000545002;
    VkResult* pResult;
};

struct BindDescriptorSetsInfo : StructHeader {
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    std::uint32_t firstSet;
    std::uint32_t descriptorSetCount;
    const VkDescriptorSet* pDescriptorSets;
    std::uint32_t dynamicOffsetCount;
    const std::uint32_t* pDynamicOffsets;
};

struct PushConstantsInfo : StructHeader {
    VkPipelineLayout layout;
    VkShaderStageFlags stageFlags;
    std::uint32_t offset;
    std::uint32_t size;
    const void* pValues;
};

struct PushDescriptorSetInfo : StructHeader {
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    std::uint32_t set;
    std::uint32_t descriptorWriteCount;
    const VkWriteDescriptorSet* pDescriptorWrites;
};

struct PushDescriptorSetWithTemplateInfo : StructHeader {
    VkDescriptorUpdateTemplate descriptorUpdateTemplate;
    VkPipelineLayout layout;
    std::uint32_t set;
    const void* pData;
};

/// The first members of VkPhysicalDeviceVulkan14Properties. The rest is about images.
struct Vulkan14Properties {
    static constexpr std::uint32_t type = 56;
    std::array<std::uint32_t, 3> ofVertices;
    std::uint32_t maxPushDescriptors;
    std::array<std::uint32_t, 11> ofRendering;
    VkPipelineRobustnessBufferBehaviorEXT defaultRobustnessStorageBuffers;
    VkPipelineRobustnessBufferBehaviorEXT defaultRobustnessUniformBuffers;
    VkPipelineRobustnessBufferBehaviorEXT defaultRobustnessVertexInputs;
    VkPipelineRobustnessImageBehaviorEXT defaultRobustnessImages;
};

inline constexpr std::uint32_t vulkan14 = VK_MAKE_API_VERSION(0, 1, 4, 0);

} // namespace vksg::driver
