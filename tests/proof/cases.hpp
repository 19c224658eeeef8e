#pragma once

#include "wish.hpp"

#include <vk_subgroup/core/shader.hpp>

#include <vector>

/// What every sweep asks of every device.
namespace proof {

/// Stages, SPIR-V versions and workgroup shapes, with and without the code that has size rules of its own.
[[nodiscard]] std::vector<vksg::Shader> sweptShaders();

/// Each size verb and some pairs, with and without full subgroups and the size constant.
[[nodiscard]] std::vector<Wish> sweptWishes();

} // namespace proof
