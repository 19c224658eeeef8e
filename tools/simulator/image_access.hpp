#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace vksg::sim {

/// The extra fields of an Access to an image. Access::variable identifies the image, and the first operand is an index
/// into its array of descriptors. Every operand has 32 bits.
struct ImageAccess {
    // These constants are indices into `operands`. A vector operand takes one index for each component.
    static constexpr std::size_t eImage = 0;
    static constexpr std::size_t eSampler = 1; ///< An index into the sampler's array of descriptors.
    /// The coordinates are floats when sampling. Otherwise they are integers, and the third is the layer.
    static constexpr std::size_t eCoordinates = 2;
    static constexpr std::size_t eLayer = eCoordinates + 3; ///< The array layer, when sampling.
    static constexpr std::size_t eOffset = eLayer + 1;      ///< The texel offset, when sampling.
    static constexpr std::size_t eLod = eOffset + 3; ///< The mip level: a float when sampling, or else an integer.
    static constexpr std::size_t eMinLod = eLod + 1;
    static constexpr std::size_t eReference = eMinLod + 1;
    static constexpr std::size_t eGradients = eReference + 1;
    static constexpr std::size_t eTexel = eGradients + 6; ///< The components that are written.
    static constexpr std::size_t eOperandCount = eTexel + 4;

    enum class Reading : std::uint8_t { eFetch, eSample, eGather, eLevel };

    /// For each operand constant (eImage to eTexel), 1 + the operand's index in Op::in, or 0 if it is absent.
    std::array<std::uint8_t, eOperandCount> operands{};
    Reading reading = Reading::eFetch;
    std::uint32_t component = 0; ///< The component that a gather reads.
    std::uint32_t sampler = 0;   ///< The sampler's index in Program::variables.
};

} // namespace vksg::sim
