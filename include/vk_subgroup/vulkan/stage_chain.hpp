#pragma once

#include "../detail/gpu/stage_state.hpp"
#include "hpp.hpp"

namespace vksg {
namespace detail {

/// Vulkan gives this one struct a second name for shader objects, vk::ShaderRequiredSubgroupSizeCreateInfoEXT.
using RequiredSize = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo;

/// A vk::StructureChain that keeps alive the name, the constants and the code that its create info points at.
template <class Info, class... Extras>
class OwningChain : public vk::StructureChain<Info, RequiredSize, Extras...> {
    using Chain = vk::StructureChain<Info, RequiredSize, Extras...>;

public:
    using Chain::Chain;

    OwningChain(const std::shared_ptr<const StageState>& stage, const Info& info, const Extras&... extras)
        : Chain(info, RequiredSize{}, extras...), stage_(stage) {
        // Vulkan-Hpp leaves the last struct's pNext as it was, and a copy of the chain would write to where that leads.
        std::get<1 + sizeof...(Extras)>(static_cast<std::tuple<Info, RequiredSize, Extras...>&>(*this)).pNext = nullptr;
        this->template get<RequiredSize>().requiredSubgroupSize = stage->plan.controls().requiredSize.value_or(0);
        if (!stage->plan.requiredSize) this->template unlink<RequiredSize>();
    }

private:
    std::shared_ptr<const StageState> stage_;
};

} // namespace detail

/// A pipeline stage's create info and the required-size struct, followed by the caller's structs.
template <Extends<vk::PipelineShaderStageCreateInfo>... Extras>
    requires EachOnce<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo, Extras...>
using StageChain = detail::OwningChain<vk::PipelineShaderStageCreateInfo, Extras...>;

#ifdef VK_EXT_shader_object
/// A shader object's create info and the required-size struct, followed by the caller's structs.
template <Extends<vk::ShaderCreateInfoEXT>... Extras>
    requires EachOnce<vk::ShaderRequiredSubgroupSizeCreateInfoEXT, Extras...>
using ShaderChain = detail::OwningChain<vk::ShaderCreateInfoEXT, Extras...>;
#endif

} // namespace vksg

// Structured bindings, as a vk::StructureChain has.
// NOLINTBEGIN(bugprone-std-namespace-modification,cert-dcl58-cpp): these two are meant to be specialized.
template <class Info, class... Extras>
struct std::tuple_size<vksg::detail::OwningChain<Info, Extras...>>
    : std::integral_constant<std::size_t, 2 + sizeof...(Extras)> {};

template <std::size_t Index, class Info, class... Extras>
struct std::tuple_element<Index, vksg::detail::OwningChain<Info, Extras...>>
    : std::tuple_element<Index, std::tuple<Info, vksg::detail::RequiredSize, Extras...>> {};
// NOLINTEND(bugprone-std-namespace-modification,cert-dcl58-cpp)
