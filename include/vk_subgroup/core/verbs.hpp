#pragma once

#include "../detail/rules/specialization_rules.hpp"
#include "constant.hpp"
#include "size_set.hpp"

#include <array>

namespace vksg {

/// What the verbs have said about subgroups.
struct Terms {
    SizeSet required = SizeSet::all();       ///< From requireSize().
    SizeSet range = SizeSet::all();          ///< From sizeBetween().
    SizeSet listed = SizeSet::all();         ///< From sizeIn().
    std::array<std::uint8_t, 8> preferred{}; ///< Distinct sizes in order, then zeros.
    std::optional<std::uint32_t> clampTo{};
    bool namesSizes = false; ///< A size verb was given, which promises a truthful gl_SubgroupSize.
    bool full = false;
    bool hasSizeConstant = false;
    bool guardedClusters = false;

    [[nodiscard]] constexpr SizeSet accepted() const { return required & range & listed; }
};

/// The verbs of Request and StageBuilder. Different size verbs narrow each other, and a repeated one replaces its
/// earlier value, except preferSize(). On a temporary each returns a value, so that no reference can dangle.
template <class Self>
class Verbs {
public:
    /// Exactly this size, or a rejection.
    constexpr Self& requireSize(SubgroupSize size) & {
        terms_.required = {size};
        return anySize();
    }

    /// The sizes that the shader is correct for, both ends included.
    constexpr Self& sizeBetween(SubgroupSize smallest, SubgroupSize largest) & {
        terms_.range = SizeSet::between(smallest, largest);
        return anySize();
    }

    /// The sizes that the shader is correct for, one by one, as in sizeIn({32, 128}).
    constexpr Self& sizeIn(SizeSet sizes) & {
        terms_.listed = sizes;
        return anySize();
    }

    /// The legal size nearest to `lanes` by ratio; a tie goes up.
    constexpr Self& clampSize(std::uint32_t lanes) & {
        terms_.clampTo = lanes;
        return anySize();
    }

    /// Tried first; repeat it for an order. It is never a reason to reject.
    constexpr Self& preferSize(SubgroupSize size) & {
        for (std::uint8_t& slot : terms_.preferred) {
            if (slot == 0) slot = static_cast<std::uint8_t>(size.value());
            if (size == slot) break;
        }
        return anySize();
    }

    /// The shader is correct for every size that no other verb rules out, so the driver may choose.
    constexpr Self& anySize() & { return turnOn(terms_.namesSizes); }

    /// Every lane must be active, or a rejection.
    constexpr Self& fullSubgroups() & { return turnOn(terms_.full); }

    /// The shader never runs a cluster that is larger than its subgroup, by a guard that the reader cannot follow.
    constexpr Self& guardedClusters() & { return turnOn(terms_.guardedClusters); }

    /// The chosen size goes into this specialization constant, so one exact size is needed. Repeat it for several.
    constexpr Self& sizeConstant(std::uint32_t id, IfAbsent ifAbsent = IfAbsent::eReject) & {
        return specialize(Constant{id, Constant::Type::eSubgroupSize, ifAbsent});
    }

    /// Sets one specialization constant, replacing an earlier value. It is rejected unless it fits the shader's type.
    template <class Value>
        requires std::is_arithmetic_v<Value>
    constexpr Self& specialize(std::uint32_t id, Value value, IfAbsent ifAbsent = IfAbsent::eReject) & {
        return specialize(detail::typedConstant(id, value, ifAbsent));
    }

    /// The same from its bits, as for a float of 16 bits.
    constexpr Self& specialize(const Constant& constant) & {
        self().setConstant(constant);
        return constant.isSize() ? turnOn(terms_.hasSizeConstant) : self();
    }

    /// Copies all of these constants. As in Vulkan, the shader need not have them. Takes a vk::SpecializationInfo too.
    Self& specialize(const VkSpecializationInfo& constants) & {
        fail(detail::readSpecialization(constants, [this](const Constant& one) { specialize(one); }));
        return self();
    }

    /// Needed when a module has several entry points. `stages`, in C or Vulkan-Hpp, tells apart those of one name.
    template <class Stages = VkShaderStageFlags>
    constexpr Self& entryPoint(std::string_view name, Stages stages = VK_SHADER_STAGE_ALL) & {
        self().setEntryName(name);
        entryStages_ = static_cast<VkShaderStageFlags>(stages);
        return self();
    }

    constexpr Self requireSize(SubgroupSize size) && { return std::move(requireSize(size)); }
    constexpr Self sizeBetween(SubgroupSize from, SubgroupSize to) && { return std::move(sizeBetween(from, to)); }
    constexpr Self sizeIn(SizeSet sizes) && { return std::move(sizeIn(sizes)); }
    constexpr Self clampSize(std::uint32_t lanes) && { return std::move(clampSize(lanes)); }
    constexpr Self preferSize(SubgroupSize size) && { return std::move(preferSize(size)); }
    constexpr Self anySize() && { return std::move(anySize()); }
    constexpr Self fullSubgroups() && { return std::move(fullSubgroups()); }
    constexpr Self guardedClusters() && { return std::move(guardedClusters()); }
    constexpr Self sizeConstant(std::uint32_t id, IfAbsent ifAbsent = IfAbsent::eReject) && {
        return std::move(sizeConstant(id, ifAbsent));
    }
    template <class Value>
    constexpr Self specialize(std::uint32_t id, Value value, IfAbsent ifAbsent = IfAbsent::eReject) && {
        return std::move(specialize(id, value, ifAbsent));
    }
    constexpr Self specialize(const Constant& constant) && { return std::move(specialize(constant)); }
    Self specialize(const VkSpecializationInfo& constants) && { return std::move(specialize(constants)); }
    template <class Stages = VkShaderStageFlags>
    constexpr Self entryPoint(std::string_view name, Stages stages = VK_SHADER_STAGE_ALL) && {
        return std::move(entryPoint(name, stages));
    }

    [[nodiscard]] constexpr Terms terms() const { return terms_; }
    [[nodiscard]] constexpr VkShaderStageFlags entryStages() const { return entryStages_; }
    /// The first thing that a verb was given and could not take. Every decision reports it.
    [[nodiscard]] constexpr std::optional<Error> mistake() const { return mistake_; }

private:
    friend Self;
    constexpr explicit Verbs(const Terms& terms = {}) : terms_(terms) {}
    constexpr Self& self() { return static_cast<Self&>(*this); }
    constexpr Self& turnOn(bool& term) {
        term = true;
        return self();
    }
    constexpr void fail(const std::optional<Error>& error) {
        if (!mistake_) mistake_ = error;
    }

    Terms terms_;
    VkShaderStageFlags entryStages_ = VK_SHADER_STAGE_ALL;
    std::optional<Error> mistake_;
};

} // namespace vksg
