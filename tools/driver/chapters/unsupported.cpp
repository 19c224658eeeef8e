// The commands of core Vulkan that belong to features which no simulated device offers.

#include "entry_points.hpp"

namespace vksg::driver {
namespace {

using HostCopy = VkResult (*)(VkDevice, const void*);
using HostTransition = VkResult (*)(VkDevice, std::uint32_t, const void*);
constexpr const char* noHostCopies = "lacks the feature hostImageCopy";
constexpr const char* noReplay = "lacks the feature bufferDeviceAddressCaptureReplay";

} // namespace

VkResult refuseCall(const char* function, const char* reason) {
    const std::string message =
        std::string{"The program calls "} + function + ", but a simulated device " + reason + ".";
    record({.findings = {tools::findingAbout(reason, tools::refusedKind, message)}});
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

const Chapter unsupportedChapter{
    VKSG_REFUSED(vkQueueBindSparse, "has no sparse resources"),
    VKSG_REFUSED(vkGetBufferOpaqueCaptureAddress, noReplay),
    VKSG_REFUSED(vkGetDeviceMemoryOpaqueCaptureAddress, noReplay),
    VKSG_REFUSED_AS(vkCopyImageToImage, HostCopy, noHostCopies),
    VKSG_REFUSED_AS(vkCopyImageToMemory, HostCopy, noHostCopies),
    VKSG_REFUSED_AS(vkCopyMemoryToImage, HostCopy, noHostCopies),
    VKSG_REFUSED_AS(vkTransitionImageLayout, HostTransition, noHostCopies),
};

} // namespace vksg::driver
