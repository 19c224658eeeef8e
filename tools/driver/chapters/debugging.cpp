#include "entry_points.hpp"
#include "pipeline.hpp"

#include <bit>

namespace vksg::driver {
namespace {

/// Stores the debug names of pipelines and shader modules, which reports use to identify a shader.
VkResult vkSetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* info) {
    const std::scoped_lock lock{device->state};
    const char* name = info->pObjectName == nullptr ? "" : info->pObjectName;
    if (info->objectHandle == 0) return VK_SUCCESS;
    if (info->objectType == VK_OBJECT_TYPE_PIPELINE) std::bit_cast<VkPipeline>(info->objectHandle)->name = name;
    if (info->objectType == VK_OBJECT_TYPE_SHADER_MODULE)
        std::bit_cast<VkShaderModule>(info->objectHandle)->name = name;
    return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceToolProperties(VkPhysicalDevice /*physical*/, std::uint32_t* count,
                                           VkPhysicalDeviceToolProperties* tools) {
    return enumerate({}, count, tools);
}

const Chapter debuggingChapter{
    VKSG_ENTRY(vkSetDebugUtilsObjectNameEXT), VKSG_ENTRY(vkGetPhysicalDeviceToolProperties),
    // Debug tags and labels are ignored, since they matter only to tools that display them.
    VKSG_NOTHING_TO_DO(vkSetDebugUtilsObjectTagEXT), VKSG_NOTHING_TO_DO(vkCmdBeginDebugUtilsLabelEXT),
    VKSG_NOTHING_TO_DO(vkCmdEndDebugUtilsLabelEXT), VKSG_NOTHING_TO_DO(vkCmdInsertDebugUtilsLabelEXT),
    VKSG_NOTHING_TO_DO(vkQueueBeginDebugUtilsLabelEXT), VKSG_NOTHING_TO_DO(vkQueueEndDebugUtilsLabelEXT),
    VKSG_NOTHING_TO_DO(vkQueueInsertDebugUtilsLabelEXT)};

} // namespace
} // namespace vksg::driver
