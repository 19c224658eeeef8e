#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

/// The image code works on a batch of texels at once, in plain loops that the compiler vectorizes. Decisions that
/// depend on the format or the sampler are made outside those loops.
namespace vksg::sim::images {

inline constexpr std::size_t maxBatch = 128;

/// One value for each texel of a batch. Entries past the batch's size are meaningless.
template <class Value>
using Column = std::array<Value, maxBatch>;

/// A 32-bit word for each texel of a batch, which holds an integer or the bits of a float.
using Words = Column<std::uint32_t>;

inline constexpr Words zeros{};

/// Returns `words`, or zeros for an operand that is absent.
constexpr const std::uint32_t* orZeros(const std::uint32_t* words) { return words != nullptr ? words : zeros.data(); }

/// The red, green, blue and alpha of each texel of a batch.
using Texels = std::array<Words, 4>;

/// The byte offset that marks a texel as not existing, such as one outside the image.
inline constexpr std::uint32_t nowhere = UINT32_MAX;

constexpr float asFloat(std::uint32_t bits) { return std::bit_cast<float>(bits); }
constexpr std::uint32_t asBits(float value) { return std::bit_cast<std::uint32_t>(value); }

/// Clamps `value` like std::clamp, except that NaN gives `low`.
constexpr float limited(float value, float low, float high) {
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

} // namespace vksg::sim::images

/// Compiles a function and its callees both for AVX2 and for the baseline CPU. The loader picks the version to run.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VKSG_VECTORIZED [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define VKSG_VECTORIZED
#endif
