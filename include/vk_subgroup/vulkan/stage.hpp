#pragma once

#include "../detail/gpu/stage_state.hpp"
#include "../spirv/borrowed_words.hpp"

namespace vksg {

template <class StageType>
class BasicStageBuilder;

/// The members of a stage whose results do not point into it, and so may be asked of a temporary.
class PlannedStage {
public:
    [[nodiscard]] Plan plan() const { return state_->plan; }
    [[nodiscard]] ShaderStage kind() const { return state_->stage; }
    [[nodiscard]] EnabledCapabilities capabilities() const { return state_->recipe.caps; }

    /// A key for a cache of pipelines: a hash of the code, the stage, the entry point, the flags, the required size and
    /// the constants. A stage that was built from a Shader has no code, so add your module to its key.
    [[nodiscard]] std::uint64_t key() const { return state_->key(); }

    /// Adds the plan to the caller's create info, keeping its pName, pNext, flags and constants, and returns what then
    /// holds. If any of them, or code that it holds, contradicts the plan, the create info is left as it was.
    /// What it adds outlives the stage. It takes Vulkan-Hpp's structs too, but never give it a member of a
    /// vk::StructureChain: a copy of the chain would write to where the added struct leads.
    Result<Plan> attachTo(VkPipelineShaderStageCreateInfo& info) const { return state_->attach(info); }
#ifdef VK_EXT_shader_object
    Result<Plan> attachTo(VkShaderCreateInfoEXT& info) const { return state_->attach(info); }
#endif

    template <class Handle = VkShaderModule>
    void createInfo(const Handle&) const = delete; // Keep the stage in a variable: the result points into it.

protected:
    PlannedStage() = default;
    [[nodiscard]] const auto& state() const { return *state_; }
    [[nodiscard]] const auto& sharedState() const { return state_; }

private:
    template <class>
    friend class BasicStageBuilder;

    std::shared_ptr<const detail::StageState> state_;
};

namespace c {

/// A valid shader stage, on the C API. Its create infos point into storage that all its copies share, and stay valid
/// while any copy lives. Every member is safe to call from many threads.
class Stage : public PlannedStage {
public:
    using Temporary = PlannedStage;

    [[nodiscard]] VkPipelineShaderStageCreateInfo createInfo(VkShaderModule shaderModule) const& {
        VkPipelineShaderStageCreateInfo info{};
        info.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
        info.module = shaderModule;
        state().fill(info);
        return info;
    }

    void createInfo(VkShaderModule) const&& = delete; // Keep the stage in a variable: the result points into it.

#ifdef VK_EXT_shader_object
    /// It refers to the stage's own copy of the code. A stage that was built from a Shader has none, and needs `spirv`;
    /// any other aborts if `spirv` is other code. Set layouts, push constants and nextStage are the caller's to add.
    [[nodiscard]] VkShaderCreateInfoEXT shaderCreateInfo(BorrowedWords spirv = {}) const& {
        state().expectOwnCode(spirv);
        const detail::Words code = spirv.empty() ? state().code() : detail::Words{spirv};
        VkShaderCreateInfoEXT info{};
        info.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT;
        info.codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT;
        info.codeSize = code.size_bytes();
        info.pCode = code.data();
        state().fill(info);
        return info;
    }

    void shaderCreateInfo(BorrowedWords = {}) const&& = delete; // Keep the stage in a variable.
#endif

protected:
    Stage() = default;

private:
    template <class>
    friend class vksg::BasicStageBuilder;
};

} // namespace c
} // namespace vksg
