#pragma once

#include "hpp_device.hpp"
#include "stage_builder.hpp"

namespace vksg {
namespace detail {

/// Keeps a shader module alive, as the last element of a structure chain; it is never linked through pNext. Being part
/// of the chain's type, it stops the chain from being copied into a vk::StructureChain that would drop the module.
struct ModuleOwner {
    static constexpr bool allowDuplicate = false;
    VkStructureType sType{};
    const void* pNext = nullptr;
    Shared<const void> shaderModule{};
};

/// The struct that requires a subgroup size. Shader objects use it as vk::ShaderRequiredSubgroupSizeCreateInfoEXT.
using RequiredSize = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo;

/// A vk::StructureChain that keeps alive the name, the constants and the code that its create info points at.
template <class Info, class... Extras>
class OwningChain : public vk::StructureChain<Info, RequiredSize, Extras...> {
    using Chain = vk::StructureChain<Info, RequiredSize, Extras...>;

public:
    using Chain::Chain;

    OwningChain(const Shared<const void>& owner, const Plan& plan, const Info& info, const Extras&... extras)
        : Chain(info, RequiredSize{}, extras...), owner_(owner) {
        // Clear the last struct's pNext, which Vulkan-Hpp keeps and would write through when the chain is copied.
        std::get<1 + sizeof...(Extras)>(static_cast<std::tuple<Info, RequiredSize, Extras...>&>(*this)).pNext = nullptr;
        get<RequiredSize>().requiredSubgroupSize = plan.controls().requiredSize.value_or(0);
        if (!plan.requiredSize) this->template unlink<RequiredSize>();
        if constexpr (timesAmong<ModuleOwner, Extras...> != 0) this->template unlink<ModuleOwner>();
    }

    /// Works like vk::StructureChain::get(), except that calling it on a temporary chain does not compile.
    template <class... Structs>
    [[nodiscard]] decltype(auto) get() & {
        return Chain::template get<Structs...>();
    }
    template <class... Structs>
    [[nodiscard]] decltype(auto) get() const& {
        return Chain::template get<Structs...>();
    }
    template <class... Structs>
    void get() const&& = delete; // Keep the chain in a variable: the result points into it.

private:
    Shared<const void> owner_;
};

/// A VkDevice, vk::Device, vk::UniqueDevice or vk::raii::Device. VK_NULL_HANDLE counts as a shader module instead.
template <class Device>
concept AnyDevice = HandleOf<Device, vk::Device> && !HandleOf<Device, vk::ShaderModule>;

} // namespace detail

/// A pipeline stage's create info and the required-size struct, followed by the caller's structs.
template <Extends<vk::PipelineShaderStageCreateInfo>... Extras>
    requires EachOnce<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo, Extras...>
using StageChain = detail::OwningChain<vk::PipelineShaderStageCreateInfo, Extras...>;

/// A StageChain that also owns its shader module. It must be destroyed before the device, and may be destroyed as soon
/// as the pipeline exists.
template <Extends<vk::PipelineShaderStageCreateInfo>... Extras>
using ModuleChain = StageChain<Extras..., detail::ModuleOwner>;

#ifdef VK_EXT_shader_object
/// A shader object's create info and the required-size struct, followed by the caller's structs.
template <Extends<vk::ShaderCreateInfoEXT>... Extras>
    requires EachOnce<vk::ShaderRequiredSubgroupSizeCreateInfoEXT, Extras...>
using ShaderChain = detail::OwningChain<vk::ShaderCreateInfoEXT, Extras...>;
#endif

/// A validated shader stage that makes Vulkan-Hpp create infos. Each structure chain that it returns ends in copies of
/// your extra structs, requires a subgroup size only if needed, and can be copied and outlive the stage.
class Stage : public c::Stage {
public:
    /// Creates a shader module from the stage's code, and returns a structure chain that owns it. It throws if Vulkan
    /// fails, or if the stage was built without SPIR-V.
    template <Extends<vk::PipelineShaderStageCreateInfo>... Extras, detail::AnyDevice Device>
    [[nodiscard]] ModuleChain<Extras...> chain(const Device& device, const Extras&... extras) const {
        return moduleChain(detail::rawHandle<vk::Device>(device), detail::dispatcherOf(device), extras...);
    }

    /// Creates a shader module through `dispatch`, and returns a chain that owns it, with default-constructed `Extras`.
    template <Extends<vk::PipelineShaderStageCreateInfo>... Extras, detail::AnyDevice Device, class Dispatch>
        requires requires { &Dispatch::vkCreateShaderModule; }
    [[nodiscard]] ModuleChain<Extras...> chain(const Device& device, const Dispatch& dispatch) const {
        return moduleChain(detail::rawHandle<vk::Device>(device), dispatch, Extras{}...);
    }

