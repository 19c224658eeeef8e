#pragma once

#include "../../spirv.hpp"

namespace vksg::detail {

/// Owned copies of a builder's inputs: the device, the code, the entry point and the constants.
struct Recipe {
    EnabledCapabilities caps{};
    std::optional<Module> spirv{}; // Empty if the builder was given a Shader (`described`) and no SPIR-V.
    Shader described{};
    std::string entryName{};
    std::vector<Constant> constants{};

    void set(const Constant& constant) {
        const auto earlier =
            std::ranges::find_if(constants, [&](const Constant& one) { return constant.replaces(one); });
        if (earlier == constants.end()) constants.push_back(constant);
        else *earlier = constant;
    }

    /// Fills in the entry point's name and the byte size of each sizeConstant(), and returns the specialized Shader.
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
