#pragma once

#include "../../core/constant.hpp"
#include "../../core/error.hpp"

#include <set>

/// Checks a request's specialization constants against the constants that a module declares.
namespace vksg::detail {

inline Violation checkSizeConstantsAreFree(Constants constants) {
    for (const Constant& constant : constants) {
        if (findConstant(constants, constant.id) == &constant) continue;
        return Error{.code = ErrorCode::eConstantRepeated,
                     .wording = {"Specialization constant {id} is given a value and is also a size constant",
                                 "Leave it out of {specialize}: the chosen size goes there"},
                     .id = constant.id};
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
        return Error{.code = ErrorCode::eSizeConstantNotInteger,
                     .wording = {"Specialization constant {id} is not of one integer type, so it cannot hold the "
                                 "subgroup size",
                                 "Pass the id of an integer constant to {sizeConstant}"},
                     .id = given.id};
    }
    if (given.bytes != declared.bytes) {
        return Error{.code = ErrorCode::eConstantWrongSize,
                     .vuid = "VUID-VkSpecializationMapEntry-constantID-00776",
                     .wording = {"Specialization constant {id} is given {found} bytes, but in the shader it is {name} "
                                 "of {allowed} bytes",
                                 "Pass a value of that type"},
                     .found = given.bytes,
                     .allowed = declared.bytes,
                     .id = given.id,
                     .name = typeName(declared)};
    }
    if (fitsType(given, declared)) return {};
    return Error{.code = ErrorCode::eConstantWrongType,
                 .wording = {"Specialization constant {id} is {name} in the shader, and the value given is not",
                             "Pass a value of that type"},
                 .id = given.id,
                 .name = typeName(declared)};
}

inline Error noSuchConstant(std::uint32_t id, std::span<const SpecConstant> declared) {
    std::set<std::uint32_t> ids;
    for (const SpecConstant& constant : declared) ids.insert(constant.specId);
    std::string list;
    for (const std::uint32_t each : ids) list.append(list.empty() ? "" : ", ").append(std::to_string(each));
    return {.code = ErrorCode::eNoSuchConstant,
            .wording = {"The shader has no specialization constant {id}; it has {quote}",
                        "Correct the id, or add {ignoreAbsent} if an optimizer removed the constant",
                        list.empty() ? std::string_view{"none"} : list},
            .id = id};
}

inline Violation checkConstants(Constants constants, std::span<const SpecConstant> declared) {
    if (Violation violation = checkSizeConstantsAreFree(constants)) return violation;
    for (const Constant& given : constants) {
        bool isDeclared = false;
        for (const SpecConstant& constant : declared) {
            if (constant.specId != given.id) continue;
            if (Violation violation = checkConstant(given, constant)) return violation;
            isDeclared = true;
        }
        if (!isDeclared && given.ifAbsent == IfAbsent::eReject) return noSuchConstant(given.id, declared);
    }
    return {};
}

} // namespace vksg::detail
