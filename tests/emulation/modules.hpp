#pragma once

#include "support/checks.hpp"

#include <vk_subgroup/c_api.hpp>
#include <vk_subgroup/emulate.hpp>

#include <filesystem>
#include <fstream>

#ifdef VULKAN_HPP
#error "After c_api.hpp, emulate.hpp must not include vulkan.hpp."
#endif

namespace test {

using Words = std::vector<std::uint32_t>;

/// A module that CMakeLists.txt has compiled from shaders/.
inline Words moduleNamed(const std::string& name) {
    const std::string path = MODULES + name + ".spv";
    Words words(std::filesystem::file_size(path) / 4);
    std::ifstream{path, std::ios::binary}.read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 4);
    return words;
}

/// A builder for a shader over common.glsl, with a workgroup of x by y.
inline vksg::c::StageBuilder builderFor(const vksg::EnabledCapabilities& caps, const Words& spirv,
                                        std::uint32_t x = 128, std::uint32_t y = 1) {
    constexpr vksg::IfAbsent ignore = vksg::IfAbsent::eIgnore;
    return vksg::c::StageBuilder{caps, spirv}.sizeConstant(0, ignore).specialize(1, x, ignore).specialize(2, y, ignore);
}

} // namespace test
