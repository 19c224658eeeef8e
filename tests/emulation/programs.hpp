#pragma once

#include <cstdint>
#include <vector>

namespace test {

/// A random shader over shaders/common.glsl, with subgroup operations in uniform and divergent control flow.
std::vector<std::uint32_t> randomProgram(std::uint32_t seed, bool hasMaximalReconvergence);

} // namespace test
