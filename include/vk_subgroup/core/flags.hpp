#pragma once

#include <vulkan/vulkan_core.h>

#include <bit>
#include <concepts>
#include <string_view>
#include <type_traits>

namespace vksg {
namespace detail {

/// Whether `Enum` is Vulkan-Hpp's version of the C enum `Bit`. Testing for an enumerator avoids including vulkan.hpp.
template <class Enum, class Bit>
concept HppBit =
    std::is_enum_v<Enum> && ((std::same_as<Bit, VkShaderStageFlagBits> && requires { Enum::eTessellationControl; }) ||
                             (std::same_as<Bit, VkSubgroupFeatureFlagBits> && requires { Enum::eShuffleRelative; }));

template <class Mask, class Bit>
inline constexpr bool isHppMask = false;
template <template <class> class Mask, class Enum, class Bit>
    requires HppBit<Enum, Bit> && std::same_as<typename Mask<Enum>::MaskType, VkFlags>
inline constexpr bool isHppMask<Mask<Enum>, Bit> = true;

template <class Type, class Bit>
concept HppBits = HppBit<Type, Bit> || isHppMask<Type, Bit>;

/// Wraps one `Bit` of the C API or a mask of them, and converts from and to the matching types of Vulkan-Hpp.
template <class Bit, class Value>
class Flags {
    static constexpr bool isMask = !std::is_enum_v<Value>;
    using Mask = Flags<Bit, VkFlags>;

public:
    constexpr Flags() = default;
    constexpr Flags(Value value) : value_(value) {}
    template <HppBits<Bit> Hpp>
        requires(isMask || std::is_enum_v<Hpp>)
    constexpr Flags(Hpp value) : value_(static_cast<Value>(static_cast<VkFlags>(value))) {}
    template <std::same_as<Bit> Single>
    constexpr Flags(Flags<Bit, Single> bit) : value_(bit.value()) {}

    [[nodiscard]] constexpr Value value() const { return value_; }
    constexpr operator Value() const { return value_; }
    template <HppBits<Bit> Hpp>
        requires(!isMask || !std::is_enum_v<Hpp>)
    constexpr operator Hpp() const {
        return static_cast<Hpp>(static_cast<VkFlags>(value_));
    }

    constexpr Flags& operator&=(Flags other) { return *this = value_ & other.value_; }
    constexpr Flags& operator|=(Flags other) { return *this = value_ | other.value_; }
    constexpr Flags& operator^=(Flags other) { return *this = value_ ^ other.value_; }

    // These operators are for Vulkan-Hpp's types. The C API's types use the built-in operators, through conversion.
    friend constexpr Mask operator&(Flags a, HppBits<Bit> auto b) { return Mask{a} &= b; }
    friend constexpr Mask operator&(HppBits<Bit> auto a, Flags b) { return b & a; }
    friend constexpr Mask operator|(Flags a, HppBits<Bit> auto b) { return Mask{a} |= b; }
    friend constexpr Mask operator|(HppBits<Bit> auto a, Flags b) { return b | a; }
    friend constexpr bool operator==(Flags a, HppBits<Bit> auto b) { return Mask{a}.value() == Mask{b}.value(); }

private:
    Value value_{};
};

// Subgroup feature bits are given by number here, since headers before 1.3.276 lack the rotate bits.
inline constexpr VkSubgroupFeatureFlags partitionedBit = 0x100;
inline constexpr VkSubgroupFeatureFlags rotateBit = 0x200;
inline constexpr VkSubgroupFeatureFlags rotateClusteredBit = 0x400;
/// The subgroup feature bits of the operations that take a cluster size.
inline constexpr VkSubgroupFeatureFlags clusterBits = VK_SUBGROUP_FEATURE_CLUSTERED_BIT | rotateClusteredBit;

constexpr bool has(VkFlags mask, VkFlags bits) { return (mask & bits) != 0; }

constexpr std::string_view nameOfLowestBit(VkFlags mask, std::initializer_list<const char*> names) {
    const auto index = static_cast<std::size_t>(std::countr_zero(mask));
    return index < names.size() ? names.begin()[index] : "";
}

} // namespace detail

/// One shader stage. It converts from and to both VkShaderStageFlagBits and vk::ShaderStageFlagBits.
using ShaderStage = detail::Flags<VkShaderStageFlagBits, VkShaderStageFlagBits>;
/// A mask of stages. It converts from and to both VkShaderStageFlags and vk::ShaderStageFlags.
using StageFlags = detail::Flags<VkShaderStageFlagBits, VkFlags>;
/// A mask of subgroup operations. It converts from and to both VkSubgroupFeatureFlags and vk::SubgroupFeatureFlags.
using OperationFlags = detail::Flags<VkSubgroupFeatureFlagBits, VkFlags>;

/// The name of the lowest stage in a mask, such as "compute". It is empty for a bit that is no stage.
[[nodiscard]] constexpr std::string_view stageName(StageFlags stage) {
    return detail::nameOfLowestBit(stage, {"vertex", "tessellation-control", "tessellation-evaluation", "geometry",
                                           "fragment", "compute", "task", "mesh", "raygen", "any-hit", "closest-hit",
                                           "miss", "intersection", "callable"});
}

/// The name of the lowest subgroup operation in a mask, such as "ballot". It is empty for an unknown bit.
[[nodiscard]] constexpr std::string_view operationName(OperationFlags operation) {
    return detail::nameOfLowestBit(operation, {"basic", "vote", "arithmetic", "ballot", "shuffle", "shuffle-relative",
                                               "clustered", "quad", "partitioned", "rotate", "rotate-clustered"});
}

} // namespace vksg
