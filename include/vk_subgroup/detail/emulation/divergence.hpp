#pragma once

#include "dependence.hpp"

/// Seeds the taint analysis with the values that may differ between the invocations of a workgroup.
namespace vksg::detail::emulation {

constexpr bool isRayQuery(std::uint32_t opcode) {
    return opcode == spv::OpRayQueryProceedKHR || opcode == spv::OpRayQueryGetIntersectionTypeKHR;
}

/// Taints per-invocation built-ins, and results of subgroup operations, atomics, ray queries and clocks that can vary.
inline void taintInvocations(const Source& source, std::uint32_t size, Dependence& varying) {
    for (const Instruction variable : source.declarations) {
        if (variable.opcode() != spv::OpVariable || variable[3] != spv::StorageClassInput) continue;
        const std::uint32_t builtIn = source.facts[variable[2]].decorations.builtIn.value_or(0);
        const bool isUniform = builtIn == spv::BuiltInNumWorkgroups || builtIn == spv::BuiltInWorkgroupId ||
                               builtIn == spv::BuiltInSubgroupSize || builtIn == spv::BuiltInNumSubgroups;
        if (!isUniform) varying.taint(variable[2]);
    }
    source.forEachCode([&](Instruction each) {
        const std::uint32_t opcode = each.opcode();
        bool varies = isAtomic(opcode) || isRayQuery(opcode) || opcode == spv::OpReadClockKHR;
        if (const auto operation = operationIn(source, each, size)) {
            const bool readsOwnBits = opcode == spv::OpGroupNonUniformInverseBallot || operation->scan != 0;
            varies = operation->readsBallot() ? readsOwnBits : !varying.isWorkgroupWide(*operation);
        }
        if (varies) varying.taint(resultOf(each));
    });
}

inline bool isVolatile(const Source& source, Instruction load) {
    constexpr std::uint32_t volatileAccess = 1;
    const Id variable = source.ids[load[3]].variable;
    return source.ids[variable].isVolatile || source.ids[source.typeOf(variable)[3]].isVolatile ||
           has(load[4], volatileAccess);
}

/// Taints values read from memory that may change during the dispatch. Two invocations can read different values from
/// one such address, and a barrier under a branch on that value could hang the GPU.
inline void taintChangingMemory(const Source& source, Dependence& varying) {
    source.forEachCode([&](Instruction each) {
        const std::uint32_t opcode = each.opcode();
        if (opcode == spv::OpImageRead || opcode == spv::OpImageSparseRead) varying.taint(each[2]);
        if (opcode != spv::OpLoad && opcode != spv::OpCopyMemory) return;
        const Id pointer = each[opcode == spv::OpLoad ? 3 : 2];
        const std::uint32_t storage = source.typeOf(pointer)[2];
        if (storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ||
            storage == spv::StorageClassUniformConstant) {
            return;
        }
        const Id variable = source.ids[pointer].variable;
        if (source.ids[variable].instruction.opcode() != spv::OpVariable || varying.isWritten(variable) ||
            opcode == spv::OpCopyMemory || isVolatile(source, each)) {
            varying.taint(opcode == spv::OpLoad ? each[2] : source.ids[each[1]].variable);
        }
    });
}

} // namespace vksg::detail::emulation
