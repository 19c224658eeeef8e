#include "entry_points.hpp"
#include "vulkan14.hpp"

#include <sys/mman.h>

#include <bit>

namespace vksg::driver {
namespace {

/// Reports a discrete GPU's three memory types: device-local, host-visible and both. All three behave alike.
void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice /*physical*/, VkPhysicalDeviceMemoryProperties* memory) {
    constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    constexpr VkMemoryPropertyFlags visible =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    *memory = {.memoryTypeCount = std::popcount(allMemoryTypes),
               .memoryTypes = {{local, 0}, {visible, 1}, {local | visible, 0}},
               .memoryHeapCount = 2,
               .memoryHeaps = {{heapBytes, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {heapBytes, 0}}};
}

void vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties2* memory) {
    vkGetPhysicalDeviceMemoryProperties(physical, &memory->memoryProperties);
}

/// Allocates with mmap, whose pages cost nothing until touched, since programs often use little of a large allocation.
VkResult vkAllocateMemory(VkDevice /*device*/, const VkMemoryAllocateInfo* info,
                          const VkAllocationCallbacks* /*allocator*/, VkDeviceMemory* memory) {
    if (info->allocationSize > heapBytes) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    void* pages = mmap(nullptr, info->allocationSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const Bytes bytes{static_cast<std::byte*>(pages), info->allocationSize};
    *memory = new VkDeviceMemory_T{bytes, Pages{pages, [bytes](void* start) { munmap(start, bytes.size()); }}};
    return VK_SUCCESS;
}

VkResult vkMapMemory(VkDevice /*device*/, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize /*size*/,
                     VkMemoryMapFlags /*flags*/, void** data) {
    *data = memory->bytes.data() + offset;
    return VK_SUCCESS;
}

VkResult vkMapMemory2(VkDevice device, const MemoryMapInfo* info, void** data) {
    return vkMapMemory(device, info->memory, info->offset, info->size, info->flags, data);
}

void vkGetDeviceMemoryCommitment(VkDevice /*device*/, VkDeviceMemory memory, VkDeviceSize* bytes) {
    *bytes = memory->bytes.size();
}

const Chapter memoryChapter{
    VKSG_ENTRIES(vkGetPhysicalDeviceMemoryProperties, vkGetPhysicalDeviceMemoryProperties2, vkAllocateMemory,
                 vkMapMemory, vkGetDeviceMemoryCommitment),
    VKSG_NEWER_ENTRIES(vkMapMemory2), VKSG_ENTRIES_AS(destroy, vkFreeMemory),
    VKSG_ENTRIES_AS(answerZero, vkGetDeviceGroupPeerMemoryFeatures),
    // Unmapping, flushing and invalidating do nothing, since memory is always mapped and coherent.
    VKSG_ENTRIES_AS(doNothing, vkUnmapMemory, vkFlushMappedMemoryRanges, vkInvalidateMappedMemoryRanges),
    entryPoint("vkUnmapMemory2", DeviceCall{}, doNothing)};

} // namespace
} // namespace vksg::driver
