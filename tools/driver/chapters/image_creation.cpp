// The part of "Resource Creation" that is about images and views.

#include "entry_points.hpp"
#include "images.hpp"
#include "resources.hpp"
#include "vulkan14.hpp"

#include <fmt/format.h>

namespace vksg::driver {
namespace {

VkResult vkCreateImage(VkDevice /*device*/, const VkImageCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                       VkImage* image) {
    auto made = std::make_unique<VkImage_T>(*info);
    if (made->length > sim::maxImageBytes) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    *image = made.release();
    return VK_SUCCESS;
}

void vkGetImageMemoryRequirements(VkDevice /*device*/, VkImage image, VkMemoryRequirements* needs) {
    *needs = requirementsOf(image->length);
}

void vkGetImageMemoryRequirements2(VkDevice /*device*/, const VkImageMemoryRequirementsInfo2* info,
                                   VkMemoryRequirements2* needs) {
    fillRequirements(info->image->length, *needs);
}

void vkGetDeviceImageMemoryRequirements(VkDevice /*device*/, const VkDeviceImageMemoryRequirements* info,
                                        VkMemoryRequirements2* needs) {
    fillRequirements(VkImage_T{*info->pCreateInfo}.length, *needs);
}

VkResult vkBindImageMemory(VkDevice /*device*/, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
    image->bytes = memoryToBind("An image", *memory, offset, image->length);
    return VK_SUCCESS;
}

VkResult vkBindImageMemory2(VkDevice device, std::uint32_t count, const VkBindImageMemoryInfo* infos) {
    return bindEach(std::span{infos, count}, [&](const VkBindImageMemoryInfo& info) {
        return Guarded<vkBindImageMemory>::call(device, info.image, info.memory, info.memoryOffset);
    });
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

/// A view of depth or stencil has the format of that aspect. Any other may give the texels a new meaning.
VkResult vkCreateImageView(VkDevice /*device*/, const VkImageViewCreateInfo* info,
                           const VkAllocationCallbacks* /*allocator*/, VkImageView* view) {
    sim::ImageView made = info->image->part(info->subresourceRange, info->viewType != VK_IMAGE_VIEW_TYPE_3D);
    const sim::Format& format = knownFormat(info->format);
    if (format.hasTexels() && format.bytes != made.format->bytes) {
        throw Failure{invalidUsage,
                      fmt::format("A view in {} is made of an image in {}, whose texels have another size.",
                                  format.name, made.format->name)};
    }
    if (!format.hasDepth && !format.hasStencil) made.format = &format;
    const auto [red, green, blue, alpha] = info->components;
    std::ranges::transform(std::array{red, green, blue, alpha}, made.swizzle.begin(),
                           [](VkComponentSwizzle source) { return static_cast<sim::Swizzle>(source); });
    *view = new VkImageView_T{std::make_shared<const sim::ImageView>(std::move(made))};
    return VK_SUCCESS;
}

VkResult vkCreateBufferView(VkDevice /*device*/, const VkBufferViewCreateInfo* info,
                            const VkAllocationCallbacks* /*allocator*/, VkBufferView* view) {
    const sim::Format& format = knownFormat(info->format);
    const Bytes bytes = info->buffer->range(info->offset, info->range);
    const std::size_t texels = std::min(bytes.size(), sim::maxImageBytes) / format.bytes;
    *view = new VkBufferView_T{std::make_shared<const sim::ImageView>(sim::ImageView{
        &format, bytes.first(texels * format.bytes), {{0, {static_cast<std::uint32_t>(texels), 1, 1}}}})};
    return VK_SUCCESS;
}

} // namespace

EntryPoints imageEntryPoints() {
    return {VKSG_ENTRY(vkCreateImage),
            VKSG_ENTRY_AS(vkDestroyImage, destroy<VkImage_T>),
            VKSG_ENTRY(vkGetImageMemoryRequirements),
            VKSG_ENTRY(vkGetImageMemoryRequirements2),
            VKSG_ENTRY(vkGetDeviceImageMemoryRequirements),
            VKSG_ENTRY(vkBindImageMemory),
            VKSG_ENTRY(vkBindImageMemory2),
            VKSG_ENTRY(vkGetImageSubresourceLayout),
            VKSG_NEWER_ENTRY(vkGetImageSubresourceLayout2),
            VKSG_NEWER_ENTRY(vkGetDeviceImageSubresourceLayout),
            VKSG_ENTRY(vkCreateImageView),
            VKSG_ENTRY_AS(vkDestroyImageView, destroy<VkImageView_T>),
            VKSG_ENTRY(vkCreateBufferView),
            VKSG_ENTRY_AS(vkDestroyBufferView, destroy<VkBufferView_T>)};
}

} // namespace vksg::driver
