#pragma once

#include "../../spirv.hpp"

namespace vksg::detail {

/// The device, the code and the constants that a stage is decided from, owned.
struct Recipe {
    EnabledCapabilities caps{};
    std::optional<Module> spirv{}; // Without one, `described` is the shader.
    Shader described{};
    std::string entryName{};
    std::vector<Constant> constants{};

    void set(const Constant& constant) {
        const auto earlier =
            std::ranges::find_if(constants, [&](const Constant& one) { return constant.replaces(one); });
        if (earlier == constants.end()) constants.push_back(constant);
        else *earlier = constant;
    }

    /// Settles the entry point's name and the width of each size constant, and reads the shader.
    Result<Shader> resolve(VkShaderStageFlags entryStages) {
        if (spirv) {
            const Result<std::size_t> index = spirv->findEntryPoint(entryName, entryStages);
            if (!index) return index.error();
            entryName = spirv->entryPoints()[*index].name;
            constants = spirv->withWidths(constants);
            return spirv->shader(*index, constants);
        }
        if (entryName.empty()) entryName = "main";
        if (const auto violation = checkSizeConstantsAreFree(constants)) return *violation;
        if (described.origin && described.origin != originOf(entryName, constants)) return otherConstants();
        return described;
    }
};

} // namespace vksg::detail
