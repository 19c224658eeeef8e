#pragma once

#include "../detail/rules/specialization_rules.hpp"
#include "capabilities.hpp"

namespace vksg {

/// What the verbs have said about subgroups.
struct Terms {
    SizeSet sizes = SizeSet::all();          ///< What requireSize(), sizeBetween() and sizeIn() have left.
    std::array<std::uint8_t, 8> preferred{}; ///< Distinct sizes in order, then zeros.
    std::optional<std::uint32_t> clampTo{};
    bool namesSizes = false; ///< A size verb was given, which promises a truthful gl_SubgroupSize.
    bool full = false;
    bool hasSizeConstant = false;
    bool guardedClusters = false;
    bool defaultSize = false; ///< Of `sizes`, only the device's default is accepted.

    [[nodiscard]] constexpr SizeSet accepted() const { return sizes; }

    /// These terms on one device: requireDefaultSize() becomes requireSize() of that device's default.
    [[nodiscard]] constexpr Terms on(const Capabilities& device) const {
        Terms terms = *this;
        const auto size = SubgroupSize::from(device.subgroupSize);
        if (defaultSize) terms.sizes = size ? sizes & SizeSet{*size} : SizeSet{};
        return terms;
    }
};

namespace detail {

/// The verbs of Request and StageBuilder. Size verbs only ever narrow the sizes that are accepted, whether repeated
/// or not. On a temporary each returns a value, so that no reference can dangle.
template <class Self>
class Verbs {
public:
    /// Exactly this size, or a rejection.
    constexpr Self& requireSize(SubgroupSize size) & { return narrow({size}); }

    /// Requires a size that is known only at run time, as in requireSize(SubgroupSize::from(lanes)).
    /// If that number is no subgroup size, the request is rejected.
    constexpr Self& requireSize(std::same_as<std::optional<SubgroupSize>> auto size) & {
        if (size) return narrow({*size});
        fail(Error{.code = ErrorCode::eInvalidSize,
                   .wording = {"The required subgroup size is no power of two from 1 to 128", "Require one that is"}});
        return self();
    }

    /// Requires exactly the device's default `subgroupSize`, for a shader that was generated or specialized for it.
    constexpr Self& requireDefaultSize() & { return anySize().turnOn(terms_.defaultSize); }

    /// The sizes that the shader is correct for, both ends included.
    constexpr Self& sizeBetween(SubgroupSize smallest, SubgroupSize largest) & {
        if (smallest > largest) contradict("The ends of sizeBetween() are in the wrong order", {});
        return narrow(SizeSet::between(smallest, largest));
    }

    /// The sizes that the shader is correct for, one by one, as in sizeIn({32, 128}).
    constexpr Self& sizeIn(SizeSet sizes) & {
        if (sizes.empty()) contradict("The set given to sizeIn() is empty", {});
        return narrow(sizes);
    }

    /// The legal size nearest to `lanes` by ratio; a tie goes up. It replaces an earlier clampSize().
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
        return specialize(typedConstant(id, value, ifAbsent));
    }

    /// The same from its bits, as for a float of 16 bits.
    constexpr Self& specialize(const Constant& constant) & {
        self().setConstant(constant);
        return constant.isSize() ? turnOn(terms_.hasSizeConstant) : self();
    }

    /// Copies all of these constants. As in Vulkan, the shader need not have them. Takes a vk::SpecializationInfo too.
    Self& specialize(const VkSpecializationInfo& constants) & {
        fail(readSpecialization(constants, [this](const Constant& one) { specialize(one); }));
        return self();
    }

    /// Needed when a module has several entry points. `stages`, in C or Vulkan-Hpp, tells apart those of one name.
    constexpr Self& entryPoint(std::string_view name, StageFlags stages = VK_SHADER_STAGE_ALL) & {
        self().setEntryName(name);
        entryStages_ = stages;
        return self();
    }

    constexpr Self requireSize(SubgroupSize size) && { return std::move(requireSize(size)); }
    constexpr Self requireSize(std::same_as<std::optional<SubgroupSize>> auto size) && {
        return std::move(requireSize(size));
    }
    constexpr Self requireDefaultSize() && { return std::move(requireDefaultSize()); }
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
    constexpr Self entryPoint(std::string_view name, StageFlags stages = VK_SHADER_STAGE_ALL) && {
        return std::move(entryPoint(name, stages));
    }

    [[nodiscard]] constexpr Terms terms() const { return terms_; }
    [[nodiscard]] constexpr StageFlags entryStages() const { return entryStages_; }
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
    constexpr Self& narrow(SizeSet sizes) {
        if ((terms_.sizes & sizes).empty())
            contradict("One size verb accepts only {sizes}, and another only {accepted}", sizes);
        terms_.sizes = terms_.sizes & sizes;
        return anySize();
    }
    constexpr void contradict(const char* cause, SizeSet sizes) {
        fail(Error{.code = ErrorCode::eContradiction,
                   .wording = {cause, "Correct the request"},
                   .sizes = terms_.sizes,
                   .accepted = sizes});
    }
    constexpr void fail(const std::optional<Error>& error) {
        if (!mistake_) mistake_ = error;
    }

    Terms terms_;
    StageFlags entryStages_ = VK_SHADER_STAGE_ALL;
    std::optional<Error> mistake_;
};

} // namespace detail
} // namespace vksg
