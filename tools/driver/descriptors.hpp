#pragma once

#include "images.hpp"
#include "objects.hpp"

#include <map>
#include <vector>

namespace vksg::driver {

/// What its type does not use is empty, and so is all of it if it is null or was never written.
struct Descriptor {
    /// Takes on another's contents, but keeps an immutable sampler.
    void assign(Descriptor other) {
        other.hasImmutableSampler = hasImmutableSampler;
        if (hasImmutableSampler) other.sampler = sampler;
        *this = std::move(other);
    }

    Bytes buffer{}; ///< The range is cut to what the buffer has only when the dynamic offset is known.
    VkDeviceSize offset = 0;
    VkDeviceSize range = 0;
    std::shared_ptr<const sim::ImageView> image{}; ///< Or a texel buffer.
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
        std::uint32_t count = 0; ///< Of an inline uniform block, its bytes.
        bool hasVariableCount = false;
        std::vector<std::shared_ptr<const vksg::sim::Sampler>> immutableSamplers{};
    };
    std::map<std::uint32_t, Binding> bindings;
};

struct VkDescriptorUpdateTemplate_T {
    std::vector<VkDescriptorUpdateTemplateEntry> entries;
    VkPipelineBindPoint point; ///< Of a template that pushes.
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

/// It copies the layouts of its sets, which the program may destroy.
struct VkPipelineLayout_T {
    std::vector<VkDescriptorSetLayout_T> sets;
};
