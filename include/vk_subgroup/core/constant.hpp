#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <span>
#include <type_traits>

namespace vksg {

/// What to do about a specialization constant that the shader does not have.
enum class IfAbsent : std::uint8_t {
    eReject,
    eIgnore, ///< Go on without the constant, which an optimizer may have removed.
};

/// A value that the application gives to one specialization constant, with the constant's id and the value's type.
struct Constant {
    /// The value's type. eBytes is raw data from a VkSpecializationInfo, and eSubgroupSize is the chosen subgroup size.
    enum class Type : std::uint8_t { eBytes, eBool, eSigned, eUnsigned, eFloat, eSubgroupSize };

    std::uint32_t id = 0;
    Type type = Type::eBytes;
    IfAbsent ifAbsent = IfAbsent::eReject;
    std::uint16_t bytes = 4;
    std::uint64_t bits = 0; ///< The value, zero-extended; 0 unless `bytes` is 1, 2, 4 or 8.

    [[nodiscard]] constexpr bool isSize() const { return type == Type::eSubgroupSize; }
    /// Whether this value overrides the earlier `other`: the ids match, and both or neither hold the subgroup size.
    [[nodiscard]] constexpr bool replaces(Constant other) const { return id == other.id && isSize() == other.isSize(); }
};

/// A specialization constant that a module declares.
struct SpecConstant {
    enum class Kind : std::uint8_t { eBool, eInteger, eFloat };

    std::uint32_t specId = 0;
    std::uint32_t bytes = 4; ///< The size that a VkSpecializationMapEntry for this constant must give.
    Kind kind = Kind::eInteger;
    bool isSigned = false;
};

namespace detail {

using Constants = std::span<const Constant>;

template <class Value>
constexpr Constant typedConstant(std::uint32_t id, Value value, IfAbsent ifAbsent) {
    using enum Constant::Type;
    if constexpr (std::same_as<Value, bool>) return {id, eBool, ifAbsent, 4, value ? 1U : 0U};
    else if constexpr (std::integral<Value>)
        return {id, std::is_signed_v<Value> ? eSigned : eUnsigned, ifAbsent, sizeof value,
                static_cast<std::make_unsigned_t<Value>>(value)};
    else if constexpr (sizeof value == 4) return {id, eFloat, ifAbsent, 4, std::bit_cast<std::uint32_t>(value)};
    else if constexpr (sizeof value == 8) return {id, eFloat, ifAbsent, 8, std::bit_cast<std::uint64_t>(value)};
    else return {id, eFloat, ifAbsent, sizeof value};
}

constexpr const Constant* findConstant(Constants constants, std::uint32_t id) {
    for (const Constant& constant : constants) {
        if (constant.id == id) return &constant;
    }
    return nullptr;
}

} // namespace detail
} // namespace vksg
