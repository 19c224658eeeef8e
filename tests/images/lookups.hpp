#pragma once

#include "both.hpp"

#include <array>
#include <string>
#include <vector>

namespace test {

/// What one invocation is given. The shader knows these by the same names.
struct Operands {
    std::array<float, 4> at{};
    std::array<std::int32_t, 4> texel{};
    std::array<std::uint32_t, 4> value{}; ///< Bits.
    float lod = 0;
    float reference = 0;
    std::array<std::int32_t, 2> offset{};
};

/// A shader in which each invocation works out some expressions about `image`.
struct Lookups {
    Picture picture{};
    std::string type; ///< In GLSL, with any qualifiers. A type that ends in "Buffer" gets the picture's first row.
    /// Each is a vector of four floats or integers. A statement goes inside DO().
    std::vector<std::string> expressions;
    std::vector<Operands> operands; ///< A multiple of 64.
    VkSamplerCreateInfo sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = VK_LOD_CLAMP_NONE};
    float tolerance = 1e-6F; ///< Of a float, and relative if that is above 1.
    std::uint32_t steps = 0; ///< By which the texels that it stores may differ.
};

/// The results, and what is left in the image.
std::pair<Numbers, Bytes> run(Gpu& gpu, const Lookups& lookups);

/// Expects the same results and the same image from both devices.
void compare(const Both& both, const Lookups& lookups);

} // namespace test
