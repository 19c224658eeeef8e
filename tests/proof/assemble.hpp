#pragma once

#include <vk_subgroup/core/shader.hpp>

#include <cstdint>
#include <vector>

namespace proof {

/// The smallest module that is what one of sweptShaders() describes, with the entry point "main".
/// Where the size shapes the shader, specialization constant 0 is the workgroup's width, and divides the length
/// of the shared array.
[[nodiscard]] std::vector<std::uint32_t> assemble(const vksg::Shader& shader);

} // namespace proof
