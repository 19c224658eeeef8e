#pragma once

#include "divergence.hpp"

namespace vksg::detail::emulation {

/// Finds a loop in which one subgroup waits for another to write shared memory. Emulated subgroups may advance in
/// lockstep, so such a loop could deadlock.
class Waits {
public:
    Waits(Source& source, const Flow& flow) : source_(source), flow_(flow) {
        for (const Id function : source.calleesFirst) functions_[function] = traitsOf(flow.at(function));
    }

    void refuse(std::uint32_t size) {
        std::vector<const Block*> suspects;
        std::vector<Id> reads;
        for (const auto& [function, blocks] : flow_) {
            collect(ePolls, blocks, reads);
            for (std::size_t index = 0; index < blocks.size(); ++index) {
                const auto loop =
                    std::span{blocks}.subspan(index, blocks[index].isLoop() ? blocks[index].end - index : 0);
                const EnumSet<Trait> traits = traitsOf(loop);
                const bool spins = traits.contains(eLoads) && (traits.contains(eFences) || !traits.contains(eAdvances));
                if (traits.containsAny({eMeets, eRetries}) || !(spins || traits.contains(ePolls))) continue;
                if (spins) collect(eLoads, loop, reads);
                suspects.push_back(&blocks[index]);
            }
        }
        if (suspects.empty()) return;
        Dependence polled{source_, flow_, size, false};
        for (const Id read : reads) polled.taint(read);
        for (const Block* header : suspects) {
            if (!polled.isTainted(header->label)) continue;
            source_.refuse(header->merge, "an OpLoopMerge whose loop waits for another subgroup, which would deadlock",
                           "Wait with barrier() instead");
        }
    }

private:
    enum Trait : std::uint8_t {
        ePolls,    ///< A volatile load of shared memory, or an atomic on shared memory that may leave it unchanged.
        eLoads,    ///< A load of shared memory that is not volatile.
        eRetries,  ///< A compare-and-swap in a lock-free update, which fails only if another invocation succeeded.
        eMeets,    ///< A workgroup barrier.
        eFences,   ///< A memory barrier whose scope is not the subgroup.
        eAdvances, ///< A store or an OpPhi. A loop with neither does the same thing in every iteration.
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
            // A spin lock compares with a constant. So does a hash table insertion, but its address and value vary.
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

    void collect(Trait trait, std::span<const Block> blocks, std::vector<Id>& results) const {
        for (const Block& block : blocks) {
            forEachInstruction(block.body, [&](Instruction each) {
                if (each.opcode() != spv::OpFunctionCall && traitsOf(each).contains(trait)) results.push_back(each[2]);
            });
        }
    }

    Source& source_;
    const Flow& flow_;
    std::map<Id, EnumSet<Trait>> functions_;
};

} // namespace vksg::detail::emulation
