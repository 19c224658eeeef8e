// Many programs set up graphics and never draw. So graphics objects can be made and graphics state can be set. Draws
// are refused, and so is beginning a render pass, which may clear its attachments.

#include "entry_points.hpp"

struct VkRenderPass_T {};
struct VkFramebuffer_T {};

namespace vksg::driver {
namespace {

constexpr PFN_vkCreateRenderPass vkCreateRenderPass = create;
constexpr PFN_vkCreateRenderPass2 vkCreateRenderPass2 = create;
constexpr PFN_vkCreateFramebuffer vkCreateFramebuffer = create;

template <class Pass>
void granularityOf(VkDevice /*device*/, Pass /*pass*/, VkExtent2D* granularity) {
    *granularity = {1, 1};
}
constexpr auto vkGetRenderAreaGranularity = granularityOf<VkRenderPass>;
constexpr auto vkGetRenderingAreaGranularity = granularityOf<const void*>;

/// A do-nothing command for graphics state of Vulkan 1.4, whose signatures the headers may not know.
template <class... Arguments>
constexpr auto setsState = Idle<void (*)(VkCommandBuffer, Arguments...)>::call;

} // namespace

#define VKSG_DRAWS(name) VKSG_REFUSED(name, "cannot draw")

// clang-format off
const Chapter drawingChapter{
    VKSG_ENTRY(vkCreateRenderPass), VKSG_ENTRY(vkCreateRenderPass2), VKSG_ENTRY(vkCreateFramebuffer),
    VKSG_ENTRY_AS(vkDestroyRenderPass, destroy<VkRenderPass_T>),
    VKSG_ENTRY_AS(vkDestroyFramebuffer, destroy<VkFramebuffer_T>),
    VKSG_ENTRY(vkGetRenderAreaGranularity), VKSG_NEWER_ENTRY(vkGetRenderingAreaGranularity),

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

} // namespace vksg::driver
