// The rest of core Vulkan. Programs load these functions whether or not they call them, so each exists, and refuses.

#include "entry_points.hpp"

#include <tuple>

namespace vksg::driver {
namespace {

/// A program that ignores errors may call many of these, and one line says it all.
VkResult refuseGraphics(const char* function) {
    Report report;
    report.findings.add(findingAbout("graphics", refusedKind,
                                     std::string{"The program calls "} + function +
                                         ", but a simulated device has no graphics or images."));
    record(report);
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

VkResult refuseOther(const char* function) {
    throw Failure{VK_ERROR_FEATURE_NOT_PRESENT,
                  std::string{"The program calls "} + function + ", which a simulated device lacks."};
}

template <auto refuse, class Pointer, class... Arguments>
auto refused(const char* name, Arguments... arguments) {
    return failedCall<std::invoke_result_t<Pointer, Arguments...>>(Guarded<refuse>::call(name), arguments...);
}

#define VKSG_REFUSED(name, refuse)                                                                                     \
    EntryPoint(#name, PFN_##name{[](auto... arguments) { return refused<refuse, PFN_##name>(#name, arguments...); }})
#define VKSG_GRAPHICS(name) VKSG_REFUSED(name, refuseGraphics)
#define VKSG_OTHER(name) VKSG_REFUSED(name, refuseOther)

VkResult vkCreateGraphicsPipelines(VkDevice /*device*/, VkPipelineCache /*cache*/, std::uint32_t count,
                                   const VkGraphicsPipelineCreateInfo* /*infos*/,
                                   const VkAllocationCallbacks* /*allocator*/, VkPipeline* pipelines) {
    std::fill_n(pipelines, count, nullptr);
    return refuseGraphics("vkCreateGraphicsPipelines");
}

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

EntryPoints unsupportedEntryPoints() {
    // clang-format off
    return {
        VKSG_ENTRY(vkGetPhysicalDeviceFormatProperties), VKSG_ENTRY(vkGetPhysicalDeviceFormatProperties2),
        VKSG_ENTRY(vkGetPhysicalDeviceImageFormatProperties), VKSG_ENTRY(vkGetPhysicalDeviceImageFormatProperties2),
        VKSG_ENTRY(vkGetPhysicalDeviceSparseImageFormatProperties),
        VKSG_ENTRY(vkGetPhysicalDeviceSparseImageFormatProperties2), VKSG_ENTRY(vkCreateGraphicsPipelines),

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
        VKSG_GRAPHICS(vkCmdClearAttachments), VKSG_GRAPHICS(vkCreateFramebuffer), VKSG_GRAPHICS(vkCreateRenderPass),
        VKSG_GRAPHICS(vkCreateRenderPass2), VKSG_GRAPHICS(vkGetRenderAreaGranularity),
        VKSG_GRAPHICS(vkCmdBeginRenderPass), VKSG_GRAPHICS(vkCmdBeginRenderPass2), VKSG_GRAPHICS(vkCmdNextSubpass),
        VKSG_GRAPHICS(vkCmdNextSubpass2), VKSG_GRAPHICS(vkCmdEndRenderPass), VKSG_GRAPHICS(vkCmdEndRenderPass2),
        VKSG_GRAPHICS(vkCmdBeginRendering), VKSG_GRAPHICS(vkCmdEndRendering), VKSG_GRAPHICS(vkCmdBindIndexBuffer),
        VKSG_GRAPHICS(vkCmdBindVertexBuffers), VKSG_GRAPHICS(vkCmdBindVertexBuffers2), VKSG_GRAPHICS(vkCmdDraw),
        VKSG_GRAPHICS(vkCmdDrawIndexed), VKSG_GRAPHICS(vkCmdDrawIndirect), VKSG_GRAPHICS(vkCmdDrawIndexedIndirect),
        VKSG_GRAPHICS(vkCmdDrawIndirectCount), VKSG_GRAPHICS(vkCmdDrawIndexedIndirectCount),
        VKSG_GRAPHICS(vkCmdSetViewport), VKSG_GRAPHICS(vkCmdSetScissor), VKSG_GRAPHICS(vkCmdSetLineWidth),
        VKSG_GRAPHICS(vkCmdSetDepthBias), VKSG_GRAPHICS(vkCmdSetBlendConstants), VKSG_GRAPHICS(vkCmdSetDepthBounds),
        VKSG_GRAPHICS(vkCmdSetStencilCompareMask), VKSG_GRAPHICS(vkCmdSetStencilWriteMask),
        VKSG_GRAPHICS(vkCmdSetStencilReference), VKSG_GRAPHICS(vkCmdSetCullMode), VKSG_GRAPHICS(vkCmdSetFrontFace),
        VKSG_GRAPHICS(vkCmdSetPrimitiveTopology), VKSG_GRAPHICS(vkCmdSetViewportWithCount),
        VKSG_GRAPHICS(vkCmdSetScissorWithCount), VKSG_GRAPHICS(vkCmdSetDepthTestEnable),
        VKSG_GRAPHICS(vkCmdSetDepthWriteEnable), VKSG_GRAPHICS(vkCmdSetDepthCompareOp),
        VKSG_GRAPHICS(vkCmdSetDepthBoundsTestEnable), VKSG_GRAPHICS(vkCmdSetStencilTestEnable),
        VKSG_GRAPHICS(vkCmdSetStencilOp), VKSG_GRAPHICS(vkCmdSetRasterizerDiscardEnable),
        VKSG_GRAPHICS(vkCmdSetDepthBiasEnable), VKSG_GRAPHICS(vkCmdSetPrimitiveRestartEnable),

        VKSG_OTHER(vkCmdBeginQuery), VKSG_OTHER(vkCmdEndQuery), VKSG_OTHER(vkQueueBindSparse),
        VKSG_OTHER(vkGetBufferOpaqueCaptureAddress), VKSG_OTHER(vkGetDeviceMemoryOpaqueCaptureAddress),
        VKSG_OTHER(vkCreatePrivateDataSlot), VKSG_OTHER(vkSetPrivateData), VKSG_OTHER(vkGetPrivateData),

        // These can only be given null.
        VKSG_NOTHING_TO_DO(vkDestroyImage), VKSG_NOTHING_TO_DO(vkDestroyImageView),
        VKSG_NOTHING_TO_DO(vkDestroySampler), VKSG_NOTHING_TO_DO(vkDestroyBufferView),
        VKSG_NOTHING_TO_DO(vkDestroySamplerYcbcrConversion), VKSG_NOTHING_TO_DO(vkDestroyFramebuffer),
        VKSG_NOTHING_TO_DO(vkDestroyRenderPass), VKSG_NOTHING_TO_DO(vkDestroyPrivateDataSlot),
    };
    // clang-format on
}

} // namespace vksg::driver
