#include "picture.hpp"

#include <images/texels.hpp>

#include <cstring>
#include <random>

namespace test {

namespace sim = vksg::sim;

const sim::Format& Picture::texelFormat() const {
    if (format->planes.empty()) return *format;
    return *format->planes[aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : 0].format;
}

VkImageCreateInfo Picture::createInfo() const {
    const bool isLine = type == VK_IMAGE_VIEW_TYPE_1D || type == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    const bool isCube = type == VK_IMAGE_VIEW_TYPE_CUBE || type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    const VkImageType flat = isLine ? VK_IMAGE_TYPE_1D : VK_IMAGE_TYPE_2D;
    return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .flags = isCube ? VkFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
            .imageType = isVolume() ? VK_IMAGE_TYPE_3D : flat,
            .format = static_cast<VkFormat>(format->id),
            .extent = {extent[0], extent[1], isVolume() ? extent[2] : 1},
            .mipLevels = levels,
            .arrayLayers = isVolume() ? 1 : extent[2],
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
}

Bytes Picture::contents() const {
    const sim::Format& texels = texelFormat();
    Bytes bytes(sim::bytesOf(texels, sim::layOutLevels(texels, extent, levels, isVolume())));
    std::mt19937 random{format->id + extent[0]};
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
    for (std::size_t at = 0; texels.hasDepth && at < bytes.size(); at += texels.bytes)
        sim::images::encodeOne(texels, {sim::images::asBits(static_cast<float>(random() % 1000) / 1000)}, &bytes[at]);
    return bytes;
}

Image::Image(Gpu& gpu, const Picture& picture)
    : handle(gpu.make(vkCreateImage, vkDestroyImage, picture.createInfo())), gpu_(gpu), picture_(picture) {
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(gpu.device, handle, &needs);
    expectSuccess(vkBindImageMemory(gpu.device, handle, gpu.memory(needs, 0), needs.alignment));

    const sim::Format& format = picture.texelFormat();
    const bool isVolume = picture.isVolume();
    for (const sim::ImageLevel& level : sim::layOutLevels(format, picture.extent, picture.levels, isVolume)) {
        const auto index = static_cast<std::uint32_t>(regions_.size());
        const auto length = [&](std::size_t axis) { return std::max(picture.extent.at(axis) >> index, 1U); };
        regions_.push_back({.bufferOffset = level.offset,
                            .imageSubresource = {picture.aspect, index, 0, isVolume ? 1 : level.extent[2]},
                            .imageExtent = {length(0), length(1), isVolume ? level.extent[2] : 1}});
    }
    const Bytes contents = picture.contents();
    bytes_ = contents.size();
    const Buffer source = bufferOf(gpu, contents);
    const bool hasBoth = picture.format->hasDepth && picture.format->hasStencil;
    const VkImageMemoryBarrier toGeneral{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = handle,
        .subresourceRange = {hasBoth ? VkFlags{VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT}
                                     : picture.aspect,
                             0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
    gpu.run([&](VkCommandBuffer commands) {
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr,
                             0, nullptr, 1, &toGeneral);
        vkCmdCopyBufferToImage(commands, source.handle, handle, VK_IMAGE_LAYOUT_GENERAL, picture.levels,
                               regions_.data());
    });
}

VkImageView Image::view() const {
    const bool hasOneLayer = picture_.type == VK_IMAGE_VIEW_TYPE_1D || picture_.type == VK_IMAGE_VIEW_TYPE_2D;
    return gpu_.make(vkCreateImageView, vkDestroyImageView,
                     {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                      .image = handle,
                      .viewType = picture_.type,
                      .format = static_cast<VkFormat>(picture_.format->id),
                      .components = picture_.swizzle,
                      .subresourceRange = {picture_.aspect, picture_.firstLevel, VK_REMAINING_MIP_LEVELS,
                                           picture_.firstLayer, hasOneLayer ? 1 : VK_REMAINING_ARRAY_LAYERS}});
}

Bytes Image::read() const {
    const Buffer target = bufferOf(gpu_, Bytes(bytes_));
    gpu_.run([&](VkCommandBuffer commands) {
        vkCmdCopyImageToBuffer(commands, handle, VK_IMAGE_LAYOUT_GENERAL, target.handle, picture_.levels,
                               regions_.data());
    });
    Bytes bytes = bytesOf(target);
    bytes.resize(bytes_);
    return bytes;
}

Buffer bufferOf(Gpu& gpu, const Bytes& bytes, VkBufferUsageFlags otherUsage) {
    Numbers words((bytes.size() + 3) / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return gpu.buffer(words, otherUsage);
}

Bytes bytesOf(const Buffer& buffer) {
    const std::span bytes = std::as_bytes(buffer.mapped);
    return {bytes.begin(), bytes.end()};
}

} // namespace test
