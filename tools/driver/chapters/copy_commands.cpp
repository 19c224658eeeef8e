// The commands that move bytes, or whole texels or blocks, with no conversion.

#include "entry_points.hpp"
#include "images.hpp"

namespace vksg::driver {
namespace {

void vkCmdCopyBuffer(VkCommandBuffer commands, VkBuffer source, VkBuffer target, std::uint32_t count,
                     const auto* regions) {
    for (const auto& region : std::span{regions, count}) {
        commands->add(
            [from = source->range(region.srcOffset, region.size), to = target->range(region.dstOffset, region.size)] {
                std::memmove(to.data(), from.data(), std::min(from.size(), to.size()));
            });
    }
}

void vkCmdCopyBuffer2(VkCommandBuffer commands, const VkCopyBufferInfo2* info) {
    vkCmdCopyBuffer(commands, info->srcBuffer, info->dstBuffer, info->regionCount, info->pRegions);
}

void vkCmdFillBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                     std::uint32_t word) {
    commands->add([to = buffer->range(offset, size), word] {
        for (std::size_t at = 0; at + sizeof word <= to.size(); at += sizeof word)
            std::memcpy(&to[at], &word, sizeof word);
    });
}

void vkCmdUpdateBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                       const void* data) {
    const Bytes to = buffer->range(offset, size);
    const auto* first = static_cast<const std::byte*>(data);
    commands->add([to, from = std::vector(first, first + to.size())] { std::ranges::copy(from, to.begin()); });
}

/// The memory layout of a 3D box of texels in an image or a buffer.
struct Box {
    std::byte* first;
    std::size_t texelBytes;
    std::size_t rowPitch;
    std::size_t slicePitch;
    sim::Extent extent;
};

std::uint32_t blocksIn(std::uint32_t texels, std::uint32_t block) {
    return texels / block + (texels % block != 0 ? 1 : 0);
}

/// A copy region's extent in texel blocks. The third element counts the slices of a 3D image, or else array layers.
sim::Extent extentIn(const sim::ImageView& part, const VkImage_T& image, const VkExtent3D& texels) {
    return {blocksIn(texels.width, part.format->block[0]), blocksIn(texels.height, part.format->block[1]),
            image.isVolume ? texels.depth : part.levels[0].extent[2]};
}

Box boxIn(const sim::ImageView& part, const VkOffset3D& offset, const sim::Extent& extent) {
    const sim::Format& format = *part.format;
    const sim::Extent& whole = part.levels[0].extent;
    const sim::Extent first{static_cast<std::uint32_t>(offset.x) / format.block[0],
                            static_cast<std::uint32_t>(offset.y) / format.block[1],
                            static_cast<std::uint32_t>(offset.z)};
    for (std::size_t axis = 0; axis < first.size(); ++axis) {
        if (std::uint64_t{first.at(axis)} + extent.at(axis) <= whole.at(axis)) continue;
        throw Failure(invalidUsage, "A copy names {} texels from {} on along {}, of an image that has {}.",
                      extent.at(axis), first.at(axis), "xyz"[axis], whole.at(axis));
    }
    const std::size_t row = std::size_t{whole[0]} * format.bytes;
    const std::size_t slice = row * whole[1];
    return {part.memory.data() + first[2] * slice + first[1] * row + std::size_t{first[0]} * format.bytes, format.bytes,
            row, slice, extent};
}

Box boxIn(const VkBuffer_T& buffer, const auto& region, const sim::Format& format, const sim::Extent& extent) {
    const auto length = [&](std::uint32_t given, std::size_t axis) -> std::size_t {
        return given == 0 ? extent.at(axis) : blocksIn(given, format.block.at(axis));
    };
    const std::size_t row = length(region.bufferRowLength, 0) * format.bytes;
    const std::size_t slice = row * length(region.bufferImageHeight, 1);
    const std::size_t bytes = (extent[2] - 1) * slice + (extent[1] - 1) * row + std::size_t{extent[0]} * format.bytes;
    return {buffer.range(region.bufferOffset, bytes).data(), format.bytes, row, slice, extent};
}

