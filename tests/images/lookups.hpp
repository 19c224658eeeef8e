#pragma once

#include "both.hpp"

#include <array>
#include <string>
#include <vector>

namespace test {

/// The inputs of one invocation. The shader has variables of the same names.
struct Operands {
    std::array<float, 4> at{};
    std::array<std::int32_t, 4> texel{};
    std::array<std::uint32_t, 4> value{}; ///< The bits of a texel to store.
    float lod = 0;
    float reference = 0;
    std::array<std::int32_t, 2> offset{};
};

/// A shader in which each invocation works out some expressions about `image`.
struct Lookups {
    Picture picture{};
    std::string type; ///< The GLSL type of `image`. A texel buffer gets the picture's first row.
    /// Each is a vector of four floats or integers. A statement goes inside DO().
    std::vector<std::string> expressions;
    std::vector<Operands> operands; ///< One for each invocation, in a multiple of 64.
    VkSamplerCreateInfo sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = VK_LOD_CLAMP_NONE};
    float tolerance = 1e-6F; ///< How far float results may differ. Above 1, the tolerance is relative.
    std::uint32_t steps = 0; ///< How many steps of the format the stored texels may differ by.
    bool mayRound = false;   ///< Two results also count as equal if they encode to the same texel of the format.
};

/// The results, and what is left in the image.
std::pair<Numbers, Bytes> run(Gpu& gpu, const Lookups& lookups);

/// Expects the same results and the same image from both devices.
void compare(const Both& both, const Lookups& lookups);

} // namespace test
