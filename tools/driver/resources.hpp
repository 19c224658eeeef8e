#pragma once

#include "entry_points.hpp"
#include "vulkan14.hpp"

/// What buffers and images have in common.
namespace vksg::driver {

VkMemoryRequirements requirementsOf(VkDeviceSize bytes);
void fillRequirements(VkDeviceSize bytes, VkMemoryRequirements2& needs);

/// Throws a Failure that begins with `resource` unless the memory has the whole range.
Bytes memoryToBind(const std::string& resource, const VkDeviceMemory_T& memory, VkDeviceSize offset,
                   VkDeviceSize length);

/// Binds all even if some fail, and gives each its own result where it asks for one.
template <class Info>
VkResult bindEach(std::span<const Info> infos, auto bind) {
    VkResult overall = VK_SUCCESS;
    for (const Info& info : infos) {
        const VkResult result = bind(info);
        if (const auto* status = findIn<BindMemoryStatus>(info.pNext, BindMemoryStatus::type))
            *status->pResult = result;
        if (result != VK_SUCCESS) overall = result;
    }
    return overall;
}

} // namespace vksg::driver
