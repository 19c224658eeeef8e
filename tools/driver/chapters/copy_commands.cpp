#include "entry_points.hpp"

namespace vksg::driver {
namespace {

template <class Region>
void vkCmdCopyBuffer(VkCommandBuffer commands, VkBuffer source, VkBuffer target, std::uint32_t count,
                     const Region* regions) {
    for (const Region& region : std::span{regions, count}) {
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

const Chapter copyChapter{VKSG_ENTRY_AS(vkCmdCopyBuffer, vkCmdCopyBuffer<VkBufferCopy>), VKSG_ENTRY(vkCmdCopyBuffer2),
                          VKSG_ENTRY(vkCmdFillBuffer), VKSG_ENTRY(vkCmdUpdateBuffer)};

} // namespace
} // namespace vksg::driver
