// Copies, clears and blits, against a real device.

#include "both.hpp"

#include <images/columns.hpp>

#include <algorithm>

namespace test {
namespace {

constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkImageAspectFlags colour = VK_IMAGE_ASPECT_COLOR_BIT;

using vksg::sim::findFormat;
using vksg::sim::Format;

bool isColour(const Format& format) { return format.hasTexels() && !format.hasDepth && !format.hasStencil; }

/// What `command` leaves in its second image.
auto transfer(const Picture& from, const Picture& to, auto command) {
    return [=](Gpu& gpu) {
        const Image source{gpu, from};
        const Image target{gpu, to};
        gpu.run([&](VkCommandBuffer commands) { command(commands, source.handle, target.handle); });
        return target.read();
    };
}

auto blit(const Picture& from, const Picture& to, const VkImageBlit& region, VkFilter filter) {
    return transfer(from, to, [=](VkCommandBuffer commands, VkImage source, VkImage target) {
        vkCmdBlitImage(commands, source, general, target, general, 1, &region, filter);
    });
}

} // namespace

TEST_SUITE("transfers") {

    TEST_CASE("Copies move parts of levels, layers, slices and compressed blocks") {
        const Both both;
        const Picture layers{findFormat("rgba8"), VK_IMAGE_VIEW_TYPE_2D_ARRAY, {12, 20, 5}, 3};
        const Picture volume{findFormat("r32ui"), VK_IMAGE_VIEW_TYPE_3D, {16, 24, 8}, 2};
        const Picture blocks{findFormat("BC1_RGB_UNORM_BLOCK"), VK_IMAGE_VIEW_TYPE_2D, {22, 20, 1}, 2};
        const Picture wide{findFormat("rg32ui")};
        const auto check = [&](const Picture& from, const Picture& to, const VkImageCopy& region) {
            both.compare(*to.format, 0,
                         transfer(from, to, [&](VkCommandBuffer commands, VkImage source, VkImage target) {
                             vkCmdCopyImage(commands, source, general, target, general, 1, &region);
                         }));
        };
        check(layers, layers, {{colour, 0, 1, 2}, {3, 4, 0}, {colour, 1, 3, 2}, {1, 2, 0}, {4, 5, 1}});
        check(volume, volume, {{colour, 0, 0, 1}, {3, 4, 5}, {colour, 1, 0, 1}, {1, 2, 1}, {4, 5, 3}});
        check(layers, volume, {{colour, 1, 2, 3}, {1, 1, 0}, {colour, 0, 0, 1}, {2, 3, 4}, {4, 5, 3}});
        check(blocks, blocks, {{colour, 0, 0, 1}, {4, 8, 0}, {colour, 1, 0, 1}, {0, 4, 0}, {8, 4, 1}});
        check(blocks, wide, {{colour, 0, 0, 1}, {4, 8, 0}, {colour, 0, 0, 1}, {2, 3, 0}, {18, 8, 1}});

        const VkBufferImageCopy padded{64, 9, 7, {colour, 1, 1, 3}, {1, 2, 0}, {4, 5, 1}};
        both.compare(*layers.format, 0, [&](Gpu& gpu) {
            const Image image{gpu, layers};
            const Buffer buffer = gpu.buffer(Numbers(256, 7));
            gpu.run([&](VkCommandBuffer commands) {
                vkCmdCopyImageToBuffer(commands, image.handle, general, buffer.handle, 1, &padded);
            });
            return bytesOf(buffer);
        });
        both.compare(*layers.format, 0, [&](Gpu& gpu) {
            const Image image{gpu, layers};
            const Buffer buffer = bufferOf(gpu, volume.contents());
            gpu.run([&](VkCommandBuffer commands) {
                vkCmdCopyBufferToImage(commands, buffer.handle, image.handle, general, 1, &padded);
            });
            return image.read();
        });
    }

    TEST_CASE("Clears encode a colour in every format") {
        const Both both;
        int compared = 0;
        for (const Format& format : vksg::sim::allFormats()) {
            if (!isColour(format) || !both.offer(format, VK_FORMAT_FEATURE_TRANSFER_DST_BIT)) continue;
            const Picture picture{&format, VK_IMAGE_VIEW_TYPE_2D_ARRAY, {8, 4, 4}, 2};
            VkClearColorValue value{.float32 = {0.3F, 0.7F, 0.05F, 0.9F}};
            if (format.isInteger()) value = {.uint32 = {100, 7, 33, 1}};
            const VkImageSubresourceRange range{colour, 0, 2, 1, 2};
            both.compare(format, format.isInteger() ? 0 : 1,
                         transfer(picture, picture, [&](VkCommandBuffer commands, VkImage, VkImage image) {
                             vkCmdClearColorImage(commands, image, general, &value, 1, &range);
                         }));
            ++compared;
        }
        CHECK(compared >= 55);
    }

    TEST_CASE("Depth and stencil are cleared and copied together") {
        const Both both;
        constexpr VkImageAspectFlags together = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
        const VkClearDepthStencilValue value{0.3F, 77};
        const VkImageSubresourceRange range{together, 0, 1, 0, 1};
        const VkImageCopy region{{together, 0, 0, 1}, {1, 1, 0}, {together, 0, 0, 1}, {3, 2, 0}, {4, 5, 1}};
        for (const char* name : {"D24_UNORM_S8_UINT", "D32_SFLOAT_S8_UINT"}) {
            for (const VkImageAspectFlagBits aspect : {VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_ASPECT_STENCIL_BIT}) {
                const Picture picture{.format = findFormat(name), .aspect = aspect};
                both.compare(picture.texelFormat(), aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? 1 : 0,
                             transfer(picture, picture, [&](VkCommandBuffer commands, VkImage source, VkImage target) {
                                 vkCmdClearDepthStencilImage(commands, source, general, &value, 1, &range);
                                 barrier(commands);
                                 vkCmdCopyImage(commands, source, general, target, general, 1, &region);
                             }));
            }
        }
    }

    TEST_CASE("Blits convert between formats") {
        const Both both;
        const VkImageBlit whole{{colour, 0, 0, 1}, {{}, {12, 20, 1}}, {colour, 0, 0, 1}, {{}, {12, 20, 1}}};
        for (const char* name : {"R8G8B8A8_SRGB", "R5G6B5_UNORM_PACK16", "rgb10_a2", "rg16f", "rgba8_snorm"}) {
            const Picture other{findFormat(name)};
            both.compare(*other.format, 1, blit({}, other, whole, VK_FILTER_NEAREST));
        }
    }

    TEST_CASE("Blits scale and mirror") {
        const Both both;
        const Picture layers{findFormat("rgba8"), VK_IMAGE_VIEW_TYPE_2D_ARRAY, {300, 20, 3}, 2};
        const Picture volume{findFormat("rgba8"), VK_IMAGE_VIEW_TYPE_3D, {12, 20, 8}, 2};
        const auto check = [&](const Picture& picture, const VkImageBlit& region, VkFilter filter) {
            both.compare(*picture.format, filter == VK_FILTER_LINEAR ? 2 : 0, blit(picture, picture, region, filter));
        };
        check(layers, {{colour, 0, 1, 2}, {{}, {300, 20, 1}}, {colour, 1, 0, 2}, {{}, {150, 10, 1}}}, VK_FILTER_LINEAR);
        check(volume, {{colour, 0, 0, 1}, {{}, {12, 20, 8}}, {colour, 1, 0, 1}, {{}, {6, 10, 4}}}, VK_FILTER_LINEAR);
        for (const VkFilter filter : {VK_FILTER_NEAREST, VK_FILTER_LINEAR})
            check(layers, {{colour, 1, 0, 1}, {{9, 2, 0}, {1, 6, 1}}, {colour, 0, 2, 1}, {{3, 18, 0}, {35, 2, 1}}},
                  filter);
    }
}

} // namespace test
