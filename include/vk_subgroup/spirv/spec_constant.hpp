#pragma once

#include <cstdint>

namespace vksg {

/// A specialization constant that a module declares.
struct SpecConstant {
    enum class Kind : std::uint8_t { eBool, eInteger, eFloat };

    std::uint32_t specId = 0;
    std::uint32_t bytes = 4; ///< What a VkSpecializationMapEntry for it must have.
    Kind kind = Kind::eInteger;
    bool isSigned = false;
};

} // namespace vksg
