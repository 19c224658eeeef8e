// What each format can be used for. Attachment and vertex uses are listed only because Vulkan demands them.

#include "entry_points.hpp"
#include "images.hpp"

#include <bit>

namespace vksg::driver {
namespace {

using Numeric = sim::Format::Numeric;
using Features = VkFormatFeatureFlags2;

#define VKSG_USE(name) VK_FORMAT_FEATURE_2_##name##_BIT

constexpr Features attachable = VKSG_USE(COLOR_ATTACHMENT) | VKSG_USE(DEPTH_STENCIL_ATTACHMENT);
constexpr Features readable = VKSG_USE(SAMPLED_IMAGE) | VKSG_USE(TRANSFER_SRC) | VKSG_USE(TRANSFER_DST);
constexpr Features filterable = VKSG_USE(SAMPLED_IMAGE_FILTER_LINEAR) | VKSG_USE(SAMPLED_IMAGE_FILTER_MINMAX);
constexpr Features withoutFormat = VKSG_USE(STORAGE_READ_WITHOUT_FORMAT) | VKSG_USE(STORAGE_WRITE_WITHOUT_FORMAT);

bool isColour(const sim::Format& format) { return format.hasTexels() && !format.hasDepth && !format.hasStencil; }

/// Whether so few GPUs support a format that programs do not count on it. The driver does not offer such a format.
bool isRare(const sim::Format& format) {
    constexpr std::array<std::uint32_t, 7> rare{
        VK_FORMAT_R4G4_UNORM_PACK8, VK_FORMAT_R4G4B4A4_UNORM_PACK16,   VK_FORMAT_R8_SRGB,
        VK_FORMAT_R8G8_SRGB,        VK_FORMAT_A2R10G10B10_SINT_PACK32, VK_FORMAT_A2B10G10R10_SINT_PACK32,
        VK_FORMAT_D16_UNORM_S8_UINT};
    return format.is64Bit || std::ranges::count(rare, format.id) != 0;
}

const sim::Format* offered(VkFormat id) {
    const sim::Format* format = sim::findFormat(id);
    return format == nullptr || isRare(*format) ? nullptr : format;
}

/// Storage images can have any format that a shader can declare, and the BGRA and packed ABGR forms of those.
bool isStorable(const sim::Format& format) {
    return !format.glslName.empty() || format.id == VK_FORMAT_B8G8R8A8_UNORM ||
           (format.name.starts_with("A8B8G8R8") && format.numeric != Numeric::eSrgb);
}

bool hasAtomics(const sim::Format& format) {
    return isColour(format) && format.bytes == 4 && format.components[0].bits == 32;
}

Features imageFeatures(const sim::Format& format) {
    if (format.hasDepth || format.hasStencil) {
        const Features common = readable | VKSG_USE(BLIT_SRC) | VKSG_USE(BLIT_DST) | VKSG_USE(DEPTH_STENCIL_ATTACHMENT);
        return format.hasDepth ? common | filterable | VKSG_USE(SAMPLED_IMAGE_DEPTH_COMPARISON) : common;
    }
    if (format.numeric == Numeric::ePlanar) return readable | VKSG_USE(MIDPOINT_CHROMA_SAMPLES);
    if (format.numeric == Numeric::eCompressed) return readable | VKSG_USE(BLIT_SRC) | filterable;
    if (!std::has_single_bit(format.bytes)) return 0;

    Features features = readable;
    if (isStorable(format)) features |= VKSG_USE(STORAGE_IMAGE) | withoutFormat;
    if (hasAtomics(format)) features |= VKSG_USE(STORAGE_IMAGE_ATOMIC);
    features |= VKSG_USE(BLIT_SRC) | VKSG_USE(BLIT_DST) | VKSG_USE(COLOR_ATTACHMENT);
    return format.isInteger() ? features : features | filterable | VKSG_USE(COLOR_ATTACHMENT_BLEND);
}

Features bufferFeatures(const sim::Format& format) {
    if (!isColour(format) || format.numeric == Numeric::eSrgb || format.numeric == Numeric::eSharedExponent) return 0;
    Features features = VKSG_USE(VERTEX_BUFFER);
    if (format.bytes != 3 && format.bytes != 6) features |= VKSG_USE(UNIFORM_TEXEL_BUFFER);
    if (isStorable(format)) features |= VKSG_USE(STORAGE_TEXEL_BUFFER) | withoutFormat;
    return hasAtomics(format) ? features | VKSG_USE(STORAGE_TEXEL_BUFFER_ATOMIC) : features;
}

bool allows(Features features, VkImageUsageFlags usage) {
    const auto lacks = [&](VkImageUsageFlags use, Features needed) {
        return (usage & use) != 0 && (features & needed) == 0;
    };
    return !lacks(VK_IMAGE_USAGE_STORAGE_BIT, VKSG_USE(STORAGE_IMAGE)) &&
           !lacks(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VKSG_USE(COLOR_ATTACHMENT)) &&
           !lacks(VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VKSG_USE(DEPTH_STENCIL_ATTACHMENT)) &&
           !lacks(VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, attachable);
}

#undef VKSG_USE

void vkGetPhysicalDeviceFormatProperties2(VkPhysicalDevice /*physical*/, VkFormat id, VkFormatProperties2* uses) {
    const sim::Format* format = offered(id);
    const Features image = format == nullptr ? 0 : imageFeatures(*format);
    const Features buffer = format == nullptr ? 0 : bufferFeatures(*format);
    const auto older = [](Features features) { return static_cast<VkFormatFeatureFlags>(features & INT32_MAX); };
    uses->formatProperties = {older(image), older(image), older(buffer)};
    if (auto* newer = findIn<vk::FormatProperties3>(uses->pNext))
        *newer = {newer->sType, newer->pNext, image, image, buffer};
}

void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice physical, VkFormat id, VkFormatProperties* uses) {
    VkFormatProperties2 all{};
    vkGetPhysicalDeviceFormatProperties2(physical, id, &all);
    *uses = all.formatProperties;
}

VkResult vkGetPhysicalDeviceImageFormatProperties(VkPhysicalDevice /*physical*/, VkFormat id, VkImageType type,
                                                  VkImageTiling tiling, VkImageUsageFlags usage,
                                                  VkImageCreateFlags flags, VkImageFormatProperties* limits) {
    constexpr VkImageCreateFlags unsupported = VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_DISJOINT_BIT;
    *limits = {};
    const sim::Format* format = offered(id);
    const Features features = format == nullptr ? 0 : imageFeatures(*format);
    const bool viewsDecide = (flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) != 0;
    if (features == 0 || (flags & unsupported) != 0 || !(viewsDecide || allows(features, usage)))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;

    const bool isVolume = type == VK_IMAGE_TYPE_3D;
    const std::uint32_t longest = isVolume ? maxImageDepth : maxImageExtent;
    const bool multisamples = type == VK_IMAGE_TYPE_2D && tiling == VK_IMAGE_TILING_OPTIMAL &&
                              (features & attachable) != 0 && (flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) == 0 &&
                              (usage & VK_IMAGE_USAGE_STORAGE_BIT) == 0;
    *limits = {.maxExtent = {longest, type == VK_IMAGE_TYPE_1D ? 1 : longest, isVolume ? longest : 1},
               .maxMipLevels = sim::fullLevelCount({longest, 1, 1}, false),
               .maxArrayLayers = isVolume ? 1 : maxImageLayers,
               .sampleCounts = VK_SAMPLE_COUNT_1_BIT | (multisamples ? VkFlags{VK_SAMPLE_COUNT_4_BIT} : 0),
               .maxResourceSize = sim::maxImageBytes};
    return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice physical,
                                                   const VkPhysicalDeviceImageFormatInfo2* info,
                                                   VkImageFormatProperties2* limits) {
    if (auto* conversion = findIn<vk::SamplerYcbcrConversionImageFormatProperties>(limits->pNext))
        conversion->combinedImageSamplerDescriptorCount = 1;
    const bool isShared = copyFrom<vk::PhysicalDeviceExternalImageFormatInfo>(info->pNext).handleType != 0;
    return vkGetPhysicalDeviceImageFormatProperties(physical, isShared ? VK_FORMAT_UNDEFINED : info->format, info->type,
                                                    info->tiling, info->usage, info->flags,
                                                    &limits->imageFormatProperties);
}

} // namespace

const sim::Format& knownFormat(VkFormat format) {
    if (const sim::Format* known = sim::findFormat(format)) return *known;
    throw Failure{VK_ERROR_FORMAT_NOT_SUPPORTED, "The program uses VkFormat {}, which a simulated device lacks.",
                  static_cast<int>(format)};
}

const Chapter formatChapter{
    VKSG_ENTRIES(vkGetPhysicalDeviceFormatProperties, vkGetPhysicalDeviceFormatProperties2,
                 vkGetPhysicalDeviceImageFormatProperties, vkGetPhysicalDeviceImageFormatProperties2),
    VKSG_ENTRIES_AS(answerZero, vkGetPhysicalDeviceSparseImageFormatProperties,
                    vkGetPhysicalDeviceSparseImageFormatProperties2, vkGetImageSparseMemoryRequirements,
                    vkGetImageSparseMemoryRequirements2, vkGetDeviceImageSparseMemoryRequirements)};

} // namespace vksg::driver
