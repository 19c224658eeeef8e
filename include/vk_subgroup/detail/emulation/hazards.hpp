#pragma once

#include "taint.hpp"

/// Checks for shaders that cannot be emulated correctly. The refuse functions record the reason in Source::refusal.
namespace vksg::detail::emulation {

/// Records an error if instruction `each` cannot be emulated: it needs real subgroups, or is unsupported SPIR-V.
inline void refuseByName(Source& source, Instruction each) {
    const auto refuseIf = [&](bool isUsed, const char* feature) {
        if (isUsed) source.refuse(each, std::string{feature} + ", which only a GPU's own subgroups can run");
    };
    refuseIf(each.is(OpTypeCooperativeMatrixKHR), "a cooperative matrix (OpTypeCooperativeMatrixKHR)");
    refuseIf(each.is(OpTypeCooperativeMatrixNV), "a cooperative matrix (OpTypeCooperativeMatrixNV)");
    refuseIf(operationOf(each) == partitionedBit, "a partitioned operation (OpGroupNonUniformPartitionNV's family)");
    refuseIf(each.is(OpCapability) && each[1] == CapabilityGroups, "AMD's operations (capability Groups)");
    refuseIf(each.is(OpExtInstImport) && each.string(2) == "SPV_AMD_shader_ballot",
             "AMD's operations (SPV_AMD_shader_ballot)");
    refuseIf(each.is(OpExecutionMode) && usesOfMode(each[2]).containsAny({eDerivativeQuads, eDerivativeLinear}),
             "derivatives (execution mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR)");
    refuseIf(each.is(OpDecorate) && each[2] == DecorationBuiltIn && isOneOf(each[3], BuiltInWarpIDNV, BuiltInWarpIDARM),
             "the built-in WarpID");
    if (each.is(OpDecorationGroup)) source.refuse(each, "OpDecorationGroup, which is deprecated");
    if (each.is(OpTypeUntypedPointerKHR)) source.refuse(each, "OpTypeUntypedPointerKHR");
}

/// Whether type `id` is a boolean, an integer, an IEEE 754 float (OpTypeFloat with no encoding), or a vector of one.
inline bool isScalarOrVector(const Source& source, Id id) {
    Instruction type = source.ids[id].instruction;
    if (type.is(OpTypeVector) && type[3] >= 2 && type[3] <= 4) type = source.ids[type[2]].instruction;
    return type.is(OpTypeBool, OpTypeInt) || (type.is(OpTypeFloat) && type.size() == 3);
}

inline void refuseUnknownInstructions(Source& source) {
    for (const auto* section : {&source.preamble, &source.annotations, &source.declarations}) {
        for (const Instruction each : *section) refuseByName(source, each);
    }
    for (const Id id : source.entryVariables) {
        if (source.isInput(id) && !isScalarOrVector(source, source.typeOf(id)[3]))
            source.refuse({}, "an OpVariable that holds a block of built-ins");
    }
    const auto isSupported = [&](Id value) { return value == 0 || isScalarOrVector(source, source.ids[value].type); };
    source.forEachCode([&](Instruction each) {
        refuseByName(source, each);
        if (syntaxOf(each.opcode()) == nullptr)
            source.refuse(each, "the unknown instruction with opcode " + std::to_string(each.opcode()));
        const auto operation = operationIn(source.facts, each, 1);
        if (operation && !std::ranges::all_of(std::array{each[2], operation->value, operation->index}, isSupported))
            source.refuse(each, "a subgroup operation on anything but booleans, integers, IEEE floats and vectors");
    });
    source.forEachCode([&](Instruction each) {
        source.forEachOperand(each, [&](std::size_t at) {
            if (source.ids[each[at]].instruction.size() == 0) source.reportMalformed(each[at]);
        });
    });
}

/// Refuses a descriptor array index that may differ within a hardware subgroup and is not decorated NonUniform
/// (VUID-RuntimeSpirv-None-10148). Adding the decoration would need features that only the application can enable.
inline void refuseVaryingDescriptors(Source& source, const TaintAnalysis& varying) {
    source.forEachCode([&](Instruction chain) {
        if (!isAccessChain(chain) || !source.ids[chain[3]].instruction.is(OpVariable)) return;
        const Instruction pointer = source.typeOf(chain[3]);
        if (!isOneOf(pointer[2], StorageClassUniformConstant, StorageClassUniform, StorageClassStorageBuffer)) return;
        if (!source.ids[pointer[3]].instruction.is(OpTypeArray, OpTypeRuntimeArray)) return;
        const auto isMarked = [&](Id id) { return source.hasDecoration(id, DecorationNonUniform); };
        if (!varying.isTainted(chain[4]) || isMarked(chain[4]) || isMarked(chain[2])) return;
        source.refuse(chain, "an OpAccessChain whose descriptor index may differ between subgroups",
                      "Mark the index with nonuniformEXT()");
    });
}

/// Finds a loop in which one subgroup waits for another to write shared memory. Emulated subgroups may advance in
/// lockstep, so such a loop could deadlock.
class SpinWaits {
public:
    SpinWaits(Source& source, const ControlFlow& flow) : source_(source), flow_(flow) {
        for (const Id function : source.calleesFirst) functions_[function] = traitsOf(flow.at(function));
    }

