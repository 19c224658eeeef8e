#pragma once

#include <cstdint>
#include <random>
#include <span>

namespace test {

/// Changes one word of a module.
void damage(std::span<std::uint32_t> words, std::mt19937& random);

/// True if the module ran, and false if it was refused in a sentence. Aborts if it wrote outside its buffers.
bool runsOrIsRefused(std::span<const std::uint32_t> words);

} // namespace test
