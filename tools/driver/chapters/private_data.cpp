#include "entry_points.hpp"

struct VkPrivateDataSlot_T {};

void VkDevice_T::erasePrivateData(const void* object) {
    const std::scoped_lock lock{state};
    privateData.erase(reinterpret_cast<std::uint64_t>(object));
}

namespace vksg::driver {
namespace {

void vkDestroyPrivateDataSlot(VkDevice device, VkPrivateDataSlot slot, const VkAllocationCallbacks* allocator) {
    device->update([&] {
        for (auto& [object, data] : device->privateData) data.erase(slot);
    });
    destroy(device, slot, allocator);
}

void vkSetPrivateData(VkDevice device, VkObjectType /*type*/, std::uint64_t object, VkPrivateDataSlot slot,
                      std::uint64_t data) {
    const std::scoped_lock lock{device->state};
    device->privateData[object][slot] = data;
}

void vkGetPrivateData(VkDevice device, VkObjectType /*type*/, std::uint64_t object, VkPrivateDataSlot slot,
                      std::uint64_t* data) {
    const std::scoped_lock lock{device->state};
    *data = device->privateData[object][slot];
}

const Chapter privateDataChapter{VKSG_ENTRIES_AS(create, vkCreatePrivateDataSlot),
                                 VKSG_ENTRIES(vkDestroyPrivateDataSlot, vkSetPrivateData, vkGetPrivateData)};

} // namespace
} // namespace vksg::driver
