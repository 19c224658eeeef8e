// The limits on subgroups and workgroups are those of the imitated GPU. All other limits are the same on every
// simulated device, and meet "Required Limits" of Vulkan 1.4. The limits of absent features are 0.

#include "entry_points.hpp"
#include "vulkan14.hpp"

namespace vksg::driver {
namespace {

constexpr std::uint32_t maxPushDescriptors = 32;
constexpr std::uint32_t maxDynamicDescriptors = 32;
constexpr std::uint32_t maxInlineBlocks = 32;
constexpr std::uint32_t maxInlineBytes = 4096;
constexpr std::uint32_t maxAttachments = 8;
constexpr std::uint32_t maxStageComponents = 128;
constexpr VkDeviceSize texelBufferAlignment = 16;
constexpr VkSampleCountFlags sampleCounts = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT;

/// Gives one value to the adjacent members of a struct from `first` to `last`.
void setMembers(std::uint32_t& first, std::uint32_t& last, std::uint32_t value) { std::fill(&first, &last + 1, value); }

VkPhysicalDeviceLimits limitsOf(const Capabilities& device) {
    VkPhysicalDeviceLimits limits{
        .maxImageDimension1D = maxImageExtent,
        .maxImageDimension2D = maxImageExtent,
        .maxImageDimension3D = maxImageDepth,
        .maxImageDimensionCube = maxImageExtent,
        .maxImageArrayLayers = maxImageLayers,
        .maxTexelBufferElements = 1U << 27U,
        .maxUniformBufferRange = 65536,
        .maxStorageBufferRange = UINT32_MAX,
        .maxPushConstantsSize = maxPushConstantBytes,
        .maxMemoryAllocationCount = 1U << 15U,
        .maxSamplerAllocationCount = 1U << 15U,
        .bufferImageGranularity = 1,
        .maxBoundDescriptorSets = maxSets,
        .maxVertexInputAttributes = 32,
        .maxVertexInputBindings = 32,
        .maxVertexInputAttributeOffset = 2047,
        .maxVertexInputBindingStride = 2048,
        .maxVertexOutputComponents = maxStageComponents,
        .maxFragmentInputComponents = maxStageComponents,
        .maxFragmentOutputAttachments = maxAttachments,
        .maxFragmentCombinedOutputResources = maxDescriptors,
        .maxComputeSharedMemorySize = device.compute.sharedMemory,
        .maxComputeWorkGroupCount = {maxGroups[0], maxGroups[1], maxGroups[2]},
        .maxComputeWorkGroupInvocations = device.compute.invocations,
        .maxComputeWorkGroupSize = {device.compute.size[0], device.compute.size[1], device.compute.size[2]},
        .subPixelPrecisionBits = 8,
        .subTexelPrecisionBits = 8,
        .mipmapPrecisionBits = 8,
        .maxDrawIndexedIndexValue = UINT32_MAX,
        .maxDrawIndirectCount = 1,
        .maxSamplerLodBias = 15,
        .maxSamplerAnisotropy = 16,
        .maxViewports = 1,
        .maxViewportDimensions = {maxImageExtent, maxImageExtent},
        .viewportBoundsRange = {-2.0F * maxImageExtent, 2.0F * maxImageExtent - 1},
        .minMemoryMapAlignment = 4096,
        .minTexelBufferOffsetAlignment = texelBufferAlignment,
        .minUniformBufferOffsetAlignment = bufferAlignment,
        .minStorageBufferOffsetAlignment = 16,
        .minTexelOffset = -8,
        .maxTexelOffset = 7,
        .minTexelGatherOffset = -32,
        .maxTexelGatherOffset = 31,
        .minInterpolationOffset = -0.5F,
        .maxInterpolationOffset = 0.4375F,
        .subPixelInterpolationOffsetBits = 4,
        .maxFramebufferWidth = maxImageExtent,
        .maxFramebufferHeight = maxImageExtent,
        .maxFramebufferLayers = maxImageLayers,
        .maxColorAttachments = maxAttachments,
        .storageImageSampleCounts = VK_SAMPLE_COUNT_1_BIT,
        .maxSampleMaskWords = 1,
        .timestampComputeAndGraphics = VK_TRUE,
        .timestampPeriod = 1,
        .discreteQueuePriorities = 2,
        .pointSizeRange = {1, 256},
        .lineWidthRange = {1, 1},
        .pointSizeGranularity = 0.125F,
        .standardSampleLocations = VK_TRUE,
        .optimalBufferCopyOffsetAlignment = 1,
        .optimalBufferCopyRowPitchAlignment = 1,
        .nonCoherentAtomSize = 1};
    setMembers(limits.maxPerStageDescriptorSamplers, limits.maxDescriptorSetStorageImages, maxDescriptors);
    limits.maxDescriptorSetUniformBuffersDynamic = limits.maxDescriptorSetStorageBuffersDynamic = maxDynamicDescriptors;
    limits.maxPerStageDescriptorInputAttachments = limits.maxDescriptorSetInputAttachments = maxAttachments;
    setMembers(limits.framebufferColorSampleCounts, limits.framebufferNoAttachmentsSampleCounts, sampleCounts);
    setMembers(limits.sampledImageColorSampleCounts, limits.sampledImageStencilSampleCounts, sampleCounts);
    return limits;
}

/// Every simulated device reports itself as a discrete GPU, since programs pass over devices that run on the CPU.
void vkGetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* properties) {
    const Capabilities& device = physical->simulated.capabilities;
    *properties = {.apiVersion = device.apiVersion,
                   .driverVersion = DRIVER_VERSION,
                   .vendorID = device.vendorID,
                   .deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                   .limits = limitsOf(device)};
    copyText("Simulated " + physical->simulated.name, properties->deviceName);
    std::ranges::copy(driverUuid, properties->pipelineCacheUUID);
}

VkPhysicalDeviceVulkan11Properties propertiesOf11(const Capabilities& device) {
    VkPhysicalDeviceVulkan11Properties properties{.subgroupSize = device.subgroupSize,
                                                  .subgroupSupportedStages = device.supportedStages,
                                                  .subgroupSupportedOperations = device.supportedOperations,
                                                  .subgroupQuadOperationsInAllStages =
                                                      device.quadOperationsInAllStages ? VK_TRUE : VK_FALSE,
                                                  .maxMultiviewViewCount = 6,
                                                  .maxMultiviewInstanceIndex = INT32_MAX,
                                                  .maxPerSetDescriptors = maxDescriptors,
                                                  .maxMemoryAllocationSize = heapBytes};
    std::ranges::copy(driverUuid, properties.deviceUUID);
    std::ranges::copy(driverUuid, properties.driverUUID);
    return properties;
}

VkPhysicalDeviceVulkan12Properties propertiesOf12(const SimulatedDevice& device) {
    VkPhysicalDeviceVulkan12Properties properties{.driverID = static_cast<VkDriverId>(device.capabilities.driverID),
                                                  .driverName = "vk-subgroup",
                                                  .driverInfo = "A simulator that runs compute shaders on the CPU",
                                                  .conformanceVersion = device.conformance,
                                                  .denormBehaviorIndependence =
                                                      VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
                                                  .roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
                                                  .maxUpdateAfterBindDescriptorsInAllPools = UINT32_MAX,
                                                  .robustBufferAccessUpdateAfterBind = VK_TRUE,
                                                  .supportedDepthResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
                                                  .supportedStencilResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
                                                  .filterMinmaxSingleComponentFormats = VK_TRUE,
                                                  .filterMinmaxImageComponentMapping = VK_TRUE,
                                                  .maxTimelineSemaphoreValueDifference = UINT64_MAX,
                                                  .framebufferIntegerColorSampleCounts = sampleCounts};
    setMembers(properties.shaderSignedZeroInfNanPreserveFloat16, properties.shaderDenormPreserveFloat64, VK_TRUE);
    setMembers(properties.shaderRoundingModeRTEFloat16, properties.shaderRoundingModeRTEFloat64, VK_TRUE);
    return properties;
}

/// The Vulkan 1.3 properties. Packed dot products are reported as accelerated, so that programs use them in shaders.
VkPhysicalDeviceVulkan13Properties propertiesOf13(const Capabilities& device) {
    return {.minSubgroupSize = device.minSubgroupSize,
            .maxSubgroupSize = device.maxSubgroupSize,
            .maxComputeWorkgroupSubgroups = device.maxComputeWorkgroupSubgroups,
            .requiredSubgroupSizeStages = device.requiredSubgroupSizeStages,
            .maxInlineUniformBlockSize = maxInlineBytes,
            .maxPerStageDescriptorInlineUniformBlocks = maxInlineBlocks,
            .maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks = maxInlineBlocks,
            .maxDescriptorSetInlineUniformBlocks = maxInlineBlocks,
            .maxDescriptorSetUpdateAfterBindInlineUniformBlocks = maxInlineBlocks,
            .maxInlineUniformTotalSize = maxInlineBlocks * maxInlineBytes,
            .integerDotProduct4x8BitPackedUnsignedAccelerated = VK_TRUE,
            .integerDotProduct4x8BitPackedSignedAccelerated = VK_TRUE,
            .storageTexelBufferOffsetAlignmentBytes = texelBufferAlignment,
            .uniformTexelBufferOffsetAlignmentBytes = texelBufferAlignment,
            .maxBufferSize = maxBufferBytes};
}

/// Reports the shader cores of a Radeon RX 570 for GCN devices (subgroups of 64 only), and of an RX 9070 XT for RDNA.
VkPhysicalDeviceShaderCorePropertiesAMD shaderCoreOf(const Capabilities& device) {
    if (device.minSubgroupSize == 64) return {{}, {}, 4, 1, 8, 4, 8, 64, 800, 16, 102, 16, 256, 4, 256, 4};
    return {{}, {}, 4, 2, 8, 2, 16, 64, 2048, 128, 106, 128, 1536, 24, 256, 24};
}

/// Copies the adjacent members of a struct from `first` to `last`.
void copyMembers(const auto& first, const auto& last, void* to) {
    std::copy(reinterpret_cast<const std::byte*>(&first), reinterpret_cast<const std::byte*>(&last + 1),
              static_cast<std::byte*>(to));
}

/// Copies the adjacent members from `first` to `last` into the struct of `type` in a pNext chain, if there is one. This
/// works because an extension's properties appear in the same order in the core struct that adopted them.
void fill(void* chain, std::uint32_t type, const auto& first, const auto& last) {
    if (auto* header = findIn<VkBaseOutStructure>(chain, type)) copyMembers(first, last, header + 1);
}

void fill(void* chain, std::uint32_t type, const auto& only) { fill(chain, type, only, only); }

#define VKSG_TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

void fillCore(void* chain, const SimulatedDevice& simulated) {
    const Capabilities& device = simulated.capabilities;
    const VkPhysicalDeviceVulkan11Properties v11 = propertiesOf11(device);
    fill(chain, VKSG_TYPE(VULKAN_1_1_PROPERTIES), v11.deviceUUID, v11.maxMemoryAllocationSize);
    fill(chain, VKSG_TYPE(ID_PROPERTIES), v11.deviceUUID, v11.deviceLUIDValid);
    fill(chain, VKSG_TYPE(SUBGROUP_PROPERTIES), v11.subgroupSize, v11.subgroupQuadOperationsInAllStages);
    fill(chain, VKSG_TYPE(POINT_CLIPPING_PROPERTIES), v11.pointClippingBehavior);
    fill(chain, VKSG_TYPE(MULTIVIEW_PROPERTIES), v11.maxMultiviewViewCount, v11.maxMultiviewInstanceIndex);
    fill(chain, VKSG_TYPE(PROTECTED_MEMORY_PROPERTIES), v11.protectedNoFault);
    fill(chain, VKSG_TYPE(MAINTENANCE_3_PROPERTIES), v11.maxPerSetDescriptors, v11.maxMemoryAllocationSize);

    VkPhysicalDeviceVulkan12Properties v12 = propertiesOf12(simulated);
    // Descriptors that are updated after binding have the ordinary limits, which Vulkan lists in the same order.
    const VkPhysicalDeviceLimits limits = limitsOf(device);
    copyMembers(limits.maxPerStageDescriptorSamplers, limits.maxDescriptorSetInputAttachments,
                &v12.maxPerStageDescriptorUpdateAfterBindSamplers);
    fill(chain, VKSG_TYPE(VULKAN_1_2_PROPERTIES), v12.driverID, v12.framebufferIntegerColorSampleCounts);
    fill(chain, VKSG_TYPE(DRIVER_PROPERTIES), v12.driverID, v12.conformanceVersion);
    fill(chain, VKSG_TYPE(FLOAT_CONTROLS_PROPERTIES), v12.denormBehaviorIndependence, v12.shaderRoundingModeRTZFloat64);
    fill(chain, VKSG_TYPE(DESCRIPTOR_INDEXING_PROPERTIES), v12.maxUpdateAfterBindDescriptorsInAllPools,
         v12.maxDescriptorSetUpdateAfterBindInputAttachments);
    fill(chain, VKSG_TYPE(DEPTH_STENCIL_RESOLVE_PROPERTIES), v12.supportedDepthResolveModes, v12.independentResolve);
    fill(chain, VKSG_TYPE(SAMPLER_FILTER_MINMAX_PROPERTIES), v12.filterMinmaxSingleComponentFormats,
         v12.filterMinmaxImageComponentMapping);
    fill(chain, VKSG_TYPE(TIMELINE_SEMAPHORE_PROPERTIES), v12.maxTimelineSemaphoreValueDifference);

    const VkPhysicalDeviceVulkan13Properties v13 = propertiesOf13(device);
    fill(chain, VKSG_TYPE(VULKAN_1_3_PROPERTIES), v13.minSubgroupSize, v13.maxBufferSize);
    fill(chain, VKSG_TYPE(SUBGROUP_SIZE_CONTROL_PROPERTIES), v13.minSubgroupSize, v13.requiredSubgroupSizeStages);
    fill(chain, VKSG_TYPE(INLINE_UNIFORM_BLOCK_PROPERTIES), v13.maxInlineUniformBlockSize,
         v13.maxDescriptorSetUpdateAfterBindInlineUniformBlocks);
    fill(chain, VKSG_TYPE(SHADER_INTEGER_DOT_PRODUCT_PROPERTIES), v13.integerDotProduct8BitUnsignedAccelerated,
         v13.integerDotProductAccumulatingSaturating64BitMixedSignednessAccelerated);
    fill(chain, VKSG_TYPE(TEXEL_BUFFER_ALIGNMENT_PROPERTIES), v13.storageTexelBufferOffsetAlignmentBytes,
         v13.uniformTexelBufferOffsetSingleTexelAlignment);
    fill(chain, VKSG_TYPE(MAINTENANCE_4_PROPERTIES), v13.maxBufferSize);
}

void fillNewer(void* chain, const Capabilities& device) {
    constexpr auto unchecked = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
    const Vulkan14Properties v14{.lineSubPixelPrecisionBits = 8,
                                 .maxVertexAttribDivisor = UINT32_MAX,
                                 .maxPushDescriptors = maxPushDescriptors,
                                 .maxCombinedImageSamplerDescriptorCount = 1,
                                 .defaultRobustnessStorageBuffers = unchecked,
                                 .defaultRobustnessUniformBuffers = unchecked,
                                 .defaultRobustnessVertexInputs = unchecked,
                                 .defaultRobustnessImages = VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DISABLED_EXT};
    fill(chain, Vulkan14Properties::type, v14);
    fill(chain, VKSG_TYPE(LINE_RASTERIZATION_PROPERTIES_EXT), v14.lineSubPixelPrecisionBits);
    fill(chain, divisorPropertiesType, v14.maxVertexAttribDivisor, v14.supportsNonZeroFirstInstance);
    fill(chain, maintenance5PropertiesType, v14.ofMaintenance5);
    fill(chain, maintenance6PropertiesType, v14.blockTexelViewCompatibleMultipleLayers,
         v14.fragmentShadingRateClampCombinerInputs);
    fill(chain, derivativesPropertiesType, VkBool32{VK_FALSE});
    fill(chain, VKSG_TYPE(PUSH_DESCRIPTOR_PROPERTIES_KHR), v14.maxPushDescriptors);
    fill(chain, VKSG_TYPE(PIPELINE_ROBUSTNESS_PROPERTIES_EXT), v14.defaultRobustnessStorageBuffers,
         v14.defaultRobustnessImages);
    fill(chain, VKSG_TYPE(ROBUSTNESS_2_PROPERTIES_EXT), std::array<VkDeviceSize, 2>{1, 1});

    const VkPhysicalDeviceShaderCorePropertiesAMD core = shaderCoreOf(device);
    fill(chain, VKSG_TYPE(SHADER_CORE_PROPERTIES_AMD), core.shaderEngineCount, core.vgprAllocationGranularity);
}

#undef VKSG_TYPE

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* properties) {
    vkGetPhysicalDeviceProperties(physical, &properties->properties);
    fillCore(properties->pNext, physical->simulated);
    fillNewer(properties->pNext, physical->simulated.capabilities);
}

const Chapter limitChapter{VKSG_ENTRIES(vkGetPhysicalDeviceProperties, vkGetPhysicalDeviceProperties2)};

} // namespace
} // namespace vksg::driver
