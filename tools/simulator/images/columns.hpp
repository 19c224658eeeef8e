#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

/// Everything here works on a batch of texels at once, in plain loops that the compiler turns into vector code.
/// What depends on the format or the sampler is decided outside those loops.
namespace vksg::sim::images {

inline constexpr std::size_t maxBatch = 128;

/// One value for each texel of a batch. Only as many as the batch has are meaningful.
template <class Value>
using Column = std::array<Value, maxBatch>;

/// A 32-bit word for each texel of a batch, which holds an integer or the bits of a float.
using Words = Column<std::uint32_t>;

inline constexpr Words zeros{};

/// The red, green, blue and alpha of each texel of a batch.
using Texels = std::array<Words, 4>;

/// Stands for the offset of a texel that does not exist.
inline constexpr std::uint32_t nowhere = UINT32_MAX;

constexpr float asFloat(std::uint32_t bits) { return std::bit_cast<float>(bits); }
constexpr std::uint32_t asBits(float value) { return std::bit_cast<std::uint32_t>(value); }

/// As std::clamp, but NaN gives `low`.
constexpr float limited(float value, float low, float high) {
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

} // namespace vksg::sim::images

/// Compiles a function and all that it calls once more for AVX2, and picks one when the program starts.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VKSG_VECTORIZED [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define VKSG_VECTORIZED
#endif
