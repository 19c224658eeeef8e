#include "entry_points.hpp"

namespace vksg::driver {
namespace {

struct Extension {
    std::string_view name;
    std::uint32_t revision = 1;
    std::string_view ifReported{}; ///< If set, the extension is offered only if the imitated GPU has this feature.
};

constexpr auto instanceExtensions = std::to_array<Extension>({
    {"VK_KHR_device_group_creation"},
    {"VK_KHR_external_fence_capabilities"},
    {"VK_KHR_external_memory_capabilities"},
    {"VK_KHR_external_semaphore_capabilities"},
    {"VK_KHR_get_physical_device_properties2", 2},
});

/// The device extensions on offer. Those promoted to core are listed too, since programs still look for their names.
constexpr auto deviceExtensions = std::to_array<Extension>({
    {"VK_EXT_descriptor_indexing", 2},
    {"VK_EXT_host_query_reset"},
    {"VK_EXT_image_robustness"},
    {"VK_EXT_inline_uniform_block"},
    {"VK_EXT_pipeline_creation_cache_control", 3},
    {"VK_EXT_pipeline_creation_feedback"},
    {"VK_EXT_pipeline_robustness"},
    {"VK_EXT_private_data"},
    {"VK_EXT_robustness2"},
    {"VK_EXT_scalar_block_layout"},
    {"VK_EXT_separate_stencil_usage"},
    {"VK_EXT_shader_atomic_float"},
    {"VK_EXT_shader_demote_to_helper_invocation"},
    {"VK_EXT_shader_subgroup_ballot", 1, "VK_EXT_shader_subgroup_ballot"},
    {"VK_EXT_shader_subgroup_vote", 1, "VK_EXT_shader_subgroup_vote"},
    {"VK_EXT_subgroup_size_control", 2, "computeFullSubgroups"},
    {"VK_KHR_16bit_storage"},
    {"VK_KHR_8bit_storage"},
    {"VK_KHR_bind_memory2"},
    {"VK_KHR_buffer_device_address"},
    {"VK_KHR_compute_shader_derivatives", 1, "computeDerivativeGroupLinear"},
    {"VK_KHR_copy_commands2"},
    {"VK_KHR_create_renderpass2"},
    {"VK_KHR_dedicated_allocation", 3},
    {"VK_KHR_depth_stencil_resolve"},
    {"VK_KHR_descriptor_update_template"},
    {"VK_KHR_device_group", 4},
    {"VK_KHR_driver_properties"},
    {"VK_KHR_dynamic_rendering"},
    {"VK_KHR_external_fence"},
    {"VK_KHR_external_memory"},
    {"VK_KHR_external_semaphore"},
    {"VK_KHR_format_feature_flags2", 2},
    {"VK_KHR_get_memory_requirements2"},
    {"VK_KHR_image_format_list"},
    {"VK_KHR_imageless_framebuffer"},
    {"VK_KHR_maintenance1", 2},
    {"VK_KHR_maintenance2"},
    {"VK_KHR_maintenance3"},
    {"VK_KHR_maintenance4", 2, "maintenance4"},
    {"VK_KHR_maintenance5"},
    {"VK_KHR_maintenance6"},
    {"VK_KHR_maintenance8"},
    {"VK_KHR_map_memory2"},
    {"VK_KHR_multiview"},
    {"VK_KHR_push_descriptor", 2},
    {"VK_KHR_relaxed_block_layout"},
    {"VK_KHR_sampler_mirror_clamp_to_edge", 3},
    {"VK_KHR_sampler_ycbcr_conversion", 14},
    {"VK_KHR_separate_depth_stencil_layouts"},
    {"VK_KHR_shader_atomic_int64"},
    {"VK_KHR_shader_clock", 1, "shaderSubgroupClock"},
    {"VK_KHR_shader_expect_assume"},
    {"VK_KHR_shader_float16_int8"},
    {"VK_KHR_shader_float_controls", 4},
    {"VK_KHR_shader_float_controls2"},
    {"VK_KHR_shader_integer_dot_product"},
    {"VK_KHR_shader_maximal_reconvergence", 1, "shaderMaximalReconvergence"},
    {"VK_KHR_shader_non_semantic_info"},
    {"VK_KHR_shader_quad_control", 1, "shaderQuadControl"},
    {"VK_KHR_shader_relaxed_extended_instruction"},
    {"VK_KHR_shader_subgroup_extended_types", 1, "shaderSubgroupExtendedTypes"},
    {"VK_KHR_shader_subgroup_rotate", 2, "shaderSubgroupRotate"},
    {"VK_KHR_shader_subgroup_uniform_control_flow", 1, "shaderSubgroupUniformControlFlow"},
    {"VK_KHR_shader_terminate_invocation"},
    {"VK_KHR_spirv_1_4", 1, "VK_KHR_spirv_1_4"},
    {"VK_KHR_storage_buffer_storage_class"},
    {"VK_KHR_synchronization2"},
    {"VK_KHR_timeline_semaphore", 2},
    {"VK_KHR_uniform_buffer_standard_layout"},
    {"VK_KHR_variable_pointers"},
    {"VK_KHR_vulkan_memory_model", 3},
    {"VK_KHR_workgroup_memory_explicit_layout"},
    {"VK_KHR_zero_initialize_workgroup_memory"},
    {"VK_NV_shader_subgroup_partitioned", 1, "VK_NV_shader_subgroup_partitioned"},
});

/// Programs use this extension to tell AMD's architectures apart, and choose their tile sizes accordingly.
constexpr Extension amdShaderCore{"VK_AMD_shader_core_properties", 2};

std::vector<Extension> extensionsOf(const Capabilities& device) {
    std::vector<Extension> offered;
    std::ranges::copy_if(deviceExtensions, std::back_inserter(offered), [&](const Extension& extension) {
        return extension.ifReported.empty() || reports(device, extension.ifReported);
    });
    if (device.driverID == VK_DRIVER_ID_MESA_RADV || device.driverID == VK_DRIVER_ID_AMD_PROPRIETARY)
        offered.push_back(amdShaderCore);
    return offered;
}

VkResult list(std::span<const Extension> extensions, const char* layer, std::uint32_t* count,
              VkExtensionProperties* properties) {
    if (layer != nullptr && *layer != '\0') return VK_ERROR_LAYER_NOT_PRESENT;
    std::vector<VkExtensionProperties> all;
    for (const Extension& extension : extensions) {
        all.push_back({.specVersion = extension.revision});
        copyText(extension.name, all.back().extensionName);
    }
    return enumerate(all, count, properties);
}

VkResult vkEnumerateInstanceExtensionProperties(const char* layer, std::uint32_t* count,
                                                VkExtensionProperties* properties) {
    return list(instanceExtensions, layer, count, properties);
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char* layer, std::uint32_t* count,
                                              VkExtensionProperties* properties) {
    return list(extensionsOf(physical->simulated.capabilities), layer, count, properties);
}

} // namespace

bool offersExtension(const Capabilities& device, std::string_view name) {
    return std::ranges::count(extensionsOf(device), name, &Extension::name) != 0;
}

const Chapter extensionChapter{
    VKSG_ENTRIES(vkEnumerateInstanceExtensionProperties, vkEnumerateDeviceExtensionProperties)};

} // namespace vksg::driver
