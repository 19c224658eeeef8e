#pragma once

#include "../../core/constant.hpp"
#include "../../core/error.hpp"

#include <vulkan/vulkan_core.h>

#include <cstring>

/// Reads a VkSpecializationInfo, and checks the rules on it that do not depend on the shader.
namespace vksg::detail {

/// Calls `use` with a zero of the unsigned type that has `bytes` bytes, if there is one.
template <class Use>
void withUnsignedType(std::size_t bytes, Use use) {
    if (bytes == 1) use(std::uint8_t{});
    if (bytes == 2) use(std::uint16_t{});
    if (bytes == 4) use(std::uint32_t{});
    if (bytes == 8) use(std::uint64_t{});
}

inline Violation checkEntry(const VkSpecializationInfo& info, std::uint32_t index) {
    const VkSpecializationMapEntry& entry = info.pMapEntries[index];
    const std::size_t dataSize = info.pData == nullptr ? 0 : info.dataSize;
    if (entry.offset >= dataSize || entry.size > dataSize - entry.offset) {
        return Error{.code = ErrorCode::eConstantOutsideData,
                     .vuid = entry.offset >= dataSize ? "VUID-VkSpecializationInfo-offset-00773"
                                                      : "VUID-VkSpecializationInfo-pMapEntries-00774",
                     .wording = {"Specialization constant {id}, at offset {found}, does not lie within the {allowed} "
                                 "bytes of data",
                                 "Correct the entry's offset and size, or dataSize"},
                     .found = entry.offset,
                     .allowed = dataSize,
                     .id = entry.constantID};
    }
    for (const VkSpecializationMapEntry& earlier : std::span{info.pMapEntries, index}) {
        if (earlier.constantID != entry.constantID) continue;
        return Error{.code = ErrorCode::eConstantRepeated,
                     .vuid = "VUID-VkSpecializationInfo-constantID-04911",
                     .wording = {"Specialization constant {id} is given twice", "Keep one of the entries"},
                     .id = entry.constantID};
    }
    return {};
}

/// Calls `take` with each Constant, up to the first entry that breaks a rule.
template <class Take>
Violation readSpecialization(const VkSpecializationInfo& info, Take take) {
    if (info.mapEntryCount != 0 && info.pMapEntries == nullptr) {
        return Error{.code = ErrorCode::eConstantOutsideData,
                     .vuid = "VUID-VkSpecializationInfo-pMapEntries-parameter",
                     .wording = {"mapEntryCount is {found}, but pMapEntries is null", "Point it at the entries"},
                     .found = info.mapEntryCount};
    }
    for (std::uint32_t index = 0; index < info.mapEntryCount; ++index) {
        if (Violation violation = checkEntry(info, index)) return violation;
        const VkSpecializationMapEntry& entry = info.pMapEntries[index];
        Constant constant{.id = entry.constantID,
                          .ifAbsent = IfAbsent::eIgnore,
                          .bytes = static_cast<std::uint16_t>(entry.size < UINT16_MAX ? entry.size : UINT16_MAX)};
        withUnsignedType(entry.size, [&](auto value) {
            std::memcpy(&value, static_cast<const char*>(info.pData) + entry.offset, sizeof value);
            constant.bits = value;
        });
        take(constant);
    }
    return {};
}

} // namespace vksg::detail
