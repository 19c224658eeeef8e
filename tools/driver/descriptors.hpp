#pragma once

#include "images.hpp"
#include "objects.hpp"

#include <map>
#include <vector>

namespace vksg::driver {

/// One array element of a descriptor binding. A member is empty if unused by the descriptor type, or given as null.
struct Descriptor {
    /// Copies another descriptor into this one, but keeps an immutable sampler.
    void assign(Descriptor other) {
        other.hasImmutableSampler = hasImmutableSampler;
        if (hasImmutableSampler) other.sampler = sampler;
        *this = std::move(other);
    }

    WeakPages pages{};
    Bytes buffer{}; ///< The whole buffer. `offset` and `range` are applied once the dynamic offset is known.
    VkDeviceSize offset = 0;
    VkDeviceSize range = 0;
    std::weak_ptr<const sim::ImageView> image{}; ///< The view of an image or of a texel buffer.
    std::shared_ptr<const sim::Sampler> sampler{};
    bool hasImmutableSampler = false;
};

constexpr bool isDynamic(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

} // namespace vksg::driver

struct VkDescriptorSetLayout_T {
    struct Binding {
        VkDescriptorType type{};
        std::uint32_t count = 0; ///< The number of descriptors, or the bytes of an inline uniform block.
        bool hasVariableCount = false;
        std::vector<std::shared_ptr<const vksg::sim::Sampler>> immutableSamplers{};
    };
    std::map<std::uint32_t, Binding> bindings;
};

struct VkDescriptorUpdateTemplate_T {
    std::vector<VkDescriptorUpdateTemplateEntry> entries;
    VkPipelineBindPoint point; ///< The bind point, which only a template for push descriptors uses.
};

struct VkDescriptorSet_T {
    struct Binding {
        VkDescriptorType type{};
        std::vector<vksg::driver::Descriptor> descriptors{};
        std::vector<std::byte> inlineBytes{};
    };

    explicit VkDescriptorSet_T(const VkDescriptorSetLayout_T& layout, std::uint32_t variableCount = 0);
    void write(const VkWriteDescriptorSet& info);
    void write(const VkDescriptorUpdateTemplate_T& pattern, const void* data);

    std::map<std::uint32_t, Binding> bindings;
};

/// A pipeline layout copies the layouts of its sets, since the program may destroy those.
struct VkPipelineLayout_T {
    std::vector<VkDescriptorSetLayout_T> sets;
};
