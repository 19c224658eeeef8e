#include "entry_points.hpp"

/// The mutex VkDevice_T::state guards each slot's data.
struct VkPrivateDataSlot_T {
    std::map<std::uint64_t, std::uint64_t> dataOfObject;
};

void VkDevice_T::forget(const void* object) {
    const std::scoped_lock lock{state};
    for (VkPrivateDataSlot slot : slots) slot->dataOfObject.erase(reinterpret_cast<std::uint64_t>(object));
}

namespace vksg::driver {
namespace {

VkResult vkCreatePrivateDataSlot(VkDevice device, const VkPrivateDataSlotCreateInfo* /*info*/,
                                 const VkAllocationCallbacks* /*allocator*/, VkPrivateDataSlot* slot) {
    *slot = new VkPrivateDataSlot_T;
    device->update([&] { device->slots.insert(*slot); });
    return VK_SUCCESS;
}

void vkDestroyPrivateDataSlot(VkDevice device, VkPrivateDataSlot slot, const VkAllocationCallbacks* allocator) {
    device->update([&] { device->slots.erase(slot); });
    destroy(device, slot, allocator);
}

VkResult vkSetPrivateData(VkDevice device, VkObjectType /*type*/, std::uint64_t object, VkPrivateDataSlot slot,
                          std::uint64_t data) {
    const std::scoped_lock lock{device->state};
    slot->dataOfObject[object] = data;
    return VK_SUCCESS;
}

void vkGetPrivateData(VkDevice device, VkObjectType /*type*/, std::uint64_t object, VkPrivateDataSlot slot,
                      std::uint64_t* data) {
    const std::scoped_lock lock{device->state};
    const auto found = slot->dataOfObject.find(object);
    *data = found == slot->dataOfObject.end() ? 0 : found->second;
}

const Chapter privateDataChapter{VKSG_ENTRY(vkCreatePrivateDataSlot), VKSG_ENTRY(vkDestroyPrivateDataSlot),
                                 VKSG_ENTRY(vkSetPrivateData), VKSG_ENTRY(vkGetPrivateData)};

} // namespace
} // namespace vksg::driver
