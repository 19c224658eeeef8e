#pragma once

#include "divergence.hpp"

/// Checks for shaders that cannot be emulated correctly. The refuse functions record the reason in Source::refusal.
namespace vksg::detail::emulation {

/// Names the feature that `each` uses, for an error message, if only real hardware subgroups can run it. Else null.
constexpr const char* hardwareBound(Instruction each) {
    const std::uint32_t opcode = each.opcode();
    const auto isMode = [&](std::uint32_t mode) { return opcode == spv::OpExecutionMode && each[2] == mode; };
    if (opcode == spv::OpTypeCooperativeMatrixKHR) return "a cooperative matrix (OpTypeCooperativeMatrixKHR)";
    if (opcode == spv::OpTypeCooperativeMatrixNV) return "a cooperative matrix (OpTypeCooperativeMatrixNV)";
    if (operationOf(each) == partitionedBit) return "a partitioned operation (OpGroupNonUniformPartitionNV's family)";
    if (opcode == spv::OpCapability && each[1] == spv::CapabilityGroups) return "AMD's operations (capability Groups)";
    if (isMode(spv::ExecutionModeDerivativeGroupQuadsNV) || isMode(spv::ExecutionModeDerivativeGroupLinearNV))
        return "derivatives (execution mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR)";
    if (opcode != spv::OpDecorate || each[2] != spv::DecorationBuiltIn) return nullptr;
    return each[3] == spv::BuiltInWarpIDNV || each[3] == spv::BuiltInWarpIDARM ? "the built-in WarpID" : nullptr;
}

inline void refuseByName(Source& source, Instruction each) {
    const char* name = hardwareBound(each);
    if (each.opcode() == spv::OpExtInstImport && each.string(2) == "SPV_AMD_shader_ballot")
        name = "AMD's operations (SPV_AMD_shader_ballot)";
    if (name != nullptr) source.refuse(each, std::string{name} + ", which only a GPU's own subgroups can run");
    if (each.opcode() == spv::OpDecorationGroup) source.refuse(each, "OpDecorationGroup, which is deprecated");
    if (each.opcode() == spv::OpTypeUntypedPointerKHR) source.refuse(each, "OpTypeUntypedPointerKHR");
}

/// Whether type `id` is a boolean, an integer, an IEEE 754 float (OpTypeFloat with no encoding), or a vector of one.
inline bool isScalarOrVector(const Source& source, Id id) {
    Instruction type = source.ids[id].instruction;
    if (type.opcode() == spv::OpTypeVector && type[3] >= 2 && type[3] <= 4) type = source.ids[type[2]].instruction;
    return type.opcode() == spv::OpTypeBool || type.opcode() == spv::OpTypeInt ||
           (type.opcode() == spv::OpTypeFloat && type.size() == 3);
}

inline void refuseUnknownInstructions(Source& source) {
    for (const auto* section : {&source.preamble, &source.annotations, &source.declarations}) {
        for (const Instruction each : *section) refuseByName(source, each);
    }
    for (const Id id : source.entryVariables) {
        if (source.pointsInto(id, spv::StorageClassInput) && !isScalarOrVector(source, source.typeOf(id)[3]))
            source.refuse({}, "an OpVariable that holds a block of built-ins");
    }
    const auto isCarried = [&](Id value) { return value == 0 || isScalarOrVector(source, source.ids[value].type); };
    source.forEachCode([&](Instruction each) {
        refuseByName(source, each);
        if (syntaxOf(each.opcode()) == nullptr)
            source.refuse(each, "the unknown instruction with opcode " + std::to_string(each.opcode()));
        const auto operation = operationIn(source, each, 1);
        if (operation && !std::ranges::all_of(std::array{each[2], operation->value, operation->index}, isCarried))
            source.refuse(each, "a subgroup operation on anything but booleans, integers, IEEE floats and vectors");
    });
    source.forEachCode([&](Instruction each) {
        source.forEachOperand(each, [&](std::size_t at) {
            if (source.ids[each[at]].instruction.size() == 0) source.damaged(each[at]);
        });
    });
}

/// Refuses a descriptor array index that may differ within a hardware subgroup and is not decorated NonUniform
/// (VUID-RuntimeSpirv-None-10148). Adding the decoration would need features that only the application can enable.
inline void refuseVaryingDescriptors(Source& source, const Dependence& varying) {
    source.forEachCode([&](Instruction chain) {
        if (!isAccessChain(chain.opcode()) || source.ids[chain[3]].instruction.opcode() != spv::OpVariable) return;
        const Instruction pointer = source.typeOf(chain[3]);
        const std::uint32_t pointee = source.ids[pointer[3]].instruction.opcode();
        const bool isDescriptor = pointer[2] == spv::StorageClassUniformConstant ||
                                  pointer[2] == spv::StorageClassUniform ||
                                  pointer[2] == spv::StorageClassStorageBuffer;
        if (isDescriptor && (pointee == spv::OpTypeArray || pointee == spv::OpTypeRuntimeArray) &&
            varying.isTainted(chain[4]) && !source.ids[chain[4]].isNonUniform && !source.ids[chain[2]].isNonUniform) {
            source.refuse(chain, "an OpAccessChain whose descriptor index may differ between subgroups",
                          "Mark the index with nonuniformEXT()");
        }
    });
}

} // namespace vksg::detail::emulation
