#pragma once

/// Makes orEmulate() available, which rewrites a compute shader for a device that lacks the shader's subgroup size.
/// This header includes vk_subgroup.hpp unless c_api.hpp came first, so a program on the C API needs no vulkan.hpp.

#ifndef VK_SUBGROUP_C_API
#include "vk_subgroup.hpp"
#endif

#ifdef VK_SUBGROUP_VERSION
#include "detail/emulation/planner.hpp"

namespace vksg {

class Stage;

namespace detail {

/// The members of a possibly rewritten shader stage that return nothing pointing into it, so are safe on a temporary.
template <class Native>
class PlannedEmulatingStage : protected Native {
public:
    using Native::capabilities;
    using Native::key;
    using Native::kind;
    using Native::plan;

    /// The SPIR-V that this stage runs: the rewritten module, or your original if the device needs no emulation.
    [[nodiscard]] Module spirv() const { return *this->state()->inputs.spirv; } // NOLINT(*-unchecked-optional-access)

protected:
    PlannedEmulatingStage() = default;
};

/// A shader stage whose SPIR-V may have been rewritten, so it cannot be paired with a caller's own shader module. Such
/// calls fail to compile even if the device needs no emulation, so the mistake shows on the author's GPU too.
template <class Native>
class EmulatingStage : public PlannedEmulatingStage<Native> {
    template <class Handle>
    static constexpr bool isModule = requires(const Native& stage, const Handle& handle) { stage.createInfo(handle); };

public:
    using Temporary = PlannedEmulatingStage<Native>;
    using Emulator = detail::Emulator;

    /// Creates a shader module from this stage's possibly rewritten SPIR-V, and returns a create info that owns it.
    template <class... Extras, class Device, class... Rest>
        requires(!isModule<Device>)
    [[nodiscard]] auto chain(const Device& device, const Rest&... rest) const {
        if constexpr (sizeof...(Extras) == 0) return Native::chain(device, rest...);
        else return Native::template chain<Extras...>(device, rest...);
    }

    template <class... Extras, class Handle, class... Rest>
        requires isModule<Handle>
    void chain(const Handle&, const Rest&...) const = delete; // Emulation may change the SPIR-V: use chain(device).
    void createInfo(const auto&) const = delete;              // Emulation may change the SPIR-V: use chain(device).
    void merged(const auto&) const = delete;                  // Emulation may change the SPIR-V: use chain(device).

#ifdef VK_EXT_shader_object
    /// A create info for a shader object, with the stage's code. It is valid while any copy of the stage lives.
    [[nodiscard]] auto shaderCreateInfo() const& { return Native::shaderCreateInfo(); }
    void shaderCreateInfo() const&& = delete; // Keep the stage in a variable: the result points into it.

    template <class... Extras, class... Given>
    [[nodiscard]] auto shaderChain(const Given&... extras) const {
        return Native::template shaderChain<Extras...>(extras...);
    }
#endif

private:
    friend BasicStageBuilder<EmulatingStage>;
    EmulatingStage() = default;
};

} // namespace detail

/// Builds a shader stage, and rewrites a compute shader to emulate its subgroup size if the device cannot run that.
using EmulatingStageBuilder = detail::BasicStageBuilder<detail::EmulatingStage<Stage>>;
using EmulatingStage = detail::EmulatingStage<Stage>;

namespace c {
using EmulatingStageBuilder = detail::BasicStageBuilder<detail::EmulatingStage<Stage>>;
using EmulatingStage = detail::EmulatingStage<Stage>;
} // namespace c

} // namespace vksg
#endif
