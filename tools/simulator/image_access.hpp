#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace vksg::sim {

/// What an Access to an image has besides. Its variable is the image's, and its first operand an index into that array
/// of descriptors. Every operand has 32 bits.
struct ImageAccess {
    // The operands that it may have. Those that are vectors take several numbers.
    static constexpr std::size_t eImage = 0;
    static constexpr std::size_t eSampler = 1; ///< An index, as eImage is.
    /// Floats for a sampler. Otherwise integers, the third of which is the layer.
    static constexpr std::size_t eCoordinates = 2;
    static constexpr std::size_t eLayer = eCoordinates + 3; ///< For a sampler.
    static constexpr std::size_t eOffset = eLayer + 1;      ///< For a sampler.
    static constexpr std::size_t eLod = eOffset + 3;        ///< A float for a sampler, and otherwise an integer.
    static constexpr std::size_t eMinLod = eLod + 1;
    static constexpr std::size_t eReference = eMinLod + 1;
    static constexpr std::size_t eGradients = eReference + 1;
    static constexpr std::size_t eTexel = eGradients + 6; ///< What is written.
    static constexpr std::size_t eOperandCount = eTexel + 4;

    enum class Reading : std::uint8_t { eFetch, eSample, eGather, eLevel };

    /// One more than the place of each among the operation's operands, or 0 if it has none.
    std::array<std::uint8_t, eOperandCount> operands{};
    Reading reading = Reading::eFetch;
    std::uint32_t component = 0; ///< That is gathered.
    std::uint32_t sampler = 0;   ///< In Program::variables.
};

} // namespace vksg::sim
