#include "descriptors.hpp"
#include "entry_points.hpp"
#include "vulkan14.hpp"

namespace vksg::driver {
namespace {

/// The bind point for a stage mask. Without the compute stage it is graphics, whose bindings the driver ignores.
VkPipelineBindPoint pointOf(VkShaderStageFlags stages) {
    return (stages & VK_SHADER_STAGE_COMPUTE_BIT) == 0 ? VK_PIPELINE_BIND_POINT_GRAPHICS
                                                       : VK_PIPELINE_BIND_POINT_COMPUTE;
}

std::size_t dynamicDescriptors(const VkDescriptorSet_T& set) {
    std::size_t count = 0;
    for (const auto& [number, binding] : set.bindings)
        count += isDynamic(binding.type) ? binding.descriptors.size() : 0;
    return count;
}

void vkCmdBindDescriptorSets(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout /*layout*/,
                             std::uint32_t first, std::uint32_t count, const VkDescriptorSet* sets,
                             std::uint32_t offsetCount, const std::uint32_t* dynamicOffsets) {
    if (point != VK_PIPELINE_BIND_POINT_COMPUTE) return;
    std::span offsets{dynamicOffsets, offsetCount};
    for (VkDescriptorSet set : std::span{sets, count}) {
        const std::size_t own = set == nullptr ? 0 : dynamicDescriptors(*set);
        if (own > offsets.size()) throw Failure{invalidUsage, "A set is bound with too few dynamic offsets."};
        commands->bound.sets[first++] = {set, {offsets.begin(), offsets.first(own).end()}};
        offsets = offsets.subspan(own);
    }
}

void vkCmdBindDescriptorSets2(VkCommandBuffer commands, const BindDescriptorSetsInfo* info) {
    vkCmdBindDescriptorSets(commands, pointOf(info->stageFlags), info->layout, info->firstSet, info->descriptorSetCount,
                            info->pDescriptorSets, info->dynamicOffsetCount, info->pDynamicOffsets);
}

/// Binds and returns a new copy of a push descriptor set, since dispatches that are already recorded use the old one.
VkDescriptorSet_T& setToPush(VkCommandBuffer commands, VkPipelineLayout layout, std::uint32_t index) {
    auto set = std::make_shared<VkDescriptorSet_T>(layout->sets.at(index));
    BoundSet& bound = commands->bound.sets[index];
    if (bound.pushed) {
        for (const auto& [number, old] : bound.pushed->bindings) {
            const auto same = set->bindings.find(number);
            if (same == set->bindings.end() || same->second.descriptors.size() != old.descriptors.size()) continue;
            for (std::size_t element = 0; element < old.descriptors.size(); ++element)
                same->second.descriptors[element].assign(old.descriptors[element]);
        }
    }
    bound = {.set = set.get(), .pushed = set};
    return *set;
}

void vkCmdPushDescriptorSet(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                            std::uint32_t index, std::uint32_t count, const VkWriteDescriptorSet* writes) {
    if (point != VK_PIPELINE_BIND_POINT_COMPUTE) return;
    VkDescriptorSet_T& set = setToPush(commands, layout, index);
    for (const VkWriteDescriptorSet& write : std::span{writes, count}) set.write(write);
}

void vkCmdPushDescriptorSet2(VkCommandBuffer commands, const PushDescriptorSetInfo* info) {
    vkCmdPushDescriptorSet(commands, pointOf(info->stageFlags), info->layout, info->set, info->descriptorWriteCount,
                           info->pDescriptorWrites);
}

void vkCmdPushDescriptorSetWithTemplate(VkCommandBuffer commands, VkDescriptorUpdateTemplate pattern,
                                        VkPipelineLayout layout, std::uint32_t index, const void* data) {
    if (pattern->point == VK_PIPELINE_BIND_POINT_COMPUTE) setToPush(commands, layout, index).write(*pattern, data);
}

void vkCmdPushDescriptorSetWithTemplate2(VkCommandBuffer commands, const PushDescriptorSetWithTemplateInfo* info) {
    vkCmdPushDescriptorSetWithTemplate(commands, info->descriptorUpdateTemplate, info->layout, info->set, info->pData);
}

void vkCmdPushConstants(VkCommandBuffer commands, VkPipelineLayout /*layout*/, VkShaderStageFlags stages,
                        std::uint32_t offset, std::uint32_t size, const void* values) {
    if (pointOf(stages) != VK_PIPELINE_BIND_POINT_COMPUTE) return;
    if (std::uint64_t{offset} + size > maxPushConstantBytes)
        throw Failure{invalidUsage, "Push constants pass maxPushConstantsSize, which is {}.", maxPushConstantBytes};
    std::copy_n(static_cast<const std::byte*>(values), size, commands->bound.pushConstants.begin() + offset);
}

void vkCmdPushConstants2(VkCommandBuffer commands, const PushConstantsInfo* info) {
    vkCmdPushConstants(commands, info->layout, info->stageFlags, info->offset, info->size, info->pValues);
}

const Chapter descriptorBindingChapter{VKSG_ENTRIES(vkCmdBindDescriptorSets, vkCmdPushConstants),
                                       VKSG_NEWER_ENTRIES(vkCmdBindDescriptorSets2, vkCmdPushDescriptorSet,
                                                          vkCmdPushDescriptorSet2, vkCmdPushDescriptorSetWithTemplate,
                                                          vkCmdPushDescriptorSetWithTemplate2, vkCmdPushConstants2)};

} // namespace
} // namespace vksg::driver
