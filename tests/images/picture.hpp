#pragma once

#include "driver/gpu.hpp"

#include <images/image.hpp>

#include <functional>
#include <string>
#include <vector>

namespace test {

using Bytes = std::vector<std::byte>;

/// An image to make, and a view of it.
struct Picture {
    const vksg::sim::Format* format = vksg::sim::findFormat("rgba16");
    VkImageViewType type = VK_IMAGE_VIEW_TYPE_2D;
    vksg::sim::Extent extent{12, 20, 1};
    std::uint32_t levels = 1;
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT; ///< The transfer usages are always added.
    VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
    std::uint32_t firstLevel = 0; ///< The first level of the view.
    std::uint32_t firstLayer = 0;
    VkComponentMapping swizzle{};

    [[nodiscard]] bool isVolume() const { return type == VK_IMAGE_VIEW_TYPE_3D; }
    /// The format of the aspect.
    [[nodiscard]] const vksg::sim::Format& texelFormat() const;
    [[nodiscard]] VkImageCreateInfo createInfo() const;
    /// Random, and the same each time. Depths are between 0 and 1.
    [[nodiscard]] Bytes contents() const;
};

/// An image that is always in the general layout, and begins with the picture's contents.
class Image {
public:
    Image(Gpu& gpu, const Picture& picture);

    [[nodiscard]] VkImageView view() const;
    /// Every level, one after another.
    [[nodiscard]] Bytes read() const;

    VkImage handle = nullptr;

private:
    Gpu& gpu_;
    Picture picture_;
    std::vector<VkBufferImageCopy> regions_;
    std::size_t bytes_ = 0;
};

Buffer bufferOf(Gpu& gpu, const Bytes& bytes, VkBufferUsageFlags otherUsage = 0);
Bytes bytesOf(const Buffer& buffer);

} // namespace test
