// The commands of core Vulkan that belong to features which no simulated device offers.

#include "entry_points.hpp"

#include <tuple>

namespace vksg::driver {
namespace {

constexpr const char* noImages = "has no images";
#define VKSG_GRAPHICS(name) VKSG_REFUSED(name, noImages)

using HostCopy = VkResult (*)(VkDevice, const void*);
using HostTransition = VkResult (*)(VkDevice, std::uint32_t, const void*);
constexpr const char* noHostCopies = "lacks the feature hostImageCopy";
constexpr const char* noReplay = "lacks the feature bufferDeviceAddressCaptureReplay";

// No format can be used for anything.

void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice /*physical*/, VkFormat /*format*/, VkFormatProperties* uses) {
    *uses = {};
}

void vkGetPhysicalDeviceFormatProperties2(VkPhysicalDevice /*physical*/, VkFormat /*format*/,
                                          VkFormatProperties2* uses) {
    uses->formatProperties = {};
    if (auto* more = findIn<VkFormatProperties3>(uses->pNext, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3))
        *more = {.sType = more->sType, .pNext = more->pNext};
}

template <class... Arguments>
VkResult noImageFormat(Arguments... /*arguments*/) {
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
}
constexpr PFN_vkGetPhysicalDeviceImageFormatProperties vkGetPhysicalDeviceImageFormatProperties = noImageFormat;
constexpr PFN_vkGetPhysicalDeviceImageFormatProperties2 vkGetPhysicalDeviceImageFormatProperties2 = noImageFormat;

template <class... Arguments>
void noSparseFormat(Arguments... arguments) {
    *std::get<std::uint32_t*>(std::tuple{arguments...}) = 0;
}
constexpr PFN_vkGetPhysicalDeviceSparseImageFormatProperties vkGetPhysicalDeviceSparseImageFormatProperties =
    noSparseFormat;
constexpr PFN_vkGetPhysicalDeviceSparseImageFormatProperties2 vkGetPhysicalDeviceSparseImageFormatProperties2 =
    noSparseFormat;

} // namespace

VkResult refuseCall(const char* function, const char* reason) {
    Report report;
    report.findings.add(
        findingAbout(reason, refusedKind,
                     std::string{"The program calls "} + function + ", but a simulated device " + reason + "."));
    record(report);
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

EntryPoints unsupportedEntryPoints() {
    // clang-format off
    return {
        VKSG_ENTRY(vkGetPhysicalDeviceFormatProperties), VKSG_ENTRY(vkGetPhysicalDeviceFormatProperties2),
        VKSG_ENTRY(vkGetPhysicalDeviceImageFormatProperties), VKSG_ENTRY(vkGetPhysicalDeviceImageFormatProperties2),
        VKSG_ENTRY(vkGetPhysicalDeviceSparseImageFormatProperties),
        VKSG_ENTRY(vkGetPhysicalDeviceSparseImageFormatProperties2),

        VKSG_GRAPHICS(vkCreateImage), VKSG_GRAPHICS(vkCreateImageView), VKSG_GRAPHICS(vkCreateSampler),
        VKSG_GRAPHICS(vkCreateBufferView), VKSG_GRAPHICS(vkCreateSamplerYcbcrConversion),
        VKSG_GRAPHICS(vkBindImageMemory), VKSG_GRAPHICS(vkBindImageMemory2),
        VKSG_GRAPHICS(vkGetImageMemoryRequirements), VKSG_GRAPHICS(vkGetImageMemoryRequirements2),
        VKSG_GRAPHICS(vkGetImageSparseMemoryRequirements), VKSG_GRAPHICS(vkGetImageSparseMemoryRequirements2),
        VKSG_GRAPHICS(vkGetDeviceImageMemoryRequirements), VKSG_GRAPHICS(vkGetDeviceImageSparseMemoryRequirements),
        VKSG_GRAPHICS(vkGetImageSubresourceLayout), VKSG_GRAPHICS(vkCmdCopyImage), VKSG_GRAPHICS(vkCmdCopyImage2),
        VKSG_GRAPHICS(vkCmdCopyBufferToImage), VKSG_GRAPHICS(vkCmdCopyBufferToImage2),
        VKSG_GRAPHICS(vkCmdCopyImageToBuffer), VKSG_GRAPHICS(vkCmdCopyImageToBuffer2), VKSG_GRAPHICS(vkCmdBlitImage),
        VKSG_GRAPHICS(vkCmdBlitImage2), VKSG_GRAPHICS(vkCmdResolveImage), VKSG_GRAPHICS(vkCmdResolveImage2),
        VKSG_GRAPHICS(vkCmdClearColorImage), VKSG_GRAPHICS(vkCmdClearDepthStencilImage),
        VKSG_NOTHING_TO_DO(vkDestroyImage), VKSG_NOTHING_TO_DO(vkDestroyImageView),
        VKSG_NOTHING_TO_DO(vkDestroySampler), VKSG_NOTHING_TO_DO(vkDestroyBufferView),
        VKSG_NOTHING_TO_DO(vkDestroySamplerYcbcrConversion),

        VKSG_REFUSED(vkQueueBindSparse, "has no sparse resources"),
        VKSG_REFUSED(vkGetBufferOpaqueCaptureAddress, noReplay),
        VKSG_REFUSED(vkGetDeviceMemoryOpaqueCaptureAddress, noReplay),
        VKSG_REFUSED_AS(vkCopyImageToImage, HostCopy, noHostCopies),
        VKSG_REFUSED_AS(vkCopyImageToMemory, HostCopy, noHostCopies),
        VKSG_REFUSED_AS(vkCopyMemoryToImage, HostCopy, noHostCopies),
        VKSG_REFUSED_AS(vkTransitionImageLayout, HostTransition, noHostCopies),
    };
    // clang-format on
}

} // namespace vksg::driver
