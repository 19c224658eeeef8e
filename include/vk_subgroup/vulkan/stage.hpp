#pragma once

#include "../detail/gpu/stage_state.hpp"

namespace vksg {

template <class Info>
class OwnedCreateInfo;

namespace detail {

template <class StageType>
class BasicStageBuilder;

/// A span of SPIR-V words that will be used after the call, and so cannot be made from a temporary container.
class BorrowedWords : public std::span<const std::uint32_t> {
    using Span = std::span<const std::uint32_t>;

public:
    constexpr BorrowedWords() = default;
    constexpr BorrowedWords(const std::uint32_t* words, std::size_t count) : Span(words, count) {}
    template <std::convertible_to<Span> Words>
    constexpr BorrowedWords(Words& borrowed) : Span(borrowed) {}
    template <class Word, std::size_t Extent>
    constexpr BorrowedWords(std::span<Word, Extent> borrowed) : Span(borrowed) {}

    template <std::convertible_to<Span> Words>
        requires(!std::ranges::enable_borrowed_range<Words> && !std::same_as<Words, BorrowedWords>)
    BorrowedWords(const Words&&) = delete; // Keep the words in a variable: the result points into them.
};

/// The part of an OwnedCreateInfo that is safe to use on a temporary: it hides get(), whose result would dangle.
struct PlanOfCreateInfo {
    /// The subgroup settings of this create info, and the subgroup sizes that they guarantee.
    [[nodiscard]] Plan plan() const { return plan_; }
    void get() const = delete; // Keep the result in a variable: the create info points into it.

protected:
    Plan plan_;
};

/// The members of a stage whose results do not point into the stage, and so may be called on a temporary.
class PlannedStage {
public:
    /// The subgroup settings that go into the stage's create info, and the subgroup sizes that they guarantee.
    [[nodiscard]] Plan plan() const { return state_->plan; }
    [[nodiscard]] ShaderStage kind() const { return state_->stage; }
    [[nodiscard]] EnabledCapabilities capabilities() const { return state_->inputs.caps; }

    /// A key for a cache of pipelines: a hash of the code, the stage, the entry point, the flags, the required size and
    /// the constants. If the stage was built without SPIR-V, add your own module to the key.
    [[nodiscard]] std::uint64_t key() const { return state_->key(); }

    /// Copies your C or Vulkan-Hpp create info, and adds this stage's subgroup settings. Your flags, constants and
    /// pNext chain are kept, and any conflict is an error. The copy owns the entry point's name, all constants and a
    /// shader object's code. It borrows your module, your pNext chain and a shader object's layouts.
    template <class Info, class CInfo = decltype(cTypeOf(std::declval<const Info&>()))>
    Result<OwnedCreateInfo<Info>> merged(const Info& info) const {
        auto copy = std::bit_cast<CInfo>(info);
        Shared<const void> storage;
        const Result<Plan> plan = state_->merge(copy, storage);
        if (!plan) return plan.error();
        return OwnedCreateInfo<Info>{std::bit_cast<Info>(copy), *plan, storage};
    }

    template <class Handle = VkShaderModule>
    void createInfo(const Handle&) const = delete; // Keep the stage in a variable: the result points into it.

protected:
    PlannedStage() = default;
    [[nodiscard]] const Shared<const StageState>& state() const { return state_; }

    /// Creates a shader module from the stage's code. The shared pointer destroys the module and keeps the stage alive.
    Result<std::pair<VkShaderModule, Shared<const void>>> createModule(VkDevice device, const auto& functions) const {
        const Words code = state_->code();
        if (code.empty()) {
            return errorOf({eEmptyModule},
                           "This stage was built from a Shader, so it has no code to create a module from",
                           "Build it from the SPIR-V, or pass a module of your own");
        }
        const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(),
                                            code.data()};
        VkShaderModule handle = VK_NULL_HANDLE;
        const VkResult result = functions.vkCreateShaderModule(device, &info, nullptr, &handle);
        if (result != VK_SUCCESS) return vulkanFailure("vkCreateShaderModule", result);
        const auto destroy = [device, functions, handle, stage = state_](const void*) {
            functions.vkDestroyShaderModule(device, handle, nullptr);
        };
        return {{handle, std::shared_ptr<const void>{nullptr, destroy}}};
    }

private:
    template <class>
    friend class BasicStageBuilder;

    Shared<const StageState> state_;
};

} // namespace detail

/// A Vulkan create info that owns the data that it points at. It can be copied, and may outlive the stage that made it.
template <class Info>
class OwnedCreateInfo : public detail::PlanOfCreateInfo {
public:
    using Temporary = detail::PlanOfCreateInfo;

    OwnedCreateInfo(const Info& info, const Plan& plan, const detail::Shared<const void>& storage)
        : info_(info), storage_(storage) {
        plan_ = plan;
    }

    /// The create info, which is valid while this object or a copy of it lives.
    [[nodiscard]] Info& get() & { return info_; }
    [[nodiscard]] const Info& get() const& { return info_; }
    void get() const&& = delete; // Keep the result in a variable: the create info points into it.

private:
    Info info_;
    detail::Shared<const void> storage_;
};

namespace c {

/// A validated shader stage that makes create infos for Vulkan's C API. It is cheap to copy, and is thread-safe.
class Stage : public detail::PlannedStage {
public:
    using Temporary = PlannedStage;

    /// Creates a shader module from the stage's code, and returns a create info that owns it. The result must be
    /// destroyed before the device, and may be destroyed as soon as the pipeline exists.
    Result<OwnedCreateInfo<VkPipelineShaderStageCreateInfo>> chain(VkDevice device,
                                                                   PFN_vkGetDeviceProcAddr getDeviceProcAddr) const {
        const struct {
            PFN_vkCreateShaderModule vkCreateShaderModule;
            PFN_vkDestroyShaderModule vkDestroyShaderModule;
        } functions{reinterpret_cast<PFN_vkCreateShaderModule>(getDeviceProcAddr(device, "vkCreateShaderModule")),
                    reinterpret_cast<PFN_vkDestroyShaderModule>(getDeviceProcAddr(device, "vkDestroyShaderModule"))};
        const auto created = createModule(device, functions);
        if (!created) return created.error();
        return OwnedCreateInfo{createInfo(created->first), plan(), created->second};
    }

    /// A create info for a module that you made from the stage's code. It is valid while any copy of the stage lives.
    [[nodiscard]] VkPipelineShaderStageCreateInfo createInfo(VkShaderModule shaderModule) const& {
        VkPipelineShaderStageCreateInfo info{};
        info.module = shaderModule;
        state()->fill(info);
        return info;
    }
    void createInfo(VkShaderModule) const&& = delete; // Keep the stage in a variable: the result points into it.

#ifdef VK_EXT_shader_object
    /// A create info for a shader object, to which you add set layouts, push constants and nextStage. It is valid while
    /// any copy of the stage lives. Only a stage that was built without SPIR-V needs `spirv`; any other stage throws if
    /// `spirv` is not its own code.
    [[nodiscard]] VkShaderCreateInfoEXT shaderCreateInfo(detail::BorrowedWords spirv = {}) const& {
        state()->expectOwnCode(spirv);
        VkShaderCreateInfoEXT info{};
        state()->fill(info);
        detail::complete(info, spirv);
        return info;
    }
    void shaderCreateInfo(detail::BorrowedWords = {}) const&& = delete; // Keep the stage in a variable.
#endif

protected:
    friend detail::BasicStageBuilder<Stage>;
    Stage() = default;
};

using StageBuilder = detail::BasicStageBuilder<Stage>;

} // namespace c
} // namespace vksg
