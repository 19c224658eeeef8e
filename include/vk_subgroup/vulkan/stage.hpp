#pragma once

#include "../detail/gpu/stage_state.hpp"

namespace vksg {

template <class StageType>
class BasicStageBuilder;

/// What a stage guarantees. It is all that may be asked of a stage that is about to be destroyed.
class PlannedStage {
public:
    [[nodiscard]] Plan plan() const { return state_->plan; }
    [[nodiscard]] VkShaderStageFlagBits kind() const { return state_->stage; }
    [[nodiscard]] EnabledCapabilities capabilities() const { return state_->recipe.caps; }

    template <class Handle = VkShaderModule>
    void createInfo(const Handle&) const = delete; // Keep the stage in a variable: the result points into it.
    void attachTo(auto&) const = delete;           // Keep the stage in a variable: the create info will point into it.

protected:
    PlannedStage() = default;
    [[nodiscard]] const auto& state() const { return *state_; }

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

    /// Adds the plan to the caller's create info, keeping its pNext, flags and constants, and returns what then holds.
    /// If any of them contradicts the plan, the create info is left as it was. It takes Vulkan-Hpp's structs too.
    Result<Plan> attachTo(VkPipelineShaderStageCreateInfo& info) const& { return state().attach(info); }

#ifdef VK_EXT_shader_object
    /// It refers to `spirv`. Set layouts, push constants and nextStage are the caller's to add.
    [[nodiscard]] VkShaderCreateInfoEXT shaderCreateInfo(std::span<const std::uint32_t> spirv) const& {
        VkShaderCreateInfoEXT info{};
        info.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT;
        info.codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT;
        info.codeSize = spirv.size_bytes();
        info.pCode = spirv.data();
        state().fill(info);
        return info;
    }

    Result<Plan> attachTo(VkShaderCreateInfoEXT& info) const& { return state().attach(info); }
#endif

    void createInfo(VkShaderModule) const&& = delete;    // Keep the stage in a variable: the result points into it.
    void shaderCreateInfo(const auto&) const&& = delete; // Keep the stage in a variable: the result points into it.
    void attachTo(auto&) const&& = delete; // Keep the stage in a variable: the create info will point into it.

protected:
    Stage() = default;

private:
    template <class>
    friend class vksg::BasicStageBuilder;
};

} // namespace c
} // namespace vksg
