#pragma once

#include "hpp.hpp"
#include "stage_builder.hpp"

namespace vksg {

/// A stage's create info and the required-size struct, followed by the caller's structs.
template <Extends<vk::PipelineShaderStageCreateInfo>... Extras>
    requires EachOnce<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo, Extras...>
using StageChain = vk::StructureChain<vk::PipelineShaderStageCreateInfo,
                                      vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo, Extras...>;

/// A valid shader stage, in the types of Vulkan-Hpp. c::Stage has the lifetimes, and attachTo().
class Stage : public c::Stage {
public:
    template <HandleOf<vk::ShaderModule> Handle = vk::ShaderModule>
    [[nodiscard]] vk::PipelineShaderStageCreateInfo createInfo(const Handle& shaderModule) const& {
        vk::PipelineShaderStageCreateInfo info{};
        static_cast<VkPipelineShaderStageCreateInfo&>(info) =
            c::Stage::createInfo(detail::rawHandle<vk::ShaderModule>(shaderModule));
        return info;
    }

    /// The create info as a chain that ends in copies of `extras`. The required-size struct is linked only if the plan
    /// has a size.
    template <Extends<vk::PipelineShaderStageCreateInfo>... Extras,
              HandleOf<vk::ShaderModule> Handle = vk::ShaderModule>
    [[nodiscard]] StageChain<Extras...> chain(const Handle& shaderModule, const Extras&... extras) const& {
        using RequiredSize = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo;
        vk::PipelineShaderStageCreateInfo head = createInfo(shaderModule);
        head.pNext = nullptr;
        StageChain<Extras...> result{head, RequiredSize{}, extras...};
        result.template get<RequiredSize>().requiredSubgroupSize = plan().controls().requiredSize.value_or(0);
        if (!plan().requiredSize) result.template unlink<RequiredSize>();
        return result; // NOLINT(clang-analyzer-core.StackAddressEscape): a copy links its own structs.
    }

    /// The same with empty extras, as in chain<vk::DebugUtilsObjectNameInfoEXT>(module).
    template <Extends<vk::PipelineShaderStageCreateInfo>... Extras,
              HandleOf<vk::ShaderModule> Handle = vk::ShaderModule>
        requires(sizeof...(Extras) != 0)
    [[nodiscard]] StageChain<Extras...> chain(const Handle& shaderModule) const& {
        return chain(shaderModule, Extras{}...); // NOLINT(clang-analyzer-core.StackAddressEscape): as above.
    }

#ifdef VK_EXT_shader_object
    [[nodiscard]] vk::ShaderCreateInfoEXT shaderCreateInfo(std::span<const std::uint32_t> spirv) const& {
        vk::ShaderCreateInfoEXT info{};
        static_cast<VkShaderCreateInfoEXT&>(info) = c::Stage::shaderCreateInfo(spirv);
        return info;
    }
#endif

    template <class Handle = vk::ShaderModule>
    void createInfo(const Handle&) const&& = delete; // Keep the stage in a variable: the result points into it.
    template <class..., class Any = vk::ShaderModule>
    void chain(const Any&, const auto&...) const&& = delete; // Keep the stage in a variable: the result points into it.
    void shaderCreateInfo(const auto&) const&& = delete;     // Keep the stage in a variable: the result points into it.

private:
    friend BasicStageBuilder<Stage>;
    Stage() = default;
};

using StageBuilder = BasicStageBuilder<Stage>;

} // namespace vksg
