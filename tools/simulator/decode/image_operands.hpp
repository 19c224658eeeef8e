#pragma once

#include "builder.hpp"

namespace vksg::sim {

/// Maps a sparse image opcode to its non-sparse equivalent. No simulated image is sparse, so every texel is resident.
constexpr std::uint32_t withoutSparse(std::uint32_t opcode) {
    if (opcode == spv::OpImageSparseRead) return spv::OpImageRead;
    const bool isSparse = opcode >= spv::OpImageSparseSampleImplicitLod && opcode <= spv::OpImageSparseDrefGather;
    return isSparse ? opcode - spv::OpImageSparseSampleImplicitLod + spv::OpImageSampleImplicitLod : opcode;
}

// Each mask below joins two alternative SPIR-V Image Operands, of which an instruction has at most one.
inline constexpr auto anyLevel = std::uint32_t{spv::ImageOperandsBiasMask} | spv::ImageOperandsLodMask;
inline constexpr auto anyOffset = std::uint32_t{spv::ImageOperandsConstOffsetMask} | spv::ImageOperandsOffsetMask;
inline constexpr auto fourOffsets = std::uint32_t{spv::ImageOperandsConstOffsetsMask} | spv::ImageOperandsOffsetsMask;
inline constexpr auto anyScope =
    std::uint32_t{spv::ImageOperandsMakeTexelAvailableMask} | spv::ImageOperandsMakeTexelVisibleMask;

/// The ids that follow the mask of an instruction's Image Operands.
class OptionalOperands {
public:
    /// `words` starts with the Image Operands mask, or is empty if the instruction has none.
    explicit OptionalOperands(std::span<const std::uint32_t> words) : words_(words) {}

    /// Returns the id of whichever image operand in the mask `bits` the instruction has, or 0 if it has none of them.
    /// Grad has two ids, which `index` chooses between.
    [[nodiscard]] Id id(std::uint32_t bits, std::size_t index = 0) const {
        return has(bits) ? words_[positionOf(std::bit_floor(words_[0] & bits), index)] : 0;
    }
    [[nodiscard]] bool has(std::uint32_t bits) const { return !words_.empty() && (words_[0] & bits) != 0; }
    /// Returns the word index of the id that belongs to the image operand `bit`, counting the mask as word 0.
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

/// The coordinates, level, texel and other operands of an image operation, indexed by the constants of ImageAccess.
struct ImageOperands {
    void set(std::size_t first, const Value& value) {
        for (const Scalar scalar : value) all.at(first++) = scalar;
    }

    std::array<std::optional<Scalar>, ImageAccess::eOperandCount> all;
};

} // namespace vksg::sim
