// The commands of core Vulkan for what no simulated device does: drawing, and the features that none offers.
//
// Many programs set up graphics and never draw. So graphics objects can be made and graphics state can be set. Draws
// are refused, and so is beginning a render pass, which may clear its attachments.

#include "entry_points.hpp"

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
    return failedCall<std::invoke_result_t<Pointer, Arguments...>>(Guarded<refuseCall>::call(function, reason),
                                                                   arguments...);
}

/// Makes an EntryPoint that fails as unsupported. Programs load every core function at startup, so none may be absent.
#define VKSG_REFUSED(name, reason) VKSG_REFUSED_AS(name, PFN_##name, reason)
#define VKSG_REFUSED_AS(name, Pointer, reason)                                                                         \
    EntryPoint(#name, static_cast<Pointer>(                                                                            \
                          [](auto... arguments) { return refusedCall<Pointer>(#name, reason, arguments...); }))
#define VKSG_DRAWS(name) VKSG_REFUSED(name, "cannot draw")

template <class Pass>
void granularityOf(VkDevice /*device*/, Pass /*pass*/, VkExtent2D* granularity) {
    *granularity = {1, 1};
}
constexpr auto vkGetRenderingAreaGranularity = granularityOf<const void*>;

/// A do-nothing command for graphics state of Vulkan 1.4, whose signatures the headers may not know.
template <class... Arguments>
constexpr auto setsState = Idle<void (*)(VkCommandBuffer, Arguments...)>::call;

// clang-format off
const Chapter drawingChapter{
    VKSG_ENTRY_AS(vkCreateRenderPass, create), VKSG_ENTRY_AS(vkCreateRenderPass2, create),
    VKSG_ENTRY_AS(vkCreateFramebuffer, create), VKSG_ENTRY_AS(vkDestroyRenderPass, destroy),
    VKSG_ENTRY_AS(vkDestroyFramebuffer, destroy),
    VKSG_ENTRY_AS(vkGetRenderAreaGranularity, granularityOf), VKSG_NEWER_ENTRY(vkGetRenderingAreaGranularity),

    VKSG_DRAWS(vkCmdBeginRenderPass), VKSG_DRAWS(vkCmdBeginRenderPass2), VKSG_DRAWS(vkCmdBeginRendering),
    VKSG_DRAWS(vkCmdClearAttachments), VKSG_DRAWS(vkCmdDraw), VKSG_DRAWS(vkCmdDrawIndexed),
    VKSG_DRAWS(vkCmdDrawIndirect), VKSG_DRAWS(vkCmdDrawIndexedIndirect), VKSG_DRAWS(vkCmdDrawIndirectCount),
    VKSG_DRAWS(vkCmdDrawIndexedIndirectCount),

    VKSG_NOTHING_TO_DO(vkCmdNextSubpass), VKSG_NOTHING_TO_DO(vkCmdNextSubpass2),
    VKSG_NOTHING_TO_DO(vkCmdEndRenderPass), VKSG_NOTHING_TO_DO(vkCmdEndRenderPass2),
    VKSG_NOTHING_TO_DO(vkCmdEndRendering), VKSG_NOTHING_TO_DO(vkCmdBindIndexBuffer),
    VKSG_NOTHING_TO_DO(vkCmdBindVertexBuffers), VKSG_NOTHING_TO_DO(vkCmdBindVertexBuffers2),
    VKSG_NOTHING_TO_DO(vkCmdSetViewport), VKSG_NOTHING_TO_DO(vkCmdSetViewportWithCount),
    VKSG_NOTHING_TO_DO(vkCmdSetScissor), VKSG_NOTHING_TO_DO(vkCmdSetScissorWithCount),
    VKSG_NOTHING_TO_DO(vkCmdSetLineWidth), VKSG_NOTHING_TO_DO(vkCmdSetBlendConstants),
    VKSG_NOTHING_TO_DO(vkCmdSetCullMode), VKSG_NOTHING_TO_DO(vkCmdSetFrontFace),
    VKSG_NOTHING_TO_DO(vkCmdSetPrimitiveTopology), VKSG_NOTHING_TO_DO(vkCmdSetPrimitiveRestartEnable),
    VKSG_NOTHING_TO_DO(vkCmdSetRasterizerDiscardEnable), VKSG_NOTHING_TO_DO(vkCmdSetDepthCompareOp),
    VKSG_NOTHING_TO_DO(vkCmdSetDepthBias), VKSG_NOTHING_TO_DO(vkCmdSetDepthBiasEnable),
    VKSG_NOTHING_TO_DO(vkCmdSetDepthBounds), VKSG_NOTHING_TO_DO(vkCmdSetDepthBoundsTestEnable),
    VKSG_NOTHING_TO_DO(vkCmdSetDepthTestEnable), VKSG_NOTHING_TO_DO(vkCmdSetDepthWriteEnable),
    VKSG_NOTHING_TO_DO(vkCmdSetStencilTestEnable), VKSG_NOTHING_TO_DO(vkCmdSetStencilOp),
    VKSG_NOTHING_TO_DO(vkCmdSetStencilCompareMask), VKSG_NOTHING_TO_DO(vkCmdSetStencilWriteMask),
    VKSG_NOTHING_TO_DO(vkCmdSetStencilReference),
    {"vkCmdBindIndexBuffer2", setsState<VkBuffer, VkDeviceSize, VkDeviceSize, VkIndexType>},
    {"vkCmdSetLineStipple", setsState<std::uint32_t, std::uint16_t>},
    {"vkCmdSetRenderingAttachmentLocations", setsState<const void*>},
    {"vkCmdSetRenderingInputAttachmentIndices", setsState<const void*>},
};
// clang-format on

using HostCopy = VkResult (*)(VkDevice, const void*);
using HostTransition = VkResult (*)(VkDevice, std::uint32_t, const void*);
constexpr const char* noHostCopies = "lacks the feature hostImageCopy";
constexpr const char* noReplay = "lacks the feature bufferDeviceAddressCaptureReplay";

const Chapter unsupportedChapter{
    VKSG_REFUSED(vkQueueBindSparse, "has no sparse resources"),
    VKSG_REFUSED(vkGetBufferOpaqueCaptureAddress, noReplay),
    VKSG_REFUSED(vkGetDeviceMemoryOpaqueCaptureAddress, noReplay),
    VKSG_REFUSED_AS(vkCopyImageToImage, HostCopy, noHostCopies),
    VKSG_REFUSED_AS(vkCopyImageToMemory, HostCopy, noHostCopies),
    VKSG_REFUSED_AS(vkCopyMemoryToImage, HostCopy, noHostCopies),
    VKSG_REFUSED_AS(vkTransitionImageLayout, HostTransition, noHostCopies),
};

} // namespace
} // namespace vksg::driver
