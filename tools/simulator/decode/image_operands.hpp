#pragma once

#include "builder.hpp"

namespace vksg::sim {

/// Maps a sparse image opcode to its non-sparse equivalent. No simulated image is sparse, so every texel is resident.
constexpr std::uint32_t withoutSparse(std::uint32_t opcode) {
    if (opcode == spv::OpImageSparseRead) return spv::OpImageRead;
    const bool isSparse = opcode >= spv::OpImageSparseSampleImplicitLod && opcode <= spv::OpImageSparseDrefGather;
    return isSparse ? opcode - spv::OpImageSparseSampleImplicitLod + spv::OpImageSampleImplicitLod : opcode;
}

/// The ids that follow the mask of an instruction's Image Operands.
class OptionalOperands {
public:
    /// `words` starts with the Image Operands mask, or is empty if the instruction has none.
    explicit OptionalOperands(std::span<const std::uint32_t> words) : words_(words) {}

    [[nodiscard]] bool has(std::uint32_t bit) const { return !words_.empty() && (words_[0] & bit) != 0; }
    /// The id of the operand that `bit` stands for. Grad has two, which `index` chooses between.
    [[nodiscard]] Id id(std::uint32_t bit, std::size_t index = 0) const { return words_[positionOf(bit, index)]; }
    /// The index of the operand that `bit` stands for, among the words that start with the mask.
    [[nodiscard]] std::size_t positionOf(std::uint32_t bit, std::size_t index = 0) const {
        // The operands from NonPrivateTexel to Nontemporal are flags, and have no id.
        constexpr std::uint32_t withoutId =
            (2U << spv::ImageOperandsNontemporalShift) - (1U << spv::ImageOperandsNonPrivateTexelShift);
        const std::uint32_t before = words_[0] & (bit - 1) & ~withoutId;
        index +=
            1 + static_cast<std::size_t>(std::popcount(before) + std::popcount(before & spv::ImageOperandsGradMask));
        if (index >= words_.size()) refuseInvalid("an image operand is missing");
        return index;
    }

private:
    std::span<const std::uint32_t> words_;
};

/// The operands of an image operation, indexed by the constants of ImageAccess. newImageAccess() adds the descriptors.
struct ImageOperands {
    void set(std::size_t first, const Value& value) {
        for (const Scalar scalar : value) all.at(first++) = scalar;
    }

    std::array<std::optional<Scalar>, ImageAccess::eOperandCount> all;
};

} // namespace vksg::sim
