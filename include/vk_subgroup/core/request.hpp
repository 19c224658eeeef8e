#pragma once

#include "../detail/rules/constant_rules.hpp"
#include "capabilities.hpp"

namespace vksg {

/// A shader's subgroup requirements as plain data, as recorded by setters such as requireSize() and fullSubgroups().
struct Terms {
    SizeSet sizes = SizeSet::all();          ///< The subgroup sizes that the caller accepts for the shader.
    std::array<std::uint8_t, 8> preferred{}; ///< The subgroup sizes to try first, in order, padded with zeros.
    std::optional<std::uint32_t> clampTo{};
    bool namesSizes = false; ///< Whether the caller stated subgroup sizes, so gl_SubgroupSize must be accurate.
    bool full = false;
    bool hasSizeConstant = false;
    bool guardedClusters = false;
    bool defaultSize = false; ///< Whether the shader must run at the device's default subgroupSize.

    [[nodiscard]] constexpr SizeSet accepted() const { return sizes; }

    /// A copy of these requirements in which requireDefaultSize() is resolved to the default size of `device`.
    [[nodiscard]] constexpr Terms on(const Capabilities& device) const {
        Terms terms = *this;
        const auto size = SubgroupSize::from(device.subgroupSize);
        if (defaultSize) terms.sizes = size ? sizes & SizeSet{*size} : SizeSet{};
        return terms;
    }
};

namespace detail {

/// The chainable setters by which Request and StageBuilder record a shader's subgroup requirements. No setter widens
/// the set of accepted sizes. Called on a temporary, each returns a value and not a reference, so nothing can dangle.
template <class Self>
class Verbs {
public:
    /// Requires exactly this subgroup size. The request is rejected on a device that cannot guarantee it.
    constexpr Self& requireSize(SubgroupSize size) & { return narrow({size}); }

    /// Requires a subgroup size that is known only at run time, as in requireSize(SubgroupSize::from(lanes)). If `size`
    /// is empty, because the number was no valid subgroup size, the request is rejected.
    constexpr Self& requireSize(std::same_as<std::optional<SubgroupSize>> auto size) & {
        if (size) return narrow({*size});
        return fail(errorOf({eInvalidSize}, "The required subgroup size is no power of two from 1 to 128",
                            "Require one that is"));
    }

    /// Requires exactly the device's default `subgroupSize`, for a shader that was generated or specialized for it.
    constexpr Self& requireDefaultSize() & { return anySize().turnOn(terms_.defaultSize); }

    /// Accepts only the subgroup sizes in this range, both ends included. The shader must be right at all of them.
    constexpr Self& sizeBetween(SubgroupSize smallest, SubgroupSize largest) & {
        if (smallest > largest) contradict("The ends of sizeBetween() are in the wrong order", {});
        return narrow(SizeSet::between(smallest, largest));
    }

    /// Accepts only the listed subgroup sizes, as in sizeIn({32, 128}). The shader must be right at all of them.
    constexpr Self& sizeIn(SizeSet sizes) & {
        if (sizes.empty()) contradict("The set given to sizeIn() is empty", {});
        return narrow(sizes);
    }

    /// Picks the legal subgroup size nearest to `lanes` by ratio; a tie goes to the larger. It rules out no size.
    constexpr Self& clampSize(std::uint32_t lanes) & {
        terms_.clampTo = lanes;
        return anySize();
    }

    /// Tries this subgroup size first, without ruling out any other. Further calls add the next choices, in order.
    constexpr Self& preferSize(SubgroupSize size) & {
        for (std::uint8_t& slot : terms_.preferred) {
            if (slot == 0) slot = static_cast<std::uint8_t>(size.value());
            if (size == slot) break;
        }
        return anySize();
    }

    /// Says that the shader is right at every subgroup size that no other call rules out, so the driver may choose.
    constexpr Self& anySize() & { return turnOn(terms_.namesSizes); }

    /// Requires that every lane of every subgroup starts active.
    constexpr Self& fullSubgroups() & { return turnOn(terms_.full); }

    /// Skips the check of cluster sizes, for a shader that itself avoids clusters larger than its subgroup.
    constexpr Self& guardedClusters() & { return turnOn(terms_.guardedClusters); }

    /// Makes the shader run at a single subgroup size, and writes that size to constant `id`. Call it once per id.
    constexpr Self& sizeConstant(std::uint32_t id, IfAbsent ifAbsent = IfAbsent::eReject) & {
        return specialize(Constant{id, Constant::Type::eSubgroupSize, ifAbsent});
    }

