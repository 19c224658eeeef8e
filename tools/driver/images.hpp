#pragma once

#include "objects.hpp"

#include <images/image.hpp>

#include <memory>
#include <vector>

/// Texels lie in the same way whatever the tiling and the layout. Nothing can draw, so the samples of a texel never
/// differ, and one is kept.
struct VkImage_T {
    /// The colour, depth or stencil of an image, or one of its planes.
    struct Plane {
        const vksg::sim::Format* format;
        VkDeviceSize offset;
        std::vector<vksg::sim::ImageLevel> levels;
    };

    /// Throws a Failure if the format or the extent is not offered.
    explicit VkImage_T(const VkImageCreateInfo& info);

    [[nodiscard]] const Plane& plane(VkImageAspectFlags aspect) const;
    /// Some levels and layers of one aspect. The layers of a volume are its slices if `sliced`, and otherwise it has
    /// one. Throws a Failure unless the image has them, and has memory.
    [[nodiscard]] vksg::sim::ImageView part(const VkImageSubresourceRange& range, bool sliced = false) const;
    [[nodiscard]] vksg::sim::ImageView part(const VkImageSubresourceLayers& layers) const;

    const vksg::sim::Format* format;
    bool isVolume;
    std::vector<Plane> planes;
    VkDeviceSize length = 0;
    vksg::driver::Bytes bytes{}; ///< Empty until it is bound.
};

// Descriptors share these, since a program may destroy what a descriptor names, if no shader will use it.

struct VkImageView_T {
    std::shared_ptr<const vksg::sim::ImageView> view;
};
struct VkBufferView_T {
    std::shared_ptr<const vksg::sim::ImageView> view;
};
struct VkSampler_T {
    std::shared_ptr<const vksg::sim::Sampler> sampler;
};

namespace vksg::driver {

/// Throws a Failure if the simulator does not know the format.
const sim::Format& knownFormat(VkFormat format);

/// Commands may name depth and stencil at once, and those lie apart. This gives a range or region for each.
template <class Subresource>
std::vector<Subresource> eachAspect(const Subresource& whole) {
    if (whole.aspectMask != (VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT)) return {whole};
    std::vector<Subresource> both{whole, whole};
    both[0].aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    both[1].aspectMask = VK_IMAGE_ASPECT_STENCIL_BIT;
    return both;
}

/// The same for the source and the target of a command.
inline auto aspectPairs(const VkImageSubresourceLayers& source, const VkImageSubresourceLayers& target) {
    const std::vector sources = eachAspect(source);
    const std::vector targets = eachAspect(target);
    std::vector pairs{std::pair{sources.front(), targets.front()}};
    if (sources.size() > 1) pairs.emplace_back(sources.back(), targets.back());
    return pairs;
}

} // namespace vksg::driver
