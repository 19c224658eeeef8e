#include "resources.hpp"

vksg::driver::Bytes VkBuffer_T::range(VkDeviceSize offset, VkDeviceSize size) const {
    if (offset <= bytes.size() && (size == VK_WHOLE_SIZE || size <= bytes.size() - offset))
        return bytes.subspan(offset, size);
    throw vksg::driver::Failure{vksg::driver::invalidUsage, "A command uses " + std::to_string(size) +
                                                                " bytes from offset " + std::to_string(offset) +
                                                                " of a buffer that has memory for " +
                                                                std::to_string(bytes.size()) + "."};
}

namespace vksg::driver {

VkMemoryRequirements requirementsOf(VkDeviceSize bytes) {
    return {(bytes + bufferAlignment - 1) / bufferAlignment * bufferAlignment, bufferAlignment, allMemoryTypes};
}

void fillRequirements(VkDeviceSize bytes, VkMemoryRequirements2& needs) {
    needs.memoryRequirements = requirementsOf(bytes);
    if (auto* own = findIn<VkMemoryDedicatedRequirements>(needs.pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS))
        own->prefersDedicatedAllocation = own->requiresDedicatedAllocation = VK_FALSE;
}

Bytes memoryToBind(const std::string& resource, const VkDeviceMemory_T& memory, VkDeviceSize offset,
                   VkDeviceSize length) {
    const VkDeviceSize room = memory.bytes.size();
    if (offset <= room && length <= room - offset) return memory.bytes.subspan(offset, length);
    throw Failure{invalidUsage, resource + " of " + std::to_string(length) + " bytes is bound at offset " +
                                    std::to_string(offset) + " of memory that has " + std::to_string(room) + "."};
}

namespace {

static_assert(VK_WHOLE_SIZE == std::dynamic_extent);

VkResult vkCreateBuffer(VkDevice /*device*/, const VkBufferCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                        VkBuffer* buffer) {
    if (info->size > heapBytes) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    *buffer = new VkBuffer_T{info->size};
    return VK_SUCCESS;
}

void vkDestroyBuffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks* allocator) {
    device->update([&] { device->addressedBuffers.erase(buffer); });
    destroy(device, buffer, allocator);
}

void vkGetBufferMemoryRequirements(VkDevice /*device*/, VkBuffer buffer, VkMemoryRequirements* needs) {
    *needs = requirementsOf(buffer->length);
}

void vkGetBufferMemoryRequirements2(VkDevice /*device*/, const VkBufferMemoryRequirementsInfo2* info,
                                    VkMemoryRequirements2* needs) {
    fillRequirements(info->buffer->length, *needs);
}

void vkGetDeviceBufferMemoryRequirements(VkDevice /*device*/, const VkDeviceBufferMemoryRequirements* info,
                                         VkMemoryRequirements2* needs) {
    fillRequirements(info->pCreateInfo->size, *needs);
}

VkResult vkBindBufferMemory(VkDevice /*device*/, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    buffer->bytes = memoryToBind("A buffer", *memory, offset, buffer->length);
    return VK_SUCCESS;
}

VkResult vkBindBufferMemory2(VkDevice device, std::uint32_t count, const VkBindBufferMemoryInfo* infos) {
    return bindEach(std::span{infos, count}, [&](const VkBindBufferMemoryInfo& info) {
        return Guarded<vkBindBufferMemory>::call(device, info.buffer, info.memory, info.memoryOffset);
    });
}

/// A device address is the host's.
VkDeviceAddress vkGetBufferDeviceAddress(VkDevice device, const VkBufferDeviceAddressInfo* info) {
    const std::scoped_lock lock{device->state};
    device->addressedBuffers.insert(info->buffer);
    return reinterpret_cast<VkDeviceAddress>(info->buffer->bytes.data());
}

// Nothing can be shared with another API or process.

void vkGetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice /*physical*/,
                                                 const VkPhysicalDeviceExternalBufferInfo* /*info*/,
                                                 VkExternalBufferProperties* properties) {
    properties->externalMemoryProperties = {};
}

template <class Info, class Properties>
void noExternalHandles(VkPhysicalDevice /*physical*/, const Info* /*info*/, Properties* properties) {
    *properties = {.sType = properties->sType, .pNext = properties->pNext};
}
constexpr PFN_vkGetPhysicalDeviceExternalFenceProperties vkGetPhysicalDeviceExternalFenceProperties = noExternalHandles;
constexpr PFN_vkGetPhysicalDeviceExternalSemaphoreProperties vkGetPhysicalDeviceExternalSemaphoreProperties =
    noExternalHandles;

} // namespace

EntryPoints resourceEntryPoints() {
    return {VKSG_ENTRY(vkCreateBuffer),
            VKSG_ENTRY(vkDestroyBuffer),
            VKSG_ENTRY(vkGetBufferMemoryRequirements),
            VKSG_ENTRY(vkGetBufferMemoryRequirements2),
            VKSG_ENTRY(vkGetDeviceBufferMemoryRequirements),
            VKSG_ENTRY(vkBindBufferMemory),
            VKSG_ENTRY(vkBindBufferMemory2),
            VKSG_ENTRY(vkGetBufferDeviceAddress),
            VKSG_ENTRY(vkGetPhysicalDeviceExternalBufferProperties),
            VKSG_ENTRY(vkGetPhysicalDeviceExternalFenceProperties),
            VKSG_ENTRY(vkGetPhysicalDeviceExternalSemaphoreProperties)};
}

} // namespace vksg::driver