    /// Sets one specialization constant, replacing an earlier value. It is rejected unless it fits the shader's type.
    template <class Value>
        requires std::is_arithmetic_v<Value>
    constexpr Self& specialize(std::uint32_t id, Value value, IfAbsent ifAbsent = IfAbsent::eReject) & {
        return specialize(typedConstant(id, value, ifAbsent));
    }

    /// Sets one specialization constant from its raw bits, as is needed for a 16-bit float.
    constexpr Self& specialize(const Constant& constant) & {
        self().setConstant(constant);
        return constant.isSize() ? turnOn(terms_.hasSizeConstant) : self();
    }

    /// Copies these constants from a C or Vulkan-Hpp struct. As in Vulkan, the shader need not have all the ids.
    Self& specialize(const VkSpecializationInfo& constants) & {
        return fail(readSpecialization(constants, [this](const Constant& one) { specialize(one); }));
    }

    /// Picks one of a module's entry points. `stages` tells apart entry points that share a name.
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
    constexpr Self specialize(std::uint32_t id, auto value, IfAbsent ifAbsent = IfAbsent::eReject) && {
        return std::move(specialize(id, value, ifAbsent));
    }
    constexpr Self specialize(const Constant& constant) && { return std::move(specialize(constant)); }
    Self specialize(const VkSpecializationInfo& constants) && { return std::move(specialize(constants)); }
    constexpr Self entryPoint(std::string_view name, StageFlags stages = VK_SHADER_STAGE_ALL) && {
        return std::move(entryPoint(name, stages));
    }

    [[nodiscard]] constexpr Terms terms() const { return terms_; }
    [[nodiscard]] constexpr StageFlags entryStages() const { return entryStages_; }
    /// The first error that a setter found in its arguments. Setters cannot fail, so build() or choose() returns it.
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
        fail(errorOf({eContradiction}, {.sizes = terms_.sizes, .accepted = sizes}, cause, "Correct the request"));
    }
    constexpr Self& fail(const std::optional<Error>& error) {
        if (!mistake_) mistake_ = error;
        return self();
    }

    Terms terms_;
    StageFlags entryStages_ = VK_SHADER_STAGE_ALL;
    std::optional<Error> mistake_;
};

} // namespace detail

struct EmulatingRequest;

/// What a shader needs of its subgroups, with its specialization constants and entry point. A Request can be constexpr,
/// so it holds only 128 constants and a name of 255 bytes. A StageBuilder has the same setters and no such limit.
class Request : public detail::Verbs<Request> {
public:
    constexpr Request() = default;
    constexpr explicit Request(const Terms& terms) : Verbs(terms) {}

    [[nodiscard]] constexpr std::string_view entryName() const& { return name_.data(); }
    [[nodiscard]] constexpr std::span<const Constant> constants() const& { return {constants_.data(), count_}; }
    void entryName() const&& = delete; // Keep the request in a variable: the result points into it.
    void constants() const&& = delete; // Keep the request in a variable: the result points into it.

    /// Returns a copy of this request that allows the subgroup size to be emulated. Call it after all other setters.
    [[nodiscard]] constexpr EmulatingRequest orEmulate() const;

private:
    friend Verbs;

    constexpr void setEntryName(std::string_view name) {
        name_ = {};
        if (name.size() >= name_.size()) overflow("bytes of an entry point's name", name_.size() - 1);
        else std::char_traits<char>::copy(name_.data(), name.data(), name.size());
    }

    constexpr void setConstant(const Constant& constant) {
        std::size_t index = 0;
        while (index < count_ && !constant.replaces(constants_[index])) ++index;
        if (index == constants_.size()) overflow("specialization constants", constants_.size());
        else constants_[index] = constant;
        if (index == count_ && count_ < constants_.size()) ++count_;
    }

    constexpr void overflow(std::string_view what, std::size_t room) {
        fail(detail::errorOf({ErrorCode::eOverLimit}, {.allowed = room, .name = what},
                             "A Request holds at most {allowed} {name}", "{makeRoom}"));
    }

    std::array<char, 256> name_{};
    std::array<Constant, 128> constants_{};
    std::size_t count_ = 0;
};

/// Subgroup requirements that may be met by rewriting the shader. Only a builder that can emulate accepts this type.
struct EmulatingRequest {
    Request request;
};

constexpr EmulatingRequest Request::orEmulate() const { return {*this}; }

} // namespace vksg
