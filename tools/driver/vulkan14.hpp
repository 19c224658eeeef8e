#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>

/// The structs of Vulkan 1.4 that the driver reads, declared here so that it also builds with the headers of 1.3.
namespace vksg::driver {

struct MemoryMapInfo : VkBaseInStructure {
    VkMemoryMapFlags flags;
    VkDeviceMemory memory;
    VkDeviceSize offset;
    VkDeviceSize size;
};

struct BindMemoryStatus : VkBaseInStructure {
    static constexpr std::uint32_t type = 1000545002;
    VkResult* pResult;
};

struct DeviceImageSubresourceInfo : VkBaseInStructure {
    const VkImageCreateInfo* pCreateInfo;
    const VkImageSubresource2EXT* pSubresource;
};

struct BindDescriptorSetsInfo : VkBaseInStructure {
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    std::uint32_t firstSet;
    std::uint32_t descriptorSetCount;
    const VkDescriptorSet* pDescriptorSets;
    std::uint32_t dynamicOffsetCount;
    const std::uint32_t* pDynamicOffsets;
};

struct PushConstantsInfo : VkBaseInStructure {
    VkPipelineLayout layout;
    VkShaderStageFlags stageFlags;
    std::uint32_t offset;
    std::uint32_t size;
    const void* pValues;
};

struct PushDescriptorSetInfo : VkBaseInStructure {
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    std::uint32_t set;
    std::uint32_t descriptorWriteCount;
    const VkWriteDescriptorSet* pDescriptorWrites;
};

struct PushDescriptorSetWithTemplateInfo : VkBaseInStructure {
    VkDescriptorUpdateTemplate descriptorUpdateTemplate;
    VkPipelineLayout layout;
    std::uint32_t set;
    const void* pData;
};

/// VkPipelineCreateFlags2CreateInfo and VkBufferUsageFlags2CreateInfo, which have the same layout.
struct Flags2 : VkBaseInStructure {
    static constexpr std::uint32_t pipelineType = 1000470005;
    static constexpr std::uint32_t bufferUsageType = 1000470006;
    std::uint64_t flags;
};

/// The leading members of VkPhysicalDeviceVulkan14Properties, up to those about host image copies.
struct Vulkan14Properties {
    static constexpr std::uint32_t type = 56;
    std::uint32_t lineSubPixelPrecisionBits;
    std::uint32_t maxVertexAttribDivisor;
    VkBool32 supportsNonZeroFirstInstance;
    std::uint32_t maxPushDescriptors;
    std::array<VkBool32, 2> ofLocalRead;
    std::array<VkBool32, 6> ofMaintenance5;
    VkBool32 blockTexelViewCompatibleMultipleLayers;
    std::uint32_t maxCombinedImageSamplerDescriptorCount;
    VkBool32 fragmentShadingRateClampCombinerInputs;
    VkPipelineRobustnessBufferBehaviorEXT defaultRobustnessStorageBuffers;
    VkPipelineRobustnessBufferBehaviorEXT defaultRobustnessUniformBuffers;
    VkPipelineRobustnessBufferBehaviorEXT defaultRobustnessVertexInputs;
    VkPipelineRobustnessImageBehaviorEXT defaultRobustnessImages;
};

inline constexpr std::uint32_t maintenance5PropertiesType = 1000470001;
inline constexpr std::uint32_t maintenance6PropertiesType = 1000545001;
inline constexpr std::uint32_t derivativesPropertiesType = 1000511000;
inline constexpr std::uint32_t divisorPropertiesType = 1000525000;

/// The signature of a function that takes a device and one struct, such as vkUnmapMemory2.
using DeviceCall = VkResult (*)(VkDevice, const void*);

inline constexpr std::uint32_t vulkan14 = VK_MAKE_API_VERSION(0, 1, 4, 0);

} // namespace vksg::driver
