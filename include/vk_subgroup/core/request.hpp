#pragma once

#include "size.hpp"

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vksg {
namespace detail {

/// What the size verbs have recorded.
struct Terms {
    SizeSet required = SizeSet::all();
    SizeSet range = SizeSet::all();
    std::array<std::uint8_t, 8> preferred{}; // Distinct sizes in order, then zeros.
    std::optional<std::uint32_t> clampTo{};
    std::optional<std::uint32_t> sizeConstant{};
    bool namesSizes = false; // Only a caller who has said which sizes are correct gets allow-varying.
    bool full = false;

    [[nodiscard]] constexpr SizeSet accepted() const { return required & range; }
};

/// The verbs that Request and StageBuilder share. Different verbs narrow each other; a repeated one replaces its
/// earlier value, except preferSize().
template <class Self>
class SizeVerbs {
public:
    /// Exactly this size, or a rejection.
    constexpr Self& requireSize(SubgroupSize size) {
        terms_.required = {size};
        return anySize();
    }

    /// The sizes that the shader is correct for, both ends included.
    constexpr Self& sizeBetween(SubgroupSize smallest, SubgroupSize largest) {
        terms_.range = SizeSet::between(smallest, largest);
        return anySize();
    }

    /// The legal size nearest to `lanes` by ratio; a tie goes up.
    constexpr Self& clampSize(std::uint32_t lanes) {
        terms_.clampTo = lanes;
        return anySize();
    }

    /// Tried first; repeat it for an order. Never a reason to reject.
    constexpr Self& preferSize(SubgroupSize size) {
        for (std::uint8_t& slot : terms_.preferred) {
            if (slot == 0) slot = static_cast<std::uint8_t>(size.value());
            if (size == slot) break;
        }
        return anySize();
    }

    /// Correct for every size that no other verb rules out, so the driver may choose.
    constexpr Self& anySize() {
        terms_.namesSizes = true;
        return self();
    }

    /// Every lane must be active, or a rejection.
    constexpr Self& fullSubgroups() {
        terms_.full = true;
        return self();
    }

    /// The chosen size goes into this specialization constant, so one exact size is needed.
    constexpr Self& sizeConstant(std::uint32_t id) {
        terms_.sizeConstant = id;
        return self();
    }

    [[nodiscard]] constexpr const Terms& terms() const { return terms_; }

private:
    friend Self;
    constexpr explicit SizeVerbs(const Terms& terms = {}) : terms_(terms) {}
    constexpr Self& self() { return static_cast<Self&>(*this); }

    Terms terms_;
};

} // namespace detail

/// What a shader needs of its subgroups, and which code of a module is meant.
/// It allocates nothing, so it only refers to the entry point's name and to the constants' arrays.
class Request : public detail::SizeVerbs<Request> {
public:
    constexpr Request() : SizeVerbs(detail::Terms{}) {}
    constexpr explicit Request(const detail::Terms& terms) : SizeVerbs(terms) {}

    /// Needed when a module has several entry points; `stages` tells apart those of one name.
    constexpr Request& entryPoint(std::string_view name, VkShaderStageFlags stages = VK_SHADER_STAGE_ALL) {
        entryName_ = name;
        entryStages_ = stages;
        return *this;
    }

    /// The caller's specialization constants.
    constexpr Request& specialize(const VkSpecializationInfo& constants) {
        constants_ = constants;
        return *this;
    }

    [[nodiscard]] constexpr std::string_view entryName() const { return entryName_; }
    [[nodiscard]] constexpr VkShaderStageFlags entryStages() const { return entryStages_; }
    [[nodiscard]] constexpr const VkSpecializationInfo& constants() const { return constants_; }

private:
    std::string_view entryName_;
    VkShaderStageFlags entryStages_ = VK_SHADER_STAGE_ALL;
    VkSpecializationInfo constants_{};
};

} // namespace vksg
