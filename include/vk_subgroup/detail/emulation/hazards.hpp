#pragma once

#include "divergence.hpp"

/// What no rewrite can make right. Each function here leaves its finding in Source::refusal.
namespace vksg::detail::emulation {

/// The name of an instruction that belongs to the hardware's own subgroup, or null.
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

inline void refuseUnknownInstructions(Source& source) {
    const auto check = [&](Instruction each) {
        const char* name = hardwareBound(each);
        if (each.opcode() == spv::OpExtInstImport && each.string(2) == "SPV_AMD_shader_ballot")
            name = "AMD's operations (SPV_AMD_shader_ballot)";
        if (name != nullptr) source.refuse(each, std::string{name} + ", which only a GPU's own subgroups can run");
        if (each.opcode() == spv::OpDecorationGroup) source.refuse(each, "OpDecorationGroup, which is deprecated");
        if (each.opcode() == spv::OpTypeUntypedPointerKHR) source.refuse(each, "OpTypeUntypedPointerKHR");
    };
    for (const auto* section : {&source.preamble, &source.annotations, &source.declarations})
        std::ranges::for_each(*section, check);
    for (const Id id : source.entry.words(4 + source.entry.string(3).size() / 4)) {
        if (source.pointsInto(id, spv::StorageClassInput) && !source.facts[id].decorations.builtIn)
            source.refuse({}, "an OpVariable that holds a block of built-ins");
    }
    source.forEachCode([&](Instruction each) {
        check(each);
        if (syntaxOf(each.opcode()) == nullptr)
            source.refuse(each,
                          "the instruction with opcode " + std::to_string(each.opcode()) + ", which it does not know");
        const auto operation = operationIn(source, each, 1);
        if (!operation || operation->opcode == spv::OpGroupNonUniformElect) return;
        // A float with a third operand has another encoding than IEEE 754's.
        const Instruction type = source.typeOf(operation->value);
        const Instruction scalar = type.opcode() == spv::OpTypeVector ? source.ids[type[2]].instruction : type;
        if (scalar.opcode() < spv::OpTypeBool || scalar.opcode() > spv::OpTypeFloat ||
            (scalar.opcode() == spv::OpTypeFloat && scalar.size() > 3) ||
            (type.opcode() == spv::OpTypeVector && type[3] > 4)) {
            source.refuse(each,
                          "a subgroup operation on anything but booleans, integers, IEEE floats and their vectors");
        }
    });
    source.forEachCode([&](Instruction each) {
        source.forEachOperand(each, [&](std::size_t at) {
            if (source.ids[each[at]].instruction.size() == 0) source.damaged(each[at]);
        });
    });
}

/// An index into an array of descriptors must be the same in all of a hardware subgroup, unless it is NonUniform
/// (VUID-RuntimeSpirv-None-10148). That decoration needs features that only the application can ask for.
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
            source.refuse(
                chain,
                "an OpAccessChain whose descriptor index may differ between subgroups that share the hardware's lanes",
                "Mark the index with nonuniformEXT()");
        }
    });
}

/// Finds a loop in which one subgroup waits for another to write shared memory. Emulated subgroups advance together,
/// so that write would never come.
class Waits {
public:
    Waits(Source& source, const Flow& flow) : source_(source), flow_(flow) {
        for (const Id function : source.calleesFirst) functions_[function] = traitsOf(flow.at(function));
    }

    void refuse(std::uint32_t size) {
        std::optional<Dependence> polled;
        std::vector<const Block*> suspects;
        for (const auto& [function, blocks] : flow_) {
            for (std::size_t index = 0; index < blocks.size(); ++index) {
                if (!blocks[index].isLoop()) continue;
                const auto loop = std::span{blocks}.subspan(index, blocks[index].end - index);
                const EnumSet<Trait> traits = traitsOf(loop);
                const bool spins = traits.contains(eLoads) && (traits.contains(eFences) || !traits.contains(eAdvances));
                if (traits.containsAny({eMeets, eRetries}) || !(spins || traits.contains(ePolls))) continue;
                if (!polled) taintPolls(polled.emplace(source_, flow_, size, false));
                for (const Block& block : spins ? loop : loop.first(0))
                    forEachInstruction(block.body, [&](Instruction each) { taintIf(eLoads, each, *polled); });
                suspects.push_back(&blocks[index]);
            }
        }
        for (const Block* header : suspects) {
            if (!polled || !polled->isTainted(header->label)) continue;
            source_.refuse(
                header->merge,
                "an OpLoopMerge whose loop waits on shared memory for another subgroup, which would deadlock",
                "Wait with barrier() instead");
        }
    }

private:
    enum Trait : std::uint8_t {
        ePolls,    ///< A volatile load of shared memory, or an atomic there that can leave it as it was.
        eLoads,    ///< Any other load of shared memory.
        eRetries,  ///< A compare-and-swap of a computed value, which fails only because another succeeded.
        eMeets,    ///< A workgroup barrier.
        eFences,   ///< A memory barrier beyond the subgroup.
        eAdvances, ///< A store or a phi, without which one round of a loop is like the next.
    };

    [[nodiscard]] EnumSet<Trait> traitsOf(Instruction each) const {
        const std::uint32_t opcode = each.opcode();
        if (opcode == spv::OpFunctionCall) return functions_.at(each[3]);
        if (opcode == spv::OpStore || opcode == spv::OpPhi) return {eAdvances};
        if (source_.isWorkgroupBarrier(each)) return {eMeets};
        if (opcode == spv::OpMemoryBarrier && source_.facts.valueOf(each[1]) != spv::ScopeSubgroup) return {eFences};
        if ((opcode != spv::OpLoad && !isAtomic(opcode)) || !source_.pointsInto(each[3], spv::StorageClassWorkgroup))
            return {};
        if (opcode == spv::OpLoad) return {isVolatile(source_, each) ? ePolls : eLoads};
        if (opcode == spv::OpAtomicCompareExchange) {
            // Inserting a key in a hash table also compares with a constant, but moves on to another slot.
            const Instruction address = source_.ids[each[3]].instruction;
            const bool staysPut =
                address.opcode() == spv::OpVariable || source_.isConstant(address[address.size() - 1]);
            return {source_.isConstant(each[8]) && (staysPut || source_.isConstant(each[7])) ? ePolls : eRetries};
        }
        const bool adds = opcode == spv::OpAtomicIAdd || opcode == spv::OpAtomicISub;
        const bool polls =
            opcode == spv::OpAtomicLoad || (adds ? source_.facts.valueOf(each[6]) == 0 : source_.isConstant(each[6]));
        return polls ? EnumSet<Trait>{ePolls} : EnumSet<Trait>{};
    }

    [[nodiscard]] EnumSet<Trait> traitsOf(std::span<const Block> blocks) const {
        EnumSet<Trait> traits;
        for (const Block& block : blocks)
            forEachInstruction(block.body, [&](Instruction each) { traits = traits | traitsOf(each); });
        return traits;
    }

    void taintIf(Trait trait, Instruction each, Dependence& polled) const {
        if (each.opcode() != spv::OpFunctionCall && traitsOf(each).contains(trait)) polled.taint(resultOf(each));
    }

    void taintPolls(Dependence& polled) const {
        source_.forEachCode([&](Instruction each) { taintIf(ePolls, each, polled); });
    }

    Source& source_;
    const Flow& flow_;
    std::map<Id, EnumSet<Trait>> functions_;
};

} // namespace vksg::detail::emulation
