#include "descriptors.hpp"
#include "entry_points.hpp"

/// A descriptor pool never runs out, which Vulkan allows.
struct VkDescriptorPool_T {
    std::map<VkDescriptorSet, std::unique_ptr<VkDescriptorSet_T>> sets;
};

namespace vksg::driver {
namespace {

using Binding = VkDescriptorSet_T::Binding;

constexpr bool isBuffer(VkDescriptorType type) {
    return isDynamic(type) || type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

constexpr bool isTexelBuffer(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

constexpr bool hasSampler(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

/// Finds the descriptors or inline bytes that an update covers. Past a binding's end, it continues in the next binding.
template <class Item>
std::vector<Item*> consecutive(VkDescriptorSet_T& set, std::vector<Item> Binding::* items, std::uint32_t binding,
                               std::size_t element, std::size_t count) {
    std::vector<Item*> found;
    for (auto next = set.bindings.find(binding); found.size() < count; ++next) {
        if (next == set.bindings.end()) {
            throw Failure{invalidUsage, "An update of binding {} names descriptors that the set does not have.",
                          binding};
        }
        std::vector<Item>& all = next->second.*items;
        for (; element < all.size() && found.size() < count; ++element) found.push_back(&all[element]);
        element -= std::min(element, all.size());
    }
    return found;
}

/// Reads one descriptor from update data. Handles that its type ignores may be garbage, and are not touched.
Descriptor descriptorAt(const std::byte* from, VkDescriptorType type, bool hasImmutableSampler) {
    if (isBuffer(type)) {
        const auto info = valueAt<VkDescriptorBufferInfo>(from);
        if (info.buffer == nullptr) return {};
        return {{info.buffer->pages}, info.buffer->bytes, info.offset, info.range};
    }
    const auto ofView = [](const VkImageView_T* view) {
        return view == nullptr ? Descriptor{} : Descriptor{.pages = view->pages, .image = view->view};
    };
    if (isTexelBuffer(type)) return ofView(valueAt<std::array<VkBufferView, 1>>(from)[0]);
    const auto info = valueAt<VkDescriptorImageInfo>(from);
    Descriptor descriptor = ofView(type == VK_DESCRIPTOR_TYPE_SAMPLER ? nullptr : info.imageView);
    if (hasSampler(type) && !hasImmutableSampler && info.sampler != nullptr) descriptor.sampler = info.sampler->sampler;
    return descriptor;
}

void writeEntry(VkDescriptorSet_T& set, const VkDescriptorUpdateTemplateEntry& entry, const void* data) {
    const std::byte* from = static_cast<const std::byte*>(data) + entry.offset;
    const auto targets = [&](auto items) {
        return consecutive(set, items, entry.dstBinding, entry.dstArrayElement, entry.descriptorCount);
    };
    if (entry.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
        for (std::byte* byte : targets(&Binding::inlineBytes)) *byte = *from++;
    } else {
        for (Descriptor* descriptor : targets(&Binding::descriptors)) {
            descriptor->assign(descriptorAt(from, entry.descriptorType, descriptor->hasImmutableSampler));
            from += entry.stride;
        }
    }
}

void copy(const VkCopyDescriptorSet& info) {
    const auto copyItems = [&](auto items, auto assign) {
        const auto from = consecutive(*info.srcSet, items, info.srcBinding, info.srcArrayElement, info.descriptorCount);
        const auto to = consecutive(*info.dstSet, items, info.dstBinding, info.dstArrayElement, info.descriptorCount);
        for (std::size_t index = 0; index < to.size(); ++index) std::invoke(assign, *to[index], *from[index]);
    };
    const VkDescriptorType type = info.srcSet->bindings[info.srcBinding].type;
    if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
        copyItems(&Binding::inlineBytes, [](std::byte& to, std::byte from) { to = from; });
    else copyItems(&Binding::descriptors, &Descriptor::assign);
}

void vkCreateDescriptorSetLayout(VkDevice /*device*/, const VkDescriptorSetLayoutCreateInfo* info,
                                 const VkAllocationCallbacks* /*allocator*/, VkDescriptorSetLayout* layout) {
    const auto flags = copyFrom<vk::DescriptorSetLayoutBindingFlagsCreateInfo>(info->pNext);
    VkDescriptorSetLayout_T made;
    for (std::uint32_t index = 0; index < info->bindingCount; ++index) {
        const VkDescriptorSetLayoutBinding& binding = info->pBindings[index];
        const bool isVariable = index < flags.bindingCount &&
                                (flags.pBindingFlags[index] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) != 0;
        auto& pattern = made.bindings[binding.binding] = {binding.descriptorType, binding.descriptorCount, isVariable};
        if (!hasSampler(binding.descriptorType) || binding.pImmutableSamplers == nullptr) continue;
        for (VkSampler sampler : std::span{binding.pImmutableSamplers, binding.descriptorCount})
            pattern.immutableSamplers.push_back(sampler->sampler);
    }
    *layout = new VkDescriptorSetLayout_T{std::move(made)};
}

void vkGetDescriptorSetLayoutSupport(VkDevice /*device*/, const VkDescriptorSetLayoutCreateInfo* /*info*/,
                                     VkDescriptorSetLayoutSupport* support) {
    support->supported = VK_TRUE;
    if (auto* variable = findIn<vk::DescriptorSetVariableDescriptorCountLayoutSupport>(support->pNext))
        variable->maxVariableDescriptorCount = maxDescriptors;
}

void vkCreatePipelineLayout(VkDevice /*device*/, const VkPipelineLayoutCreateInfo* info,
                            const VkAllocationCallbacks* /*allocator*/, VkPipelineLayout* layout) {
    VkPipelineLayout_T made;
    for (VkDescriptorSetLayout set : std::span{info->pSetLayouts, info->setLayoutCount})
        made.sets.push_back(set == nullptr ? VkDescriptorSetLayout_T{} : *set);
    *layout = new VkPipelineLayout_T{std::move(made)};
}

void vkResetDescriptorPool(VkDevice /*device*/, VkDescriptorPool pool, VkDescriptorPoolResetFlags /*flags*/) {
    pool->sets.clear();
}

void vkAllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo* info, VkDescriptorSet* sets) {
    const auto counts = copyFrom<vk::DescriptorSetVariableDescriptorCountAllocateInfo>(info->pNext);
    for (std::uint32_t index = 0; index < info->descriptorSetCount; ++index) {
        const std::uint32_t count = index < counts.descriptorSetCount ? counts.pDescriptorCounts[index] : 0;
        auto made = std::make_unique<VkDescriptorSet_T>(*info->pSetLayouts[index], count);
        sets[index] = made.get();
        device->erasePrivateData(sets[index]);
        info->descriptorPool->sets.emplace(sets[index], std::move(made));
    }
}

void vkFreeDescriptorSets(VkDevice /*device*/, VkDescriptorPool pool, std::uint32_t count,
                          const VkDescriptorSet* sets) {
    for (VkDescriptorSet set : std::span{sets, count}) pool->sets.erase(set);
}

// Descriptor updates take the device's lock. A dispatch reads whole sets, while Vulkan allows another thread to update
// the descriptors that the dispatch does not use.

void vkUpdateDescriptorSets(VkDevice device, std::uint32_t writeCount, const VkWriteDescriptorSet* writes,
                            std::uint32_t copyCount, const VkCopyDescriptorSet* copies) {
    const std::scoped_lock lock{device->state};
    for (const VkWriteDescriptorSet& info : std::span{writes, writeCount}) info.dstSet->write(info);
    for (const VkCopyDescriptorSet& info : std::span{copies, copyCount}) copy(info);
}

void vkUpdateDescriptorSetWithTemplate(VkDevice device, VkDescriptorSet set, VkDescriptorUpdateTemplate pattern,
                                       const void* data) {
    const std::scoped_lock lock{device->state};
    set->write(*pattern, data);
}

void vkCreateDescriptorUpdateTemplate(VkDevice /*device*/, const VkDescriptorUpdateTemplateCreateInfo* info,
                                      const VkAllocationCallbacks* /*allocator*/, VkDescriptorUpdateTemplate* pattern) {
    const std::span entries{info->pDescriptorUpdateEntries, info->descriptorUpdateEntryCount};
    *pattern = new VkDescriptorUpdateTemplate_T{{entries.begin(), entries.end()}, info->pipelineBindPoint};
}

const Chapter descriptorSetChapter{VKSG_ENTRIES(vkCreateDescriptorSetLayout, vkGetDescriptorSetLayoutSupport,
                                                vkCreatePipelineLayout, vkResetDescriptorPool, vkAllocateDescriptorSets,
                                                vkFreeDescriptorSets, vkUpdateDescriptorSets,
                                                vkCreateDescriptorUpdateTemplate, vkUpdateDescriptorSetWithTemplate),
                                   VKSG_ENTRIES_AS(create, vkCreateDescriptorPool),
                                   VKSG_ENTRIES_AS(destroy, vkDestroyDescriptorSetLayout, vkDestroyPipelineLayout,
                                                   vkDestroyDescriptorPool, vkDestroyDescriptorUpdateTemplate)};

} // namespace
} // namespace vksg::driver

VkDescriptorSet_T::VkDescriptorSet_T(const VkDescriptorSetLayout_T& layout, std::uint32_t variableCount) {
    for (const auto& [number, pattern] : layout.bindings) {
        Binding& binding = bindings[number] = {pattern.type};
        const std::uint32_t count = pattern.hasVariableCount ? variableCount : pattern.count;
        if (pattern.type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) binding.inlineBytes.resize(count);
        else binding.descriptors.resize(count);
        for (std::size_t index = 0; index < count && index < pattern.immutableSamplers.size(); ++index)
            binding.descriptors[index] = {.sampler = pattern.immutableSamplers[index], .hasImmutableSampler = true};
    }
}

void VkDescriptorSet_T::write(const VkWriteDescriptorSet& info) {
    using namespace vksg::driver;
    const auto* block = findIn<vk::WriteDescriptorSetInlineUniformBlock>(info.pNext);
    const VkDescriptorType type = info.descriptorType;
    const auto writeFrom = [&](const void* data, std::size_t stride) {
        writeEntry(*this, {info.dstBinding, info.dstArrayElement, info.descriptorCount, type, 0, stride}, data);
    };
    if (block != nullptr && type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) writeFrom(block->pData, 1);
    else if (isBuffer(type)) writeFrom(info.pBufferInfo, sizeof(VkDescriptorBufferInfo));
    else if (isTexelBuffer(type)) writeFrom(info.pTexelBufferView, sizeof(VkBufferView));
    else writeFrom(info.pImageInfo, sizeof(VkDescriptorImageInfo));
}

void VkDescriptorSet_T::write(const VkDescriptorUpdateTemplate_T& pattern, const void* data) {
    for (const VkDescriptorUpdateTemplateEntry& entry : pattern.entries) vksg::driver::writeEntry(*this, entry, data);
}
