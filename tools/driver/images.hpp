#pragma once

#include "objects.hpp"

#include <images/image.hpp>

#include <memory>
#include <vector>

/// An image stores its texels in rows, whatever its tiling and layout. It keeps one sample of each texel, since only
/// drawing could make the samples differ.
struct VkImage_T : vksg::driver::Resource {
    /// The colour, depth or stencil of an image, or one of its planes.
    struct Plane {
        const vksg::sim::Format* format;
        VkDeviceSize offset;
        std::vector<vksg::sim::ImageLevel> levels;
    };

    /// Throws if the driver does not support the image's format or extent.
    explicit VkImage_T(const VkImageCreateInfo& info);

    [[nodiscard]] const Plane& plane(VkImageAspectFlags aspect) const;
    /// A view of some levels and layers of one aspect. If `sliced`, the slices of a 3D image count as layers.
    /// Throws a Failure unless the image has that range, and is bound to memory.
    [[nodiscard]] vksg::sim::ImageView part(const VkImageSubresourceRange& range, bool sliced = false) const;
    [[nodiscard]] vksg::sim::ImageView part(const VkImageSubresourceLayers& layers) const {
        return part({layers.aspectMask, layers.mipLevel, 1, layers.baseArrayLayer, layers.layerCount});
    }

    const vksg::sim::Format* format;
    bool isVolume;
    std::vector<Plane> planes;
};

struct VkImageView_T {
    std::shared_ptr<const vksg::sim::ImageView> view;
    vksg::driver::WeakPages pages;
};
struct VkBufferView_T : VkImageView_T {};

/// Descriptors share the sampler's settings, which therefore stay valid after the program destroys the sampler.
struct VkSampler_T {
    std::shared_ptr<const vksg::sim::Sampler> sampler;
};

namespace vksg::driver {

/// Returns the simulator's description of a format. Throws if the simulator does not know the format.
const sim::Format& knownFormat(VkFormat format);

/// Pairs each aspect of a command's source with that of its target. Depth and stencil are stored apart, so a command
/// that names both gives two pairs.
inline auto aspectPairs(const VkImageSubresourceLayers& source, const VkImageSubresourceLayers& target) {
    std::vector pairs{std::pair{source, target}};
    if (source.aspectMask != (VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT)) return pairs;
    pairs.emplace_back(source, target);
    pairs[0].first.aspectMask = pairs[0].second.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    pairs[1].first.aspectMask = pairs[1].second.aspectMask = VK_IMAGE_ASPECT_STENCIL_BIT;
    return pairs;
}

} // namespace vksg::driver
