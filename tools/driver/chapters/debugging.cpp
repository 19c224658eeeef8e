#include "entry_points.hpp"
#include "pipeline.hpp"

#include <bit>

namespace vksg::driver {
namespace {

/// Stores the debug names of pipelines and shader modules, which reports use to identify a shader.
void vkSetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* info) {
    const std::scoped_lock lock{device->state};
    const char* name = info->pObjectName == nullptr ? "" : info->pObjectName;
    if (info->objectHandle == 0) return;
    if (info->objectType == VK_OBJECT_TYPE_PIPELINE) std::bit_cast<VkPipeline>(info->objectHandle)->name = name;
    if (info->objectType == VK_OBJECT_TYPE_SHADER_MODULE)
        std::bit_cast<VkShaderModule>(info->objectHandle)->name = name;
}

const Chapter debuggingChapter{
    VKSG_ENTRIES(vkSetDebugUtilsObjectNameEXT), VKSG_ENTRIES_AS(answerZero, vkGetPhysicalDeviceToolProperties),
    // Debug tags and labels are ignored, since they matter only to tools that display them.
    VKSG_ENTRIES_AS(doNothing, vkSetDebugUtilsObjectTagEXT, vkCmdBeginDebugUtilsLabelEXT, vkCmdEndDebugUtilsLabelEXT,
                    vkCmdInsertDebugUtilsLabelEXT, vkQueueBeginDebugUtilsLabelEXT, vkQueueEndDebugUtilsLabelEXT,
                    vkQueueInsertDebugUtilsLabelEXT)};

} // namespace
} // namespace vksg::driver
