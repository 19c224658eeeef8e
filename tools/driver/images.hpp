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

    /// Throws a Failure if the driver does not support the image's format or extent.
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

/// Throws a Failure if the simulator does not know the format.
const sim::Format& knownFormat(VkFormat format);

/// Splits a range that names both depth and stencil into one for each, since they are stored apart.
template <class Subresource>
std::vector<Subresource> eachAspect(const Subresource& whole) {
    if (whole.aspectMask != (VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT)) return {whole};
    std::vector<Subresource> both{whole, whole};
    both[0].aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    both[1].aspectMask = VK_IMAGE_ASPECT_STENCIL_BIT;
    return both;
}

/// Pairs each aspect of a command's source with the matching aspect of its target.
inline auto aspectPairs(const VkImageSubresourceLayers& source, const VkImageSubresourceLayers& target) {
    const std::vector sources = eachAspect(source);
    const std::vector targets = eachAspect(target);
    std::vector pairs{std::pair{sources.front(), targets.front()}};
    if (sources.size() > 1) pairs.emplace_back(sources.back(), targets.back());
    return pairs;
}

} // namespace vksg::driver