    /// Returns the stage's structure chain for your own module. A temporary unique or vk::raii module moves into the
    /// chain, and any other is borrowed. It throws if `extras` has an inline module with other code than the stage's.
    template <Extends<vk::PipelineShaderStageCreateInfo>... Extras,
              detail::HandleOf<vk::ShaderModule> Handle = vk::ShaderModule>
    [[nodiscard]] StageChain<Extras...> chain(Handle&& shaderModule, const Extras&... extras) const {
        const vk::PipelineShaderStageCreateInfo info = createInfo(shaderModule);
        detail::Shared<const void> owner = state(); // NOLINT(misc-const-correctness): it may be replaced below.
        if constexpr (detail::OwnerOf<Handle, vk::ShaderModule> && !std::is_reference_v<Handle>)
            owner = std::make_shared<std::pair<Stage, Handle>>(*this, std::forward<Handle>(shaderModule));
        const StageChain<Extras...> result{owner, plan(), info, extras...};
        state()->expectOwnCode(detail::codeIn(result.get()));
        return result; // NOLINT(clang-analyzer-core.StackAddressEscape): a copy links its own structs.
    }

    /// Returns the stage's structure chain with default `Extras`, as in chain<vk::DebugUtilsObjectNameInfoEXT>(device).
    template <Extends<vk::PipelineShaderStageCreateInfo>... Extras, class Handle = vk::ShaderModule>
        requires(sizeof...(Extras) != 0 && EachOnce<Extras...>)
    [[nodiscard]] auto chain(Handle&& deviceOrModule) const {
        // NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): a copy links its own structs.
        return chain(std::forward<Handle>(deviceOrModule), Extras{}...);
    }

    /// A create info for a module that you made from the stage's code. It is valid while any copy of the stage lives.
    template <detail::HandleOf<vk::ShaderModule> Handle = vk::ShaderModule>
    [[nodiscard]] vk::PipelineShaderStageCreateInfo createInfo(const Handle& shaderModule) const& {
        return std::bit_cast<vk::PipelineShaderStageCreateInfo>(
            c::Stage::createInfo(detail::rawHandle<vk::ShaderModule>(shaderModule)));
    }
    template <detail::HandleOf<vk::ShaderModule> Handle = vk::ShaderModule>
    void createInfo(const Handle&) const&& = delete; // Keep the stage in a variable: the result points into it.

#ifdef VK_EXT_shader_object
    /// A create info for a shader object, valid while the stage lives. Pass `spirv` only if the stage has no code.
    [[nodiscard]] vk::ShaderCreateInfoEXT shaderCreateInfo(detail::BorrowedWords spirv = {}) const& {
        return std::bit_cast<vk::ShaderCreateInfoEXT>(c::Stage::shaderCreateInfo(spirv));
    }
    void shaderCreateInfo(detail::BorrowedWords = {}) const&& = delete; // Keep the stage in a variable.

    /// The structure chain for creating a shader object (VK_EXT_shader_object). It keeps the stage's SPIR-V alive.
    template <Extends<vk::ShaderCreateInfoEXT>... Extras>
    [[nodiscard]] ShaderChain<Extras...> shaderChain(const Extras&... extras) const {
        return {state(), plan(), shaderCreateInfo(), extras...};
    }

    /// A shader object's chain with default-constructed `Extras`, as in shaderChain<vk::ValidationFeaturesEXT>().
    template <Extends<vk::ShaderCreateInfoEXT>... Extras>
        requires(sizeof...(Extras) != 0)
    [[nodiscard]] ShaderChain<Extras...> shaderChain() const {
        return {state(), plan(), shaderCreateInfo(), Extras{}...};
    }
#endif

protected:
    Stage() = default;

private:
    friend detail::BasicStageBuilder<Stage>;

    template <class... Extras>
    ModuleChain<Extras...> moduleChain(VkDevice device, const auto& dispatch, const Extras&... extras) const {
        const auto [handle, owner] = createModule(device, dispatch).value();
        return {owner, plan(), createInfo(handle), extras..., detail::ModuleOwner{.shaderModule = owner}};
    }
};

/// Builds a Stage from SPIR-V and the requirements that setters such as requireSize() state.
using StageBuilder = detail::BasicStageBuilder<Stage>;

} // namespace vksg

template <>
struct VULKAN_HPP_NAMESPACE::StructExtends<vksg::detail::ModuleOwner, vksg::vk::PipelineShaderStageCreateInfo>
    : std::true_type {};

// These specializations let structured bindings unpack a stage's chain, as they do a vk::StructureChain.
// NOLINTBEGIN(bugprone-std-namespace-modification,cert-dcl58-cpp): the standard allows these specializations.
template <class Info, class... Extras>
struct std::tuple_size<vksg::detail::OwningChain<Info, Extras...>>
    : std::integral_constant<std::size_t,
                             2 + sizeof...(Extras) - vksg::detail::timesAmong<vksg::detail::ModuleOwner, Extras...>> {};

template <std::size_t Index, class Info, class... Extras>
struct std::tuple_element<Index, vksg::detail::OwningChain<Info, Extras...>>
    : std::tuple_element<Index, std::tuple<Info, vksg::detail::RequiredSize, Extras...>> {};
// NOLINTEND(bugprone-std-namespace-modification,cert-dcl58-cpp)
