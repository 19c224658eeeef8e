#pragma once

#include <array>
#include <cstdint>

namespace vksg::sim {

/// What an Access to an image has besides. Its variable is the image's, and its first operand an index into that array
/// of descriptors. Every operand has 32 bits.
struct ImageAccess {
    /// Those that are vectors take several places.
    enum Operand : std::uint8_t {
        eImage,
        eSampler,                  ///< An index, as eImage is.
        eCoordinates,              ///< Floats for a sampler. Otherwise integers, the third of which is the layer.
        eLayer = eCoordinates + 3, ///< For a sampler.
        eOffset,                   ///< For a sampler.
        eLod = eOffset + 3,        ///< A float for a sampler, and otherwise an integer.
        eMinLod,
        eReference,
        eGradients,
        eTexel = eGradients + 6, ///< What is written.
        eOperandCount = eTexel + 4,
    };
    enum class Reading : std::uint8_t { eFetch, eSample, eGather, eLevel };

    /// One more than the place of each among the operation's operands, or 0 if it has none.
    std::array<std::uint8_t, eOperandCount> operands{};
    Reading reading = Reading::eFetch;
    std::uint32_t component = 0; ///< That is gathered.
    std::uint32_t sampler = 0;   ///< In Program::variables.
};

} // namespace vksg::sim
