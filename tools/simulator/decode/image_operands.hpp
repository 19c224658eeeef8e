#pragma once

#include "pointer.hpp"

namespace vksg::sim {

/// What an image instruction works on. The decoder knows the variables, and only their elements are chosen at run time.
struct Picked {
    Pointer image;
    std::optional<Pointer> sampler{};
};

/// The ids that follow the mask of an instruction's Image Operands.
class OptionalOperands {
public:
    /// `words` starts with the mask, or is empty.
    explicit OptionalOperands(std::span<const std::uint32_t> words) : words_(words) {}

    [[nodiscard]] bool has(std::uint32_t bit) const { return !words_.empty() && (words_[0] & bit) != 0; }
    /// Grad has two.
    [[nodiscard]] Id id(std::uint32_t bit, std::size_t index = 0) const {
        // Those from NonPrivateTexel to Nontemporal.
        constexpr std::uint32_t withoutId =
            (2U << spv::ImageOperandsNontemporalShift) - (1U << spv::ImageOperandsNonPrivateTexelShift);
        const std::uint32_t before = words_[0] & (bit - 1) & ~withoutId;
        index +=
            1 + static_cast<std::size_t>(std::popcount(before) + std::popcount(before & spv::ImageOperandsGradMask));
        if (index >= words_.size()) refuseInvalid("an image operand is missing");
        return words_[index];
    }

private:
    std::span<const std::uint32_t> words_;
};

/// The operands of an image operation, by their numbers in ImageAccess. The image's own is added when the access is
/// made.
struct ImageOperands {
    void set(std::size_t first, const Value& value) {
        for (const Scalar scalar : value) all.at(first++) = scalar;
    }

    std::array<std::optional<Scalar>, ImageAccess::eOperandCount> all;
};

} // namespace vksg::sim