    void refuse(const Target& target) {
        std::vector<const Block*> suspects;
        std::vector<Id> reads;
        for (const auto& [function, blocks] : flow_) {
            collect(ePolls, blocks, reads);
            for (std::size_t index = 0; index < blocks.size(); ++index) {
                if (!blocks[index].isLoop()) continue;
                const auto loop = std::span{blocks}.subspan(index, blocks[index].end - index);
                const EnumSet<Trait> does = traitsOf(loop);
                const bool spins = does.contains(eLoads) && (does.contains(eFences) || !does.contains(eChangesState));
                if (does.containsAny({eBarrier, eRetries}) || !(spins || does.contains(ePolls))) continue;
                if (spins) collect(eLoads, loop, reads);
                suspects.push_back(&blocks[index]);
            }
        }
        if (suspects.empty()) return;
        TaintAnalysis polled{source_, target, flow_};
        for (const Id read : reads) polled.taint(read);
        for (const Block* header : suspects) {
            if (!polled.isTainted(header->label)) continue;
            source_.refuse(header->merge, "an OpLoopMerge whose loop waits for another subgroup, which would deadlock",
                           "Wait with barrier() instead");
        }
    }

private:
    enum Trait : std::uint8_t {
        ePolls,        ///< A volatile load of shared memory, or an atomic on shared memory that may leave it unchanged.
        eLoads,        ///< A load of shared memory that is not volatile.
        eRetries,      ///< A compare-and-swap in a lock-free update, which fails only if another invocation succeeded.
        eBarrier,      ///< A workgroup barrier.
        eFences,       ///< A memory barrier whose scope is not the subgroup.
        eChangesState, ///< A store or an OpPhi. A loop with neither does the same thing in every iteration.
    };

    [[nodiscard]] EnumSet<Trait> traitsOf(Instruction each) const {
        if (each.is(OpFunctionCall)) return functions_.at(each[3]);
        if (each.is(OpStore, OpPhi)) return {eChangesState};
        if (source_.isWorkgroupBarrier(each)) return {eBarrier};
        if (each.is(OpMemoryBarrier) && source_.facts.valueOf(each[1]) != ScopeSubgroup) return {eFences};
        if ((!each.is(OpLoad) && !isAtomic(each)) || !source_.pointsInto(each[3], StorageClassWorkgroup)) return {};
        if (each.is(OpLoad)) return {isVolatile(source_, each) ? ePolls : eLoads};
        if (each.is(OpAtomicCompareExchange)) {
            // Spin locks and hash table insertions both expect a constant; only the latter vary address and value.
            const Instruction address = source_.ids[each[3]].instruction;
            const bool isOneAddress = address.is(OpVariable) || source_.isConstant(address[address.size() - 1]);
            return {source_.isConstant(each[8]) && (isOneAddress || source_.isConstant(each[7])) ? ePolls : eRetries};
        }
        const bool adds = each.is(OpAtomicIAdd, OpAtomicISub);
        const bool mayKeepValue = adds ? source_.facts.valueOf(each[6]) == 0 : source_.isConstant(each[6]);
        return each.is(OpAtomicLoad) || mayKeepValue ? EnumSet<Trait>{ePolls} : EnumSet<Trait>{};
    }

    [[nodiscard]] EnumSet<Trait> traitsOf(std::span<const Block> blocks) const {
        EnumSet<Trait> traits;
        for (const Block& block : blocks) {
            for (const Instruction each : block.body) traits = traits | traitsOf(each);
        }
        return traits;
    }

    void collect(Trait trait, std::span<const Block> blocks, std::vector<Id>& results) const {
        for (const Block& block : blocks) {
            for (const Instruction each : block.body) {
                if (!each.is(OpFunctionCall) && traitsOf(each).contains(trait)) results.push_back(each[2]);
            }
        }
    }

    Source& source_;
    const ControlFlow& flow_;
    std::map<Id, EnumSet<Trait>> functions_;
};

} // namespace vksg::detail::emulation
