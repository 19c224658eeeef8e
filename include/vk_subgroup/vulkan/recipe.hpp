#pragma once

#include "../core/choose.hpp"
#include "../spirv/module.hpp"
#include "../spirv/specialization.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace vksg::detail {

/// Everything that a stage is decided from, owned.
struct Recipe {
    EnabledCapabilities caps;
    std::optional<Module> spirv{}; // Without one, `described` is the shader.
    Shader described{};
    std::string entryName{};
    VkShaderStageFlags entryStages = VK_SHADER_STAGE_ALL;
    OwnedConstants constants{};

    /// Refers to this recipe.
    [[nodiscard]] Request request(const Terms& terms) const {
        return Request{terms}.entryPoint(entryName, entryStages).specialize(constants.view());
    }

    Result<Shader> shader(const Terms& terms) const {
        if (spirv) return spirv->shader(request(terms));
        if (const auto obstacle = checkConstants(constants.view(), terms.sizeConstant, {})) return *obstacle;
        return described;
    }

    /// Needs shader() to have succeeded.
    [[nodiscard]] std::string resolvedEntryName() const {
        if (!entryName.empty()) return entryName;
        return spirv ? spirv->entryPoints()[*spirv->findEntryPoint(request({}))].name : "main";
    }

    /// The caller's constants and, as wide as the shader declares it, the size constant.
    [[nodiscard]] OwnedConstants constantsFor(const Terms& terms, const Plan& plan) const {
        OwnedConstants all = constants;
        if (const std::optional<std::uint32_t> id = terms.sizeConstant) {
            const std::optional<SpecConstant> declared = spirv ? spirv->findConstant(*id) : std::nullopt;
            withUnsignedType(declared.value_or(SpecConstant{}).bytes, [&]<class Unsigned>(Unsigned /*zero*/) {
                const auto size = static_cast<Unsigned>(plan.minSize.value());
                all.set(*id, &size, sizeof size);
            });
        }
        return all;
    }
};

} // namespace vksg::detail
