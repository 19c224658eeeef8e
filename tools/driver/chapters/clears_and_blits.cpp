// The commands that clear and blit images, which must convert values to the image's format.

#include "entry_points.hpp"
#include "images.hpp"

#include <images/sampling.hpp>
#include <images/texels.hpp>

namespace vksg::driver {
namespace {

namespace images = sim::images;

void needTexels(const sim::ImageView& part, const char* command) {
    if (part.format->hasTexels()) return;
    throw Failure{VK_ERROR_FEATURE_NOT_PRESENT,
                  "The program calls {} on an image in {}, and the simulator cannot decode compressed images.", command,
                  part.format->name};
}

void addClear(VkCommandBuffer commands, const sim::ImageView& part, const images::Texel& value) {
    std::vector<std::byte> texel(part.format->bytes);
    images::encodeOne(*part.format, value, texel.data());
    commands->add([part, texel] {
        for (const sim::ImageLevel& level : part.levels) {
            const Bytes bytes = part.memory.subspan(level.offset, level.texels() * texel.size());
            std::ranges::copy(texel, bytes.begin());
            for (std::size_t done = texel.size(); done < bytes.size(); done *= 2)
                std::memcpy(&bytes[done], bytes.data(), std::min(done, bytes.size() - done));
        }
    });
}

void vkCmdClearColorImage(VkCommandBuffer commands, VkImage image, VkImageLayout /*layout*/,
                          const VkClearColorValue* colour, std::uint32_t count, const VkImageSubresourceRange* ranges) {
    for (const VkImageSubresourceRange& range : std::span{ranges, count}) {
        const sim::ImageView part = image->part(range);
        needTexels(part, "vkCmdClearColorImage");
        addClear(commands, part, std::bit_cast<images::Texel>(*colour));
    }
}

void vkCmdClearDepthStencilImage(VkCommandBuffer commands, VkImage image, VkImageLayout /*layout*/,
                                 const VkClearDepthStencilValue* value, std::uint32_t count,
                                 const VkImageSubresourceRange* ranges) {
    for (const VkImageSubresourceRange& range : std::span{ranges, count}) {
        const auto clear = [&](VkImageAspectFlags aspect, std::uint32_t bits) {
            VkImageSubresourceRange one = range;
            one.aspectMask &= aspect;
            if (one.aspectMask != 0) addClear(commands, image->part(one), {bits});
        };
        clear(VK_IMAGE_ASPECT_DEPTH_BIT, images::asBits(value->depth));
        clear(VK_IMAGE_ASPECT_STENCIL_BIT, value->stencil & 0xFFU);
    }
}

/// Maps destination coordinates to source coordinates along one axis of a blit.
struct BlitAxis {
    /// `from` and `to` are the ends of the source and destination ranges. A reversed pair mirrors the image.
    BlitAxis(std::array<std::int32_t, 2> from, std::array<std::int32_t, 2> to, std::uint32_t targetLength)
        : first(static_cast<std::uint32_t>(std::min(to[0], to[1]))),
          end(static_cast<std::uint32_t>(std::max(to[0], to[1]))),
          scale((static_cast<double>(from[1]) - from[0]) / (static_cast<double>(to[1]) - to[0])),
          shift(from[0] + (0.5 - to[0]) * scale) {
        if (first <= end && end <= targetLength) return;
        throw Failure{invalidUsage, "A blit writes texels {} to {} of an image that has {} along that axis.", to[0],
                      to[1], targetLength};
    }

    [[nodiscard]] std::uint32_t sourceOf(std::uint32_t texel) const {
        return images::asBits(static_cast<float>(shift + texel * scale));
    }

    std::uint32_t first;
    std::uint32_t end;
    double scale;
    double shift;
};

/// Blits one region by sampling the source as a 3D image. Array layers map one to one along z, so they never blend.
struct Blit {
    void operator()() const {
        for (std::uint32_t z = axes[2].first; z < axes[2].end; ++z) {
            for (std::uint32_t y = axes[1].first; y < axes[1].end; ++y)
                for (std::uint32_t x = axes[0].first; x < axes[0].end; x += images::maxBatch)
                    blitBatch(x, y, z, std::min<std::size_t>(images::maxBatch, axes[0].end - x));
        }
    }

    void blitBatch(std::uint32_t x, std::uint32_t y, std::uint32_t z, std::size_t count) const {
        const sim::Extent& extent = to.levels[0].extent;
        std::array<images::Words, 3> at{};
        images::Words offsets{};
        for (std::uint32_t i = 0; i < count; ++i) {
            at[0].at(i) = axes[0].sourceOf(x + i);
            offsets.at(i) = ((z * extent[1] + y) * extent[0] + x + i) * to.format->bytes;
        }
        at[1].fill(axes[1].sourceOf(y));
        at[2].fill(axes[2].sourceOf(z));
        images::Texels texels;
        images::sample(from, sampler, {count, {3}, {at[0].data(), at[1].data(), at[2].data()}}, {}, texels);
        images::encode(*to.format, texels, {offsets.data(), count}, to.memory.data());
    }

    sim::ImageView from;
    sim::ImageView to;
    sim::Sampler sampler;
    std::array<BlitAxis, 3> axes;
};

void vkCmdBlitImage(VkCommandBuffer commands, VkImage source, VkImageLayout /*sourceLayout*/, VkImage target,
                    VkImageLayout /*targetLayout*/, std::uint32_t count, const auto* regions, VkFilter filter) {
    sim::Sampler sampler{.magnify = static_cast<sim::Sampler::Filter>(filter), .unnormalized = true};
    sampler.address.fill(sim::Sampler::Address::eClampToEdge);
    for (const auto& region : std::span{regions, count}) {
        for (const auto& [read, written] : aspectPairs(region.srcSubresource, region.dstSubresource)) {
            const sim::ImageView from = source->part(read);
            const sim::ImageView to = target->part(written);
            needTexels(from, "vkCmdBlitImage");
            needTexels(to, "vkCmdBlitImage");
            const sim::Extent& extent = to.levels[0].extent;
            const auto axis = [&](std::int32_t VkOffset3D::* along, std::uint32_t length) {
                return BlitAxis{{region.srcOffsets[0].*along, region.srcOffsets[1].*along},
                                {region.dstOffsets[0].*along, region.dstOffsets[1].*along},
                                length};
            };
            const std::array layers{0, static_cast<std::int32_t>(extent[2])};
            const BlitAxis z = source->isVolume || target->isVolume ? axis(&VkOffset3D::z, extent[2])
                                                                    : BlitAxis{layers, layers, extent[2]};
            commands->add(
                Blit{from, to, sampler, {axis(&VkOffset3D::x, extent[0]), axis(&VkOffset3D::y, extent[1]), z}});
        }
    }
}

void vkCmdBlitImage2(VkCommandBuffer commands, const VkBlitImageInfo2* info) {
    vkCmdBlitImage(commands, info->srcImage, {}, info->dstImage, {}, info->regionCount, info->pRegions, info->filter);
}

const Chapter clearAndBlitChapter{
    VKSG_ENTRIES(vkCmdClearColorImage, vkCmdClearDepthStencilImage, vkCmdBlitImage, vkCmdBlitImage2)};

} // namespace
} // namespace vksg::driver