void addCopy(VkCommandBuffer commands, const Box& from, const Box& to) {
    if (from.texelBytes != to.texelBytes) {
        throw Failure{invalidUsage, "A copy goes from texels of {} bytes to texels of {}.", from.texelBytes,
                      to.texelBytes};
    }
    commands->add([from, to] {
        for (std::size_t z = 0; z < from.extent[2]; ++z) {
            for (std::size_t y = 0; y < from.extent[1]; ++y) {
                std::memmove(to.first + z * to.slicePitch + y * to.rowPitch,
                             from.first + z * from.slicePitch + y * from.rowPitch, from.extent[0] * from.texelBytes);
            }
        }
    });
}

/// Records a copy of each region from the buffer to the image if `toImage` is set, and otherwise the other way.
void addCopies(VkCommandBuffer commands, VkBuffer buffer, VkImage image, auto regions, bool toImage) {
    for (const auto& region : regions) {
        const sim::ImageView part = image->part(region.imageSubresource);
        const sim::Extent extent = extentIn(part, *image, region.imageExtent);
        const Box inImage = boxIn(part, region.imageOffset, extent);
        const Box inBuffer = boxIn(*buffer, region, *part.format, extent);
        addCopy(commands, toImage ? inBuffer : inImage, toImage ? inImage : inBuffer);
    }
}

void vkCmdCopyBufferToImage(VkCommandBuffer commands, VkBuffer buffer, VkImage image, VkImageLayout /*layout*/,
                            std::uint32_t count, const auto* regions) {
    addCopies(commands, buffer, image, std::span{regions, count}, true);
}

void vkCmdCopyImageToBuffer(VkCommandBuffer commands, VkImage image, VkImageLayout /*layout*/, VkBuffer buffer,
                            std::uint32_t count, const auto* regions) {
    addCopies(commands, buffer, image, std::span{regions, count}, false);
}

/// vkCmdCopyImage also serves as vkCmdResolveImage, since this driver stores only one sample of each texel.
void vkCmdCopyImage(VkCommandBuffer commands, VkImage source, VkImageLayout /*sourceLayout*/, VkImage target,
                    VkImageLayout /*targetLayout*/, std::uint32_t count, const auto* regions) {
    for (const auto& region : std::span{regions, count}) {
        for (const auto& [read, written] : aspectPairs(region.srcSubresource, region.dstSubresource)) {
            const sim::ImageView from = source->part(read);
            const sim::Extent extent = extentIn(from, *source, region.extent);
            addCopy(commands, boxIn(from, region.srcOffset, extent),
                    boxIn(target->part(written), region.dstOffset, extent));
        }
    }
}

void vkCmdCopyBufferToImage2(VkCommandBuffer commands, const VkCopyBufferToImageInfo2* info) {
    vkCmdCopyBufferToImage(commands, info->srcBuffer, info->dstImage, {}, info->regionCount, info->pRegions);
}

void vkCmdCopyImageToBuffer2(VkCommandBuffer commands, const VkCopyImageToBufferInfo2* info) {
    vkCmdCopyImageToBuffer(commands, info->srcImage, {}, info->dstBuffer, info->regionCount, info->pRegions);
}

void vkCmdCopyImage2(VkCommandBuffer commands, const auto* info) {
    vkCmdCopyImage(commands, info->srcImage, {}, info->dstImage, {}, info->regionCount, info->pRegions);
}

const Chapter copyChapter{VKSG_ENTRIES(vkCmdCopyBuffer, vkCmdCopyBuffer2, vkCmdFillBuffer, vkCmdUpdateBuffer,
                                       vkCmdCopyBufferToImage, vkCmdCopyBufferToImage2, vkCmdCopyImageToBuffer,
                                       vkCmdCopyImageToBuffer2, vkCmdCopyImage, vkCmdCopyImage2),
                          VKSG_ENTRIES_AS(vkCmdCopyImage, vkCmdResolveImage),
                          VKSG_ENTRIES_AS(vkCmdCopyImage2, vkCmdResolveImage2)};

} // namespace
} // namespace vksg::driver
