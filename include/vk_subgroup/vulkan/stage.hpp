#pragma once

#include "../core/plan.hpp"
#include "../core/result.hpp"
#include "../support/shared_pointer.hpp"
#include "hpp.hpp"
#include "stage_state.hpp"

#include <cstdint>
#include <span>

namespace vksg {

/// A stage's create info and the required-size struct, followed by the caller's structs.
template <Extends<vk::PipelineShaderStageCreateInfo>... Extras>
    requires EachOnce<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo, Extras...>
using StageChain = vk::StructureChain<vk::PipelineShaderStageCreateInfo,
                                      vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo, Extras...>;

class Stage;

namespace detail {

using ModuleHandle = AnyHandle<vk::ShaderModule>;

/// All that may be asked of a stage that is about to be destroyed.
class TemporaryStage {
public:
    [[nodiscard]] Plan plan() const { return state_->plan(); }

    void createInfo(ModuleHandle) const = delete; // Keep the stage in a variable: the result points into it.
    template <class...>
    void chain(ModuleHandle) const = delete;     // Keep the stage in a variable: the result points into it.
    void shaderCreateInfo(Words) const = delete; // Keep the stage in a variable: the result points into it.
    void attachTo(auto&) const = delete;         // Keep the stage in a variable: the create info will point into it.

private:
    friend Stage;
    explicit TemporaryStage(const SharedPointer<const StageState>& state) : state_(state) {}

    SharedPointer<const StageState> state_;
};

template <>
struct TemporaryView<Stage> {
    using Type = TemporaryStage;
};

} // namespace detail

/// A valid shader stage. Its create infos point into storage that all its copies share, and stay valid while any copy
/// lives. Every member is safe to call from many threads.
class Stage : public detail::TemporaryStage {
public:
    [[nodiscard]] vk::PipelineShaderStageCreateInfo createInfo(detail::ModuleHandle shaderModule) const& {
        vk::PipelineShaderStageCreateInfo info{};
        info.module = shaderModule.handle;
        state_->fill(static_cast<VkPipelineShaderStageCreateInfo&>(info), detail::pipelineBits);
        return info;
    }

    /// The required-size struct is linked only if the plan has a size. Fill the extras member by member: assigning a
    /// whole struct cuts the chain.
    template <Extends<vk::PipelineShaderStageCreateInfo>... Extras>
    [[nodiscard]] StageChain<Extras...> chain(detail::ModuleHandle shaderModule) const& {
        using RequiredSize = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo;
        StageChain<Extras...> result;
        auto& head = result.template get<vk::PipelineShaderStageCreateInfo>();
        const void* const ownLinks = head.pNext;
        head = createInfo(shaderModule);
        head.pNext = ownLinks;
        result.template get<RequiredSize>().requiredSubgroupSize = plan().controls().requiredSize.value_or(0);
        if (!plan().requiredSize) result.template unlink<RequiredSize>();
        return result; // NOLINT(clang-analyzer-core.StackAddressEscape): a copy links its own structs.
    }

    /// Adds the plan to the caller's create info, keeping its pNext, flags and constants, and returns what then holds.
    /// If any of them contradicts the plan, the create info is left as it was.
    Result<Plan> attachTo(vk::PipelineShaderStageCreateInfo& info) const& {
        return state_->attach(static_cast<VkPipelineShaderStageCreateInfo&>(info), detail::pipelineBits);
    }

#ifdef VK_EXT_shader_object
    /// Refers to `spirv`. Set layouts, push constants and nextStage are the caller's to add.
    [[nodiscard]] vk::ShaderCreateInfoEXT shaderCreateInfo(std::span<const std::uint32_t> spirv) const& {
        vk::ShaderCreateInfoEXT info{};
        info.codeType = vk::ShaderCodeTypeEXT::eSpirv;
        info.codeSize = spirv.size_bytes();
        info.pCode = spirv.data();
        state_->fill(static_cast<VkShaderCreateInfoEXT&>(info), detail::objectBits);
        return info;
    }

    Result<Plan> attachTo(vk::ShaderCreateInfoEXT& info) const& {
        return state_->attach(static_cast<VkShaderCreateInfoEXT&>(info), detail::objectBits);
    }
#endif

    void createInfo(detail::ModuleHandle) const&& = delete; // Keep the stage in a variable: the result points into it.
    template <class...>
    void chain(detail::ModuleHandle) const&& = delete;     // Keep the stage in a variable: the result points into it.
    void shaderCreateInfo(detail::Words) const&& = delete; // Keep the stage in a variable: the result points into it.
    void attachTo(auto&) const&& = delete; // Keep the stage in a variable: the create info will point into it.

private:
    friend class StageBuilder;
    explicit Stage(const detail::SharedPointer<const detail::StageState>& state) : TemporaryStage(state) {}
};

} // namespace vksg
