// The commands of core Vulkan that no simulated device supports: drawing, and optional features that are not offered.
//
// Many programs set up graphics and never draw. So graphics objects can be made and graphics state can be set. Draws
// are refused, and so is beginning a render pass, which may clear its attachments.

#include "entry_points.hpp"
#include "vulkan14.hpp"

struct VkRenderPass_T {};
struct VkFramebuffer_T {};

namespace vksg::driver {
namespace {

/// Reports a call of `function` as unsupported, once for each `reason`, and returns the Vulkan error for it.
VkResult refuseCall(const char* function, const char* reason) {
    const std::string message = fmt::format("The program calls {}, but a simulated device {}.", function, reason);
    record({.findings = {tools::findingAbout(reason, tools::refusedKind, message)}});
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

template <class Pointer, class... Arguments>
auto refusedCall(const char* function, const char* reason, Arguments... arguments) {
    return failedCall<std::invoke_result_t<Pointer, Arguments...>>(guarded(refuseCall, function, reason), arguments...);
}

/// Makes an EntryPoint that fails as unsupported. Programs load every core function at startup, so none may be absent.
#define VKSG_REFUSED(reason, name) VKSG_REFUSED_AS(reason, name, PFN_##name)
#define VKSG_REFUSED_AS(reason, name, Pointer)                                                                         \
    entryPoint(#name, static_cast<Pointer>(nullptr),                                                                   \
               [](auto... arguments) { return refusedCall<Pointer>(#name, reason, arguments...); })

void granularityOf(VkDevice /*device*/, const void* /*pass*/, VkExtent2D* granularity) { *granularity = {1, 1}; }
constexpr auto& vkGetRenderingAreaGranularity = granularityOf;

/// Makes a do-nothing entry point for a Vulkan 1.4 command that sets graphics state, which old headers do not declare.
template <class... Arguments>
EntryPoint setsState(std::string_view name) {
    return entryPoint(name, static_cast<void (*)(VkCommandBuffer, Arguments...)>(nullptr), doNothing);
}

const Chapter drawingChapter{
    VKSG_ENTRIES_AS(create, vkCreateRenderPass, vkCreateRenderPass2, vkCreateFramebuffer),
    VKSG_ENTRIES_AS(destroy, vkDestroyRenderPass, vkDestroyFramebuffer),
    VKSG_ENTRIES_AS(granularityOf, vkGetRenderAreaGranularity),
    VKSG_NEWER_ENTRIES(vkGetRenderingAreaGranularity),
    VKSG_FOR_EACH(VKSG_REFUSED, "cannot draw", vkCmdBeginRenderPass, vkCmdBeginRenderPass2, vkCmdBeginRendering,
                  vkCmdClearAttachments, vkCmdDraw, vkCmdDrawIndexed, vkCmdDrawIndirect, vkCmdDrawIndexedIndirect,
                  vkCmdDrawIndirectCount, vkCmdDrawIndexedIndirectCount),
    VKSG_ENTRIES_AS(doNothing, vkCmdNextSubpass, vkCmdNextSubpass2, vkCmdEndRenderPass, vkCmdEndRenderPass2,
                    vkCmdEndRendering, vkCmdBindIndexBuffer, vkCmdBindVertexBuffers, vkCmdBindVertexBuffers2,
                    vkCmdSetViewport, vkCmdSetViewportWithCount, vkCmdSetScissor, vkCmdSetScissorWithCount,
                    vkCmdSetLineWidth, vkCmdSetBlendConstants, vkCmdSetCullMode, vkCmdSetFrontFace,
                    vkCmdSetPrimitiveTopology, vkCmdSetPrimitiveRestartEnable, vkCmdSetRasterizerDiscardEnable,
                    vkCmdSetDepthCompareOp, vkCmdSetDepthBias, vkCmdSetDepthBiasEnable, vkCmdSetDepthBounds,
                    vkCmdSetDepthBoundsTestEnable, vkCmdSetDepthTestEnable, vkCmdSetDepthWriteEnable,
                    vkCmdSetStencilTestEnable, vkCmdSetStencilOp, vkCmdSetStencilCompareMask, vkCmdSetStencilWriteMask,
                    vkCmdSetStencilReference),
    setsState<VkBuffer, VkDeviceSize, VkDeviceSize, VkIndexType>("vkCmdBindIndexBuffer2"),
    setsState<std::uint32_t, std::uint16_t>("vkCmdSetLineStipple"),
    setsState<const void*>("vkCmdSetRenderingAttachmentLocations"),
    setsState<const void*>("vkCmdSetRenderingInputAttachmentIndices")};

using HostTransition = VkResult (*)(VkDevice, std::uint32_t, const void*);
constexpr const char* noHostCopies = "lacks the feature hostImageCopy";

const Chapter unsupportedChapter{VKSG_REFUSED("has no sparse resources", vkQueueBindSparse),
                                 VKSG_FOR_EACH(VKSG_REFUSED, "lacks the feature bufferDeviceAddressCaptureReplay",
                                               vkGetBufferOpaqueCaptureAddress, vkGetDeviceMemoryOpaqueCaptureAddress),
                                 VKSG_REFUSED_AS(noHostCopies, vkCopyImageToImage, DeviceCall),
                                 VKSG_REFUSED_AS(noHostCopies, vkCopyImageToMemory, DeviceCall),
                                 VKSG_REFUSED_AS(noHostCopies, vkCopyMemoryToImage, DeviceCall),
                                 VKSG_REFUSED_AS(noHostCopies, vkTransitionImageLayout, HostTransition)};

} // namespace
} // namespace vksg::driver
