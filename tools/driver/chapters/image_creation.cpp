// The part of "Resource Creation" that is about images and views.

#include "entry_points.hpp"
#include "images.hpp"
#include "vulkan14.hpp"

namespace vksg::driver {
namespace {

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
VkResult vkCreateImageView(VkDevice /*device*/, const VkImageViewCreateInfo* info,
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
    return VK_SUCCESS;
}

VkResult vkCreateBufferView(VkDevice /*device*/, const VkBufferViewCreateInfo* info,
                            const VkAllocationCallbacks* /*allocator*/, VkBufferView* view) {
    const sim::Format& format = knownFormat(info->format);
    const Bytes bytes = info->buffer->range(info->offset, info->range);
    const std::size_t texels = std::min(bytes.size(), sim::maxImageBytes) / format.bytes;
    const sim::ImageView made{
        &format, bytes.first(texels * format.bytes), {{0, {static_cast<std::uint32_t>(texels), 1, 1}}}};
    *view = new VkBufferView_T{{std::make_shared<const sim::ImageView>(made), {info->buffer->pages}}};
    return VK_SUCCESS;
}

const Chapter imageChapter{VKSG_ENTRY(vkCreateImage),
                           VKSG_ENTRY_AS(vkDestroyImage, destroy<VkImage_T>),
                           VKSG_ENTRY(vkGetImageSubresourceLayout),
                           VKSG_NEWER_ENTRY(vkGetImageSubresourceLayout2),
                           VKSG_NEWER_ENTRY(vkGetDeviceImageSubresourceLayout),
                           VKSG_ENTRY(vkCreateImageView),
                           VKSG_ENTRY_AS(vkDestroyImageView, destroy<VkImageView_T>),
                           VKSG_ENTRY(vkCreateBufferView),
                           VKSG_ENTRY_AS(vkDestroyBufferView, destroy<VkBufferView_T>)};

} // namespace
} // namespace vksg::driver
