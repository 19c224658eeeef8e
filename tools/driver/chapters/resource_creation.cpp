// The part of "Resource Creation" that is about buffers, and about binding buffers and images to memory.

#include "entry_points.hpp"
#include "images.hpp"
#include "vulkan14.hpp"

vksg::driver::Bytes VkBuffer_T::range(VkDeviceSize offset, VkDeviceSize size) const {
    if (offset <= bytes.size() && (size == VK_WHOLE_SIZE || size <= bytes.size() - offset))
        return bytes.subspan(offset, size);
    throw vksg::driver::Failure{vksg::driver::invalidUsage,
                                "A command uses {} bytes from offset {} of a buffer that has memory for {}.", size,
                                offset, bytes.size()};
}

namespace vksg::driver {
namespace {

static_assert(VK_WHOLE_SIZE == std::dynamic_extent);

VkResult vkCreateBuffer(VkDevice /*device*/, const VkBufferCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                        VkBuffer* buffer) {
    if (info->size > heapBytes) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    // A larger buffer without an address works, since each descriptor names only a part of it.
    const auto* wide = findIn<const Flags2>(info->pNext, Flags2::bufferUsageType);
    const std::uint64_t usage = wide == nullptr ? info->usage : wide->flags;
    if (info->size > maxBufferBytes && (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0) {
        throw Failure{VK_ERROR_OUT_OF_DEVICE_MEMORY,
                      "A buffer with a device address has {} bytes, and maxBufferSize is {}.", info->size,
                      maxBufferBytes};
    }
    *buffer = new VkBuffer_T{{info->size}};
    return VK_SUCCESS;
}

void vkDestroyBuffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks* allocator) {
    device->update([&] { device->addressedBuffers.erase(buffer); });
    destroy(device, buffer, allocator);
}

template <class Handle>
void getNeeds(VkDevice /*device*/, Handle resource, VkMemoryRequirements* needs) {
    *needs = {(resource->length + bufferAlignment - 1) / bufferAlignment * bufferAlignment, bufferAlignment,
              allMemoryTypes};
}

Resource resourceOf(const VkDeviceBufferMemoryRequirements& info) { return {info.pCreateInfo->size}; }
VkImage_T resourceOf(const VkDeviceImageMemoryRequirements& info) { return VkImage_T{*info.pCreateInfo}; }
Resource& resourceOf(const auto& info) {
    if constexpr (requires { info.buffer; }) return *info.buffer;
    else return *info.image;
}

template <class Info>
void getNeeds2(VkDevice device, const Info* info, VkMemoryRequirements2* needs) {
    const Resource& resource = resourceOf(*info);
    getNeeds(device, &resource, &needs->memoryRequirements);
    if (auto* own =
            findIn<VkMemoryDedicatedRequirements>(needs->pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS))
        own->prefersDedicatedAllocation = own->requiresDedicatedAllocation = VK_FALSE;
}

template <class Handle>
VkResult bindMemory(VkDevice /*device*/, Handle resource, VkDeviceMemory memory, VkDeviceSize offset) {
    const VkDeviceSize room = memory->bytes.size();
    if (offset > room || resource->length > room - offset) {
        throw Failure{invalidUsage, "A buffer or image of {} bytes is bound at offset {} of memory that has {}.",
                      resource->length, offset, room};
    }
    resource->bytes = memory->bytes.subspan(offset, resource->length);
    *resource->pages = memory->pages;
    return VK_SUCCESS;
}

/// Binds every resource even if some fail, and stores each result in its VkBindMemoryStatus, if it has one.
template <class Info>
VkResult bindMemory2(VkDevice device, std::uint32_t count, const Info* infos) {
    VkResult overall = VK_SUCCESS;
    for (const Info& info : std::span{infos, count}) {
        const VkResult result =
            Guarded<bindMemory<Resource*>>::call(device, &resourceOf(info), info.memory, info.memoryOffset);
        if (const auto* status = findIn<BindMemoryStatus>(info.pNext, BindMemoryStatus::type))
            *status->pResult = result;
        if (result != VK_SUCCESS) overall = result;
    }
    return overall;
}

/// A buffer's device address is the host address of its memory.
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

const Chapter resourceChapter{
    VKSG_ENTRY(vkCreateBuffer),
    VKSG_ENTRY(vkDestroyBuffer),
    VKSG_ENTRY_AS(vkGetBufferMemoryRequirements, getNeeds<VkBuffer>),
    VKSG_ENTRY_AS(vkGetImageMemoryRequirements, getNeeds<VkImage>),
    VKSG_ENTRY_AS(vkGetBufferMemoryRequirements2, getNeeds2<VkBufferMemoryRequirementsInfo2>),
    VKSG_ENTRY_AS(vkGetImageMemoryRequirements2, getNeeds2<VkImageMemoryRequirementsInfo2>),
    VKSG_ENTRY_AS(vkGetDeviceBufferMemoryRequirements, getNeeds2<VkDeviceBufferMemoryRequirements>),
    VKSG_ENTRY_AS(vkGetDeviceImageMemoryRequirements, getNeeds2<VkDeviceImageMemoryRequirements>),
    VKSG_ENTRY_AS(vkBindBufferMemory, bindMemory<VkBuffer>),
    VKSG_ENTRY_AS(vkBindImageMemory, bindMemory<VkImage>),
    VKSG_ENTRY_AS(vkBindBufferMemory2, bindMemory2<VkBindBufferMemoryInfo>),
    VKSG_ENTRY_AS(vkBindImageMemory2, bindMemory2<VkBindImageMemoryInfo>),
    VKSG_ENTRY(vkGetBufferDeviceAddress),
    VKSG_ENTRY(vkGetPhysicalDeviceExternalBufferProperties),
    VKSG_ENTRY(vkGetPhysicalDeviceExternalFenceProperties),
    VKSG_ENTRY(vkGetPhysicalDeviceExternalSemaphoreProperties)};

} // namespace
} // namespace vksg::driver
