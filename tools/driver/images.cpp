#include "images.hpp"

#include "reporter.hpp"

namespace vksg::driver {
namespace {

void checkExtent(const VkImageCreateInfo& info, const sim::Extent& extent, bool isVolume) {
    const std::uint32_t longest = isVolume ? maxImageDepth : maxImageExtent;
    const sim::Extent limits{longest, longest, isVolume ? longest : maxImageLayers};
    bool isValid = info.mipLevels != 0 && info.mipLevels <= sim::fullLevelCount(extent, isVolume);
    for (std::size_t axis = 0; axis < extent.size(); ++axis)
        isValid = isValid && extent.at(axis) != 0 && extent.at(axis) <= limits.at(axis);
    if (isValid) return;
    throw Failure(invalidUsage, "An image of {} x {} x {} texels in {} levels is empty, or passes the device's limits.",
                  extent[0], extent[1], extent[2], info.mipLevels);
}

/// Checks a range of mip levels or array layers against the image's `total`, and resolves VK_REMAINING_* to a count.
std::uint32_t countWithin(std::uint32_t first, std::uint32_t count, std::size_t total, const char* things) {
    static_assert(VK_REMAINING_MIP_LEVELS == VK_REMAINING_ARRAY_LAYERS);
    if (first < total && count == VK_REMAINING_MIP_LEVELS) return static_cast<std::uint32_t>(total - first);
    if (first < total && count != 0 && count <= total - first) return count;
    throw Failure(invalidUsage, "The program names {} {} from number {} on, of an image that has {}.", count, things,
                  first, total);
}

} // namespace
} // namespace vksg::driver

using namespace vksg;
using namespace vksg::driver;

VkImage_T::VkImage_T(const VkImageCreateInfo& info)
    : format(&knownFormat(info.format)), isVolume(info.imageType == VK_IMAGE_TYPE_3D) {
    const sim::Extent extent{info.extent.width, info.extent.height, isVolume ? info.extent.depth : info.arrayLayers};
    checkExtent(info, extent, isVolume);
    for (const auto& [texels, divisor] :
         format->planes.empty() ? std::vector{sim::Format::Plane{format}} : format->planes) {
        const sim::Extent own{(extent[0] - 1) / divisor + 1, (extent[1] - 1) / divisor + 1, extent[2]};
        const VkDeviceSize offset = (length + bufferAlignment - 1) / bufferAlignment * bufferAlignment;
        planes.push_back({texels, offset, sim::layOutLevels(*texels, own, info.mipLevels, isVolume)});
        length = offset + sim::bytesOf(*texels, planes.back().levels);
    }
}

const VkImage_T::Plane& VkImage_T::plane(VkImageAspectFlags aspect) const {
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT || aspect == VK_IMAGE_ASPECT_PLANE_2_BIT) return planes.back();
    return planes.at(aspect == VK_IMAGE_ASPECT_PLANE_1_BIT ? 1 : 0);
}

sim::ImageView VkImage_T::part(const VkImageSubresourceRange& range, bool sliced) const {
    if (bytes.empty()) throw Failure{invalidUsage, "The program uses an image that has no memory."};
    const Plane& chosen = plane(range.aspectMask);
    const std::uint32_t count = countWithin(range.baseMipLevel, range.levelCount, chosen.levels.size(), "levels");
    sim::ImageView view{chosen.format};
    for (sim::ImageLevel level : std::span{chosen.levels}.subspan(range.baseMipLevel, count)) {
        if (sliced || !isVolume) {
            level.extent[2] = countWithin(range.baseArrayLayer, range.layerCount, level.extent[2], "layers");
            level.offset += level.texels() / level.extent[2] * chosen.format->bytes * range.baseArrayLayer;
        }
        view.levels.push_back(level);
    }
    const std::uint64_t first = view.levels[0].offset;
    for (sim::ImageLevel& level : view.levels) level.offset -= first;
    view.memory = bytes.subspan(chosen.offset + first, sim::bytesOf(*view.format, view.levels));
    return view;
}
