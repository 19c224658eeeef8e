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
    // A buffer with a device address must fit the simulator's 32-bit offsets. For others, only a bound range must fit.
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

void getRequirements(VkDevice /*device*/, const Resource* resource, VkMemoryRequirements* needs) {
    *needs = {(resource->length + bufferAlignment - 1) / bufferAlignment * bufferAlignment, bufferAlignment,
              allMemoryTypes};
}

Resource resourceOf(const VkDeviceBufferMemoryRequirements& info) { return {info.pCreateInfo->size}; }
VkImage_T resourceOf(const VkDeviceImageMemoryRequirements& info) { return VkImage_T{*info.pCreateInfo}; }
Resource& resourceOf(const auto& info) {
    if constexpr (requires { info.buffer; }) return *info.buffer;
    else return *info.image;
}

void getRequirements2(VkDevice device, const auto* info, VkMemoryRequirements2* needs) {
    const Resource& resource = resourceOf(*info);
    getRequirements(device, &resource, &needs->memoryRequirements);
    if (auto* own = findIn<vk::MemoryDedicatedRequirements>(needs->pNext))
        own->prefersDedicatedAllocation = own->requiresDedicatedAllocation = VK_FALSE;
}

void bindMemory(VkDevice /*device*/, Resource* resource, VkDeviceMemory memory, VkDeviceSize offset) {
    const VkDeviceSize room = memory->bytes.size();
    if (offset > room || resource->length > room - offset) {
        throw Failure{invalidUsage, "A buffer or image of {} bytes is bound at offset {} of memory that has {}.",
                      resource->length, offset, room};
    }
    resource->bytes = memory->bytes.subspan(offset, resource->length);
    *resource->pages = memory->pages;
}

/// Binds every resource even if some fail, and stores each result in its VkBindMemoryStatus, if it has one.
VkResult bindMemory2(VkDevice device, std::uint32_t count, const auto* infos) {
    VkResult overall = VK_SUCCESS;
    for (const auto& info : std::span{infos, count}) {
        const VkResult result = guarded(bindMemory, device, &resourceOf(info), info.memory, info.memoryOffset);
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

/// The driver supports no external handle types, so nothing can be shared with another API or process.
void noExternalHandles(VkPhysicalDevice /*physical*/, const void* /*info*/, auto* properties) {
    *properties = {.sType = properties->sType, .pNext = properties->pNext};
}

VkResult vkCreateImage(VkDevice /*device*/, const VkImageCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                       VkImage* image) {
    auto made = std::make_unique<VkImage_T>(*info);
    if (made->length > sim::maxImageBytes) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    *image = made.release();
    return VK_SUCCESS;
}

void vkGetImageSubresourceLayout(VkDevice /*device*/, VkImage image, const VkImageSubresource* part,
                                 VkSubresourceLayout* layout) {
    const VkImage_T::Plane& plane = image->plane(part->aspectMask);
    const sim::ImageLevel& level = plane.levels.at(part->mipLevel);
    const VkDeviceSize row = VkDeviceSize{level.extent[0]} * plane.format->bytes;
    const VkDeviceSize slice = row * level.extent[1];
    *layout = {.offset = plane.offset + level.offset + slice * part->arrayLayer,
               .size = image->isVolume ? slice * level.extent[2] : slice,
               .rowPitch = row,
               .arrayPitch = slice,
               .depthPitch = slice};
}

void vkGetImageSubresourceLayout2(VkDevice device, VkImage image, const VkImageSubresource2EXT* part,
                                  VkSubresourceLayout2EXT* layout) {
    vkGetImageSubresourceLayout(device, image, &part->imageSubresource, &layout->subresourceLayout);
}

void vkGetDeviceImageSubresourceLayout(VkDevice device, const DeviceImageSubresourceInfo* info,
                                       VkSubresourceLayout2EXT* layout) {
    VkImage_T image{*info->pCreateInfo};
    vkGetImageSubresourceLayout2(device, &image, info->pSubresource, layout);
}

/// A view of depth or stencil has the format of that aspect. A colour view may reinterpret texels in another format.
void vkCreateImageView(VkDevice /*device*/, const VkImageViewCreateInfo* info,
                       const VkAllocationCallbacks* /*allocator*/, VkImageView* view) {
    sim::ImageView made = info->image->part(info->subresourceRange, info->viewType != VK_IMAGE_VIEW_TYPE_3D);
    const sim::Format& format = knownFormat(info->format);
    if (format.hasTexels() && format.bytes != made.format->bytes) {
        throw Failure{invalidUsage, "A view in {} is made of an image in {}, whose texels have another size.",
                      format.name, made.format->name};
    }
    if (!format.hasDepth && !format.hasStencil) made.format = &format;
    const auto [red, green, blue, alpha] = info->components;
    std::ranges::transform(std::array{red, green, blue, alpha}, made.swizzle.begin(),
                           [](VkComponentSwizzle source) { return static_cast<sim::Swizzle>(source); });
    *view = new VkImageView_T{std::make_shared<const sim::ImageView>(std::move(made)), {info->image->pages}};
}

void vkCreateBufferView(VkDevice /*device*/, const VkBufferViewCreateInfo* info,
                        const VkAllocationCallbacks* /*allocator*/, VkBufferView* view) {
    const sim::Format& format = knownFormat(info->format);
    const Bytes bytes = info->buffer->range(info->offset, info->range);
    const std::size_t texels = std::min(bytes.size(), sim::maxImageBytes) / format.bytes;
    const sim::ImageView made{
        &format, bytes.first(texels * format.bytes), {{0, {static_cast<std::uint32_t>(texels), 1, 1}}}};
    *view = new VkBufferView_T{{std::make_shared<const sim::ImageView>(made), {info->buffer->pages}}};
}

const Chapter resourceChapter{
    VKSG_ENTRIES(vkCreateBuffer, vkDestroyBuffer, vkGetBufferDeviceAddress, vkCreateImage, vkGetImageSubresourceLayout,
                 vkCreateImageView, vkCreateBufferView),
    VKSG_NEWER_ENTRIES(vkGetImageSubresourceLayout2, vkGetDeviceImageSubresourceLayout),
    VKSG_ENTRIES_AS(getRequirements, vkGetBufferMemoryRequirements, vkGetImageMemoryRequirements),
    VKSG_ENTRIES_AS(getRequirements2, vkGetBufferMemoryRequirements2, vkGetImageMemoryRequirements2,
                    vkGetDeviceBufferMemoryRequirements, vkGetDeviceImageMemoryRequirements),
    VKSG_ENTRIES_AS(bindMemory, vkBindBufferMemory, vkBindImageMemory),
    VKSG_ENTRIES_AS(bindMemory2, vkBindBufferMemory2, vkBindImageMemory2),
    VKSG_ENTRIES_AS(noExternalHandles, vkGetPhysicalDeviceExternalBufferProperties,
                    vkGetPhysicalDeviceExternalFenceProperties, vkGetPhysicalDeviceExternalSemaphoreProperties),
    VKSG_ENTRIES_AS(destroy, vkDestroyImage, vkDestroyImageView, vkDestroyBufferView)};

} // namespace
} // namespace vksg::driver
