#pragma once

#include "../../core/constant.hpp"
#include "../../core/error.hpp"

#include <vulkan/vulkan_core.h>

#include <cstring>

/// Validates a VkSpecializationInfo, and checks each value against the type that the shader declares for it.
namespace vksg::detail {

/// Calls `use` with a zero of the unsigned type that has `bytes` bytes, if there is one.
void withUnsignedType(std::size_t bytes, auto use) {
    if (bytes == 1) use(std::uint8_t{});
    if (bytes == 2) use(std::uint16_t{});
    if (bytes == 4) use(std::uint32_t{});
    if (bytes == 8) use(std::uint64_t{});
}

inline Violation checkEntry(const VkSpecializationInfo& info, std::uint32_t index) {
    const VkSpecializationMapEntry& entry = info.pMapEntries[index];
    const std::size_t dataSize = info.pData == nullptr ? 0 : info.dataSize;
    if (entry.offset >= dataSize || entry.size > dataSize - entry.offset) {
        return errorOf(
            {eConstantOutsideData, entry.offset >= dataSize ? "VUID-VkSpecializationInfo-offset-00773"
                                                            : "VUID-VkSpecializationInfo-pMapEntries-00774"},
            {.found = entry.offset, .allowed = dataSize, .id = entry.constantID},
            "Specialization constant {id}, at offset {found}, does not lie within the {allowed} bytes of data",
            "Correct the entry's offset and size, or dataSize");
    }
    for (const VkSpecializationMapEntry& earlier : std::span{info.pMapEntries, index}) {
        if (earlier.constantID != entry.constantID) continue;
        return errorOf({eConstantRepeated, "VUID-VkSpecializationInfo-constantID-04911"}, {.id = entry.constantID},
                       "Specialization constant {id} is given twice", "Keep one of the entries");
    }
    return {};
}

/// Calls `take` with each map entry of `info` as a Constant. It stops at the first invalid entry and returns its error.
Violation readSpecialization(const VkSpecializationInfo& info, auto take) {
    if (info.mapEntryCount != 0 && info.pMapEntries == nullptr) {
        return errorOf({eConstantOutsideData, "VUID-VkSpecializationInfo-pMapEntries-parameter"},
                       {.found = info.mapEntryCount}, "mapEntryCount is {found}, but pMapEntries is null",
                       "Point it at the entries");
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

inline Violation checkSizeConstantsAreFree(Constants constants) {
    for (const Constant& constant : constants) {
        if (findConstant(constants, constant.id) == &constant) continue;
        return errorOf({eConstantRepeated}, {.id = constant.id},
                       "Specialization constant {id} is given a value and is also a size constant",
                       "Leave it out of {specialize}: the chosen size goes there");
    }
    return {};
}

/// Whether a value suits a constant's declared type: integers and floats never mix, and the value must keep its sign.
constexpr bool fitsType(const Constant& given, const SpecConstant& declared) {
    using Type = Constant::Type;
    if (given.type == Type::eBytes) return true;
    if ((given.type == Type::eFloat) != (declared.kind == SpecConstant::Kind::eFloat)) return false;
    if (declared.kind == SpecConstant::Kind::eBool) return given.bits <= 1;
    if (given.type == Type::eFloat || given.bytes != declared.bytes || given.bytes > 8) return true;
    return (given.type == Type::eSigned) == declared.isSigned || given.bits >> (8U * given.bytes - 1) == 0;
}

constexpr std::string_view typeName(const SpecConstant& constant) {
    if (constant.kind == SpecConstant::Kind::eBool) return "a bool";
    if (constant.kind == SpecConstant::Kind::eFloat) return "a float";
    return constant.isSigned ? "a signed integer" : "an unsigned integer";
}

inline Violation checkConstant(const Constant& given, const SpecConstant& declared) {
    if (given.isSize() && (declared.kind != SpecConstant::Kind::eInteger || given.bytes != declared.bytes)) {
        return errorOf({eSizeConstantNotInteger}, {.id = given.id},
                       "Specialization constant {id} is not of one integer type, so it cannot hold the subgroup size",
                       "Pass the id of an integer constant to {sizeConstant}");
    }
    if (given.bytes != declared.bytes) {
        return errorOf(
            {eConstantWrongSize, "VUID-VkSpecializationMapEntry-constantID-00776"},
            {.found = given.bytes, .allowed = declared.bytes, .id = given.id, .name = typeName(declared)},
            "Specialization constant {id} is given {found} bytes, but in the shader it is {name} of {allowed} bytes",
            "Pass a value of that type");
    }
    if (fitsType(given, declared)) return {};
    return errorOf({eConstantWrongType}, {.id = given.id, .name = typeName(declared)},
                   "Specialization constant {id} is {name} in the shader, and the value given is not",
                   "Pass a value of that type");
}

} // namespace vksg::detail
