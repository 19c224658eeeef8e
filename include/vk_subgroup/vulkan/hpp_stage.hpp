#pragma once

#include "stage_builder.hpp"
#include "stage_chain.hpp"

namespace vksg {

/// A valid shader stage, in the types of Vulkan-Hpp. c::Stage has the lifetimes, and PlannedStage has attachTo().
class Stage : public c::Stage {
public:
    template <detail::HandleOf<vk::ShaderModule> Handle = vk::ShaderModule>
    [[nodiscard]] vk::PipelineShaderStageCreateInfo createInfo(const Handle& shaderModule) const& {
        vk::PipelineShaderStageCreateInfo info{};
        static_cast<VkPipelineShaderStageCreateInfo&>(info) =
            c::Stage::createInfo(detail::rawHandle<vk::ShaderModule>(shaderModule));
        return info;
    }

    template <detail::HandleOf<vk::ShaderModule> Handle = vk::ShaderModule>
    void createInfo(const Handle&) const&& = delete; // Keep the stage in a variable: the result points into it.

    /// The create info as a chain that ends in copies of `extras`, and keeps this stage alive. The required-size struct
    /// is linked only if the plan has a size. An inline module with other code than the stage's aborts.
    template <Extends<vk::PipelineShaderStageCreateInfo>... Extras,
              detail::HandleOf<vk::ShaderModule> Handle = vk::ShaderModule>
    [[nodiscard]] StageChain<Extras...> chain(const Handle& shaderModule, const Extras&... extras) const {
        const StageChain<Extras...> result{sharedState(), createInfo(shaderModule), extras...};
        state().expectOwnCode(detail::codeIn(result.get()));
        return result; // NOLINT(clang-analyzer-core.StackAddressEscape): a copy links its own structs.
    }

    /// The same with empty extras, as in chain<vk::DebugUtilsObjectNameInfoEXT>(module).
    template <Extends<vk::PipelineShaderStageCreateInfo>... Extras,
              detail::HandleOf<vk::ShaderModule> Handle = vk::ShaderModule>
        requires(sizeof...(Extras) != 0)
    [[nodiscard]] StageChain<Extras...> chain(const Handle& shaderModule) const {
        return chain(shaderModule, Extras{}...); // NOLINT(clang-analyzer-core.StackAddressEscape): as above.
    }

#ifdef VK_EXT_shader_object
    [[nodiscard]] vk::ShaderCreateInfoEXT shaderCreateInfo(BorrowedWords spirv = {}) const& {
        vk::ShaderCreateInfoEXT info{};
        static_cast<VkShaderCreateInfoEXT&>(info) = c::Stage::shaderCreateInfo(spirv);
        return info;
    }

    void shaderCreateInfo(BorrowedWords = {}) const&& = delete; // Keep the stage in a variable.

    /// shaderCreateInfo() as a chain that ends in copies of `extras`, and keeps this stage and its code alive.
    template <Extends<vk::ShaderCreateInfoEXT>... Extras>
    [[nodiscard]] ShaderChain<Extras...> shaderChain(const Extras&... extras) const {
        return {sharedState(), shaderCreateInfo(), extras...};
    }

    /// The same with empty extras, as in shaderChain<vk::ValidationFeaturesEXT>().
    template <Extends<vk::ShaderCreateInfoEXT>... Extras>
        requires(sizeof...(Extras) != 0)
    [[nodiscard]] ShaderChain<Extras...> shaderChain() const {
        return {sharedState(), shaderCreateInfo(), Extras{}...};
    }
#endif

private:
    friend BasicStageBuilder<Stage>;
    Stage() = default;
};

using StageBuilder = BasicStageBuilder<Stage>;

} // namespace vksg
