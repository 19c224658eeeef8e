#include "entry_points.hpp"

namespace vksg::driver {
namespace {

// A Vulkan feature struct is a sequence of VkBool32, so a list of member names describes it even if the headers do not.

/// The members of VkPhysicalDeviceFeatures, of the feature structs of Vulkan 1.1 to 1.4, and of the offered extensions,
/// in order. A '+' marks features that every simulated device has, because Vulkan 1.4 requires them or the simulator
/// supports them. Subgroup features are offered only if the imitated GPU has them.
constexpr std::string_view allMembers =
    // Vulkan 1.0 features
    "+robustBufferAccess +fullDrawIndexUint32 +imageCubeArray +independentBlend geometryShader tessellationShader "
    "+sampleRateShading dualSrcBlend logicOp multiDrawIndirect +drawIndirectFirstInstance +depthClamp +depthBiasClamp "
    "fillModeNonSolid depthBounds wideLines +largePoints alphaToOne multiViewport +samplerAnisotropy "
    "textureCompressionETC2 textureCompressionASTC_LDR +textureCompressionBC occlusionQueryPrecise "
    "pipelineStatisticsQuery vertexPipelineStoresAndAtomics +fragmentStoresAndAtomics "
    "shaderTessellationAndGeometryPointSize +shaderImageGatherExtended +shaderStorageImageExtendedFormats "
    "shaderStorageImageMultisample +shaderStorageImageReadWithoutFormat +shaderStorageImageWriteWithoutFormat "
    "+shaderUniformBufferArrayDynamicIndexing +shaderSampledImageArrayDynamicIndexing "
    "+shaderStorageBufferArrayDynamicIndexing +shaderStorageImageArrayDynamicIndexing shaderClipDistance "
    "shaderCullDistance +shaderFloat64 +shaderInt64 +shaderInt16 shaderResourceResidency shaderResourceMinLod "
    "sparseBinding sparseResidencyBuffer sparseResidencyImage2D sparseResidencyImage3D sparseResidency2Samples "
    "sparseResidency4Samples sparseResidency8Samples sparseResidency16Samples sparseResidencyAliased "
    "variableMultisampleRate inheritedQueries "
    // Vulkan 1.1 features
    "+storageBuffer16BitAccess +uniformAndStorageBuffer16BitAccess +storagePushConstant16 storageInputOutput16 "
    "+multiview multiviewGeometryShader multiviewTessellationShader +variablePointersStorageBuffer +variablePointers "
    "protectedMemory +samplerYcbcrConversion shaderDrawParameters "
    // Vulkan 1.2 features
    "+samplerMirrorClampToEdge drawIndirectCount +storageBuffer8BitAccess +uniformAndStorageBuffer8BitAccess "
    "+storagePushConstant8 +shaderBufferInt64Atomics +shaderSharedInt64Atomics +shaderFloat16 +shaderInt8 "
    "+descriptorIndexing shaderInputAttachmentArrayDynamicIndexing +shaderUniformTexelBufferArrayDynamicIndexing "
    "+shaderStorageTexelBufferArrayDynamicIndexing +shaderUniformBufferArrayNonUniformIndexing "
    "+shaderSampledImageArrayNonUniformIndexing +shaderStorageBufferArrayNonUniformIndexing "
    "+shaderStorageImageArrayNonUniformIndexing shaderInputAttachmentArrayNonUniformIndexing "
    "+shaderUniformTexelBufferArrayNonUniformIndexing +shaderStorageTexelBufferArrayNonUniformIndexing "
    "+descriptorBindingUniformBufferUpdateAfterBind +descriptorBindingSampledImageUpdateAfterBind "
    "+descriptorBindingStorageImageUpdateAfterBind +descriptorBindingStorageBufferUpdateAfterBind "
    "+descriptorBindingUniformTexelBufferUpdateAfterBind +descriptorBindingStorageTexelBufferUpdateAfterBind "
    "+descriptorBindingUpdateUnusedWhilePending +descriptorBindingPartiallyBound "
    "+descriptorBindingVariableDescriptorCount +runtimeDescriptorArray +samplerFilterMinmax +scalarBlockLayout "
    "+imagelessFramebuffer +uniformBufferStandardLayout shaderSubgroupExtendedTypes +separateDepthStencilLayouts "
    "+hostQueryReset +timelineSemaphore +bufferDeviceAddress bufferDeviceAddressCaptureReplay "
    "bufferDeviceAddressMultiDevice +vulkanMemoryModel +vulkanMemoryModelDeviceScope "
    "+vulkanMemoryModelAvailabilityVisibilityChains shaderOutputViewportIndex shaderOutputLayer "
    "subgroupBroadcastDynamicId "
    // Vulkan 1.3 features
    "+robustImageAccess +inlineUniformBlock +descriptorBindingInlineUniformBlockUpdateAfterBind "
    "+pipelineCreationCacheControl +privateData +shaderDemoteToHelperInvocation +shaderTerminateInvocation "
    "subgroupSizeControl computeFullSubgroups +synchronization2 textureCompressionASTC_HDR "
    "+shaderZeroInitializeWorkgroupMemory +dynamicRendering +shaderIntegerDotProduct maintenance4 "
    // Vulkan 1.4 features
    "+globalPriorityQuery shaderSubgroupRotate shaderSubgroupRotateClustered +shaderFloatControls2 "
    "+shaderExpectAssume rectangularLines +bresenhamLines smoothLines stippledRectangularLines stippledBresenhamLines "
    "stippledSmoothLines +vertexAttributeInstanceRateDivisor vertexAttributeInstanceRateZeroDivisor +indexTypeUint8 "
    "+dynamicRenderingLocalRead +maintenance5 +maintenance6 pipelineProtectedAccess +pipelineRobustness hostImageCopy "
    "+pushDescriptor "
    // Features of extensions
    "+shaderBufferFloat32Atomics +shaderBufferFloat32AtomicAdd +shaderBufferFloat64Atomics "
    "+shaderBufferFloat64AtomicAdd +shaderSharedFloat32Atomics +shaderSharedFloat32AtomicAdd "
    "+shaderSharedFloat64Atomics +shaderSharedFloat64AtomicAdd +shaderImageFloat32Atomics +shaderImageFloat32AtomicAdd "
    "sparseImageFloat32Atomics sparseImageFloat32AtomicAdd +workgroupMemoryExplicitLayout "
    "+workgroupMemoryExplicitLayoutScalarBlockLayout +workgroupMemoryExplicitLayout8BitAccess "
    "+workgroupMemoryExplicitLayout16BitAccess +robustBufferAccess2 +robustImageAccess2 +nullDescriptor "
    "shaderSubgroupUniformControlFlow shaderMaximalReconvergence shaderQuadControl shaderSubgroupClock "
    "shaderDeviceClock computeDerivativeGroupQuads computeDerivativeGroupLinear +maintenance8 "
    "+shaderRelaxedExtendedInstruction ";

/// Describes a Vulkan feature struct by its sType, the name of its first VkBool32 member, and its number of members.
struct FeatureStruct {
    std::uint32_t type;
    std::string_view first;
    std::size_t members = 1;
};

#define VKSG_TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
constexpr auto featureStructs = std::to_array<FeatureStruct>({
    {VKSG_TYPE(FEATURES_2), "robustBufferAccess", 55},
    {VKSG_TYPE(VULKAN_1_1_FEATURES), "storageBuffer16BitAccess", 12},
    {VKSG_TYPE(16BIT_STORAGE_FEATURES), "storageBuffer16BitAccess", 4},
    {VKSG_TYPE(MULTIVIEW_FEATURES), "multiview", 3},
    {VKSG_TYPE(VARIABLE_POINTERS_FEATURES), "variablePointersStorageBuffer", 2},
    {VKSG_TYPE(PROTECTED_MEMORY_FEATURES), "protectedMemory"},
    {VKSG_TYPE(SAMPLER_YCBCR_CONVERSION_FEATURES), "samplerYcbcrConversion"},
    {VKSG_TYPE(SHADER_DRAW_PARAMETERS_FEATURES), "shaderDrawParameters"},
    {VKSG_TYPE(VULKAN_1_2_FEATURES), "samplerMirrorClampToEdge", 47},
    {VKSG_TYPE(8BIT_STORAGE_FEATURES), "storageBuffer8BitAccess", 3},
    {VKSG_TYPE(SHADER_ATOMIC_INT64_FEATURES), "shaderBufferInt64Atomics", 2},
    {VKSG_TYPE(SHADER_FLOAT16_INT8_FEATURES), "shaderFloat16", 2},
    {VKSG_TYPE(DESCRIPTOR_INDEXING_FEATURES), "shaderInputAttachmentArrayDynamicIndexing", 20},
    {VKSG_TYPE(SCALAR_BLOCK_LAYOUT_FEATURES), "scalarBlockLayout"},
    {VKSG_TYPE(IMAGELESS_FRAMEBUFFER_FEATURES), "imagelessFramebuffer"},
    {VKSG_TYPE(UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES), "uniformBufferStandardLayout"},
    {VKSG_TYPE(SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES), "shaderSubgroupExtendedTypes"},
    {VKSG_TYPE(SEPARATE_DEPTH_STENCIL_LAYOUTS_FEATURES), "separateDepthStencilLayouts"},
    {VKSG_TYPE(HOST_QUERY_RESET_FEATURES), "hostQueryReset"},
    {VKSG_TYPE(TIMELINE_SEMAPHORE_FEATURES), "timelineSemaphore"},
    {VKSG_TYPE(BUFFER_DEVICE_ADDRESS_FEATURES), "bufferDeviceAddress", 3},
    {VKSG_TYPE(VULKAN_MEMORY_MODEL_FEATURES), "vulkanMemoryModel", 3},
    {VKSG_TYPE(VULKAN_1_3_FEATURES), "robustImageAccess", 15},
    {VKSG_TYPE(IMAGE_ROBUSTNESS_FEATURES), "robustImageAccess"},
    {VKSG_TYPE(INLINE_UNIFORM_BLOCK_FEATURES), "inlineUniformBlock", 2},
    {VKSG_TYPE(PIPELINE_CREATION_CACHE_CONTROL_FEATURES), "pipelineCreationCacheControl"},
    {VKSG_TYPE(PRIVATE_DATA_FEATURES), "privateData"},
    {VKSG_TYPE(SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES), "shaderDemoteToHelperInvocation"},
    {VKSG_TYPE(SHADER_TERMINATE_INVOCATION_FEATURES), "shaderTerminateInvocation"},
    {VKSG_TYPE(SUBGROUP_SIZE_CONTROL_FEATURES), "subgroupSizeControl", 2},
    {VKSG_TYPE(SYNCHRONIZATION_2_FEATURES), "synchronization2"},
    {VKSG_TYPE(TEXTURE_COMPRESSION_ASTC_HDR_FEATURES), "textureCompressionASTC_HDR"},
    {VKSG_TYPE(ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES), "shaderZeroInitializeWorkgroupMemory"},
    {VKSG_TYPE(DYNAMIC_RENDERING_FEATURES), "dynamicRendering"},
    {VKSG_TYPE(SHADER_INTEGER_DOT_PRODUCT_FEATURES), "shaderIntegerDotProduct"},
    {VKSG_TYPE(MAINTENANCE_4_FEATURES), "maintenance4"},
    {55, "globalPriorityQuery", 21}, // 55 is the sType of VkPhysicalDeviceVulkan14Features.
    {1000416000, "shaderSubgroupRotate", 2},
    {VKSG_TYPE(GLOBAL_PRIORITY_QUERY_FEATURES_KHR), "globalPriorityQuery"},
    {1000528000, "shaderFloatControls2"},
    {VKSG_TYPE(LINE_RASTERIZATION_FEATURES_EXT), "rectangularLines", 6},
    {VKSG_TYPE(VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT), "vertexAttributeInstanceRateDivisor", 2},
    {VKSG_TYPE(INDEX_TYPE_UINT8_FEATURES_EXT), "indexTypeUint8"},
    {1000232000, "dynamicRenderingLocalRead"},
    {VKSG_TYPE(PIPELINE_PROTECTED_ACCESS_FEATURES_EXT), "pipelineProtectedAccess"},
    {1000270000, "hostImageCopy"},
    {1000544000, "shaderExpectAssume"},
    {1000470000, "maintenance5"},
    {1000545000, "maintenance6"},
    {VKSG_TYPE(PIPELINE_ROBUSTNESS_FEATURES_EXT), "pipelineRobustness"},
    {VKSG_TYPE(SHADER_ATOMIC_FLOAT_FEATURES_EXT), "shaderBufferFloat32Atomics", 12},
    {VKSG_TYPE(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR), "workgroupMemoryExplicitLayout", 4},
    {VKSG_TYPE(ROBUSTNESS_2_FEATURES_EXT), "robustBufferAccess2", 3},
    {VKSG_TYPE(SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR), "shaderSubgroupUniformControlFlow"},
    {1000434000, "shaderMaximalReconvergence"},
    {1000235000, "shaderQuadControl"},
    {VKSG_TYPE(SHADER_CLOCK_FEATURES_KHR), "shaderSubgroupClock", 2},
    {VKSG_TYPE(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV), "computeDerivativeGroupQuads", 2}, // NV and KHR share an sType.
    {1000574000, "maintenance8"},
    {1000558000, "shaderRelaxedExtendedInstruction"},
});
#undef VKSG_TYPE

struct Member {
    std::string_view name;
    bool offered;
    VkBool32* value;
};

/// Lists the members of each feature struct in a pNext chain, skipping the structs that the driver does not know.
std::vector<Member> membersOf(const Capabilities& device, const void* chain) {
    std::vector<Member> members;
    for (void* link : structsOf(chain)) {
        const auto* known = std::ranges::find(featureStructs, typeOf(link), &FeatureStruct::type);
        if (known == featureStructs.end()) continue;
        auto* values = reinterpret_cast<VkBool32*>(static_cast<VkBaseOutStructure*>(link) + 1);
        std::size_t index = 0;
        for (std::string_view rest = allMembers; index < known->members; rest.remove_prefix(rest.find(' ') + 1)) {
            const bool always = rest.starts_with('+');
            if (always) rest.remove_prefix(1);
            const std::string_view name = rest.substr(0, rest.find(' '));
            if (index > 0 || name == known->first)
                members.push_back({name, always || reports(device, name), &values[index++]});
        }
    }
    return members;
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* features) {
    features->sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    for (const Member& member : membersOf(physical->simulated.capabilities, features))
        *member.value = member.offered ? VK_TRUE : VK_FALSE;
}

void vkGetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures* features) {
    VkPhysicalDeviceFeatures2 all{};
    vkGetPhysicalDeviceFeatures2(physical, &all);
    *features = all.features;
}

} // namespace

std::vector<std::string_view> requestedFeatures(const Capabilities& device, const VkDeviceCreateInfo& info) {
    VkPhysicalDeviceFeatures2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, const_cast<void*>(info.pNext), {}};
    if (info.pEnabledFeatures != nullptr) chain.features = *info.pEnabledFeatures;
    std::vector<std::string_view> names;
    for (const Member& member : membersOf(device, &chain)) {
        if (*member.value == VK_FALSE) continue;
        if (!member.offered)
            throw Failure{VK_ERROR_FEATURE_NOT_PRESENT, "The simulated device lacks the feature {}.", member.name};
        names.push_back(member.name);
    }
    return names;
}

const Chapter featureChapter{VKSG_ENTRIES(vkGetPhysicalDeviceFeatures, vkGetPhysicalDeviceFeatures2)};

} // namespace vksg::driver
