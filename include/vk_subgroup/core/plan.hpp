#pragma once

#include "capabilities.hpp"

namespace vksg {

/// The required subgroup size and the two subgroup flags of a stage's create info. The combination may be invalid.
struct Controls {
    std::optional<std::uint32_t> requiredSize{};
    bool allowVarying = false;
    bool requireFull = false;

    friend constexpr bool operator==(const Controls&, const Controls&) = default;
};

/// Describes how a shader was rewritten to act as if its subgroup size differed from the hardware's.
struct Emulation {
    enum class Method : std::uint8_t {
        eSplit, ///< Each hardware subgroup holds one or more emulated subgroups.
        eJoin,  ///< Several hardware subgroups act as one emulated subgroup, through shared memory.
    };

    Method method = Method::eSplit;
    SubgroupSize hardwareSize = 1;  ///< The hardware's subgroup size, or 1 if its subgroups are not used.
    std::uint32_t sharedMemory = 0; ///< The bytes of shared memory that emulation adds to the shader.

    friend constexpr bool operator==(const Emulation&, const Emulation&) = default;
};

/// The subgroup settings to put in a stage's create info, and the subgroup sizes that they guarantee.
struct Plan {
    std::optional<SubgroupSize> requiredSize{}; ///< The requiredSubgroupSize to chain, if one is needed.
    bool allowVarying = false;                  ///< Whether to set the ALLOW_VARYING_SUBGROUP_SIZE flag.
    bool requireFull = false;                   ///< Whether to set the REQUIRE_FULL_SUBGROUPS flag.

    SubgroupSize minSize = 1;       ///< The smallest subgroup size that the driver may run.
    SubgroupSize maxSize = 128;     ///< The largest subgroup size that the driver may run.
    bool full = false;              ///< Whether every lane of every subgroup is guaranteed to start active.
    Workgroup workgroup{};          ///< The specialized workgroup size; zeros if there is none or it is unknown.
    std::uint32_t minSubgroups = 0; ///< The fewest subgroups in a workgroup.
    std::uint32_t maxSubgroups = 0; ///< The most subgroups in a workgroup. Unless `full`, it is the invocation count.
    bool differsFromWish = false;   ///< Whether the subgroup size may differ from the caller's first preference.

    /// Set if the shader was rewritten to emulate a subgroup size. The required size and the flags then apply to the
    /// hardware, and the other members describe the emulated subgroups.
    std::optional<Emulation> emulation{};

    /// The subgroup size that the shader is guaranteed to run at; empty if the driver may choose among several.
    [[nodiscard]] constexpr std::optional<SubgroupSize> size() const {
        return minSize == maxSize ? std::optional{minSize} : std::nullopt;
    }

    [[nodiscard]] constexpr Controls controls() const {
        return {requiredSize ? std::optional{requiredSize->value()} : std::nullopt, allowVarying, requireFull};
    }

    /// The plan as text, such as "full subgroups of 32, size required, require-full flag".
    [[nodiscard]] std::string toString() const {
        std::string text = full ? "full subgroups of " : "subgroups of ";
        text += SizeSet::between(minSize, maxSize).toString();
        if (emulation) {
            const std::string how = emulation->method == Emulation::Method::eJoin ? "by joining" : "within";
            if (emulation->hardwareSize == 1) text += ", emulated without the hardware's subgroups";
            else text += ", emulated " + how + " subgroups of " + std::to_string(emulation->hardwareSize.value());
            if (emulation->sharedMemory != 0)
                text += ", with " + std::to_string(emulation->sharedMemory) + " more bytes of shared memory";
        }
        if (requiredSize) text += ", size required";
        if (allowVarying) text += ", allow-varying flag";
        if (requireFull) text += ", require-full flag";
        return text;
    }

    friend constexpr bool operator==(const Plan&, const Plan&) = default;
};

std::ostream& operator<<(std::ostream& out, const std::same_as<Plan> auto& plan) { return out << plan.toString(); }

} // namespace vksg
