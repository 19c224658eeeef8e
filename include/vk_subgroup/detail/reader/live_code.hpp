#pragma once

#include "parser.hpp"

namespace vksg::detail {

/// Finds the largest cluster size in code that can run, given the constants and gl_SubgroupSize. It folds integer and
/// logical operations and variables that are stored once. A branch whose condition stays unknown may go either way.
class LiveCode {
public:
    /// The largest cluster size that can run, or 0 if one is invalid. `size` is the value of gl_SubgroupSize, if known.
    static std::uint32_t largestCluster(const ParsedModule& parsed, const Facts& constants, Id entry, Value size) {
        const LiveCode pruned{parsed, constants, entry, size, false};
        return pruned.isOutOfOrder_ ? LiveCode{parsed, constants, entry, size, true}.largest_ : pruned.largest_;
    }

private:
    LiveCode(const ParsedModule& parsed, const Facts& constants, Id entry, Value size, bool allIsLive)
        : parsed_(parsed), facts_(&constants), allIsLive_(allIsLive) {
        for (const Id variable : parsed.sizeVariables)
            facts_.edit(variable) = {.bits = 32, .lanes = 1, .numbers = {{{size}}}};
        followCalls(parsed, entry, [this](const Function& function, std::vector<Id>& callees) {
            block_ = 0;
            isLive_ = true;
            for (const Instruction each : function.code) {
                if (each.is(OpLabel)) enter(each[1]);
                else if (isLive_) run(each, callees);
            }
        });
    }

    void enter(Id label) {
        const auto edge = edges_.lower_bound({label, 0});
        isLive_ = allIsLive_ || block_ == 0 || (edge != edges_.end() && edge->first == label);
        wasLive_[block_ = label] = isLive_;
    }

    void branchTo(Id label) {
        edges_.insert({label, block_});
        // SPIR-V allows a branch to an earlier block that was skipped as dead. All blocks must then count as live.
        if (wasLive_.contains(label) && !wasLive_[label]) isOutOfOrder_ = true;
    }

    void run(Instruction instruction, std::vector<Id>& callees) {
        if (const Fact& type = facts_[instruction[1]]; type.bits == 64 && definesType(type.definition))
            wideValues_.insert(instruction[2]);
        switch (instruction.opcode()) {
        case OpFunctionCall: callees.push_back(instruction[3]); break;
        case OpBranch: branchTo(instruction[1]); break;
        case OpBranchConditional:
            if (facts_.valueOf(instruction[1]) != 0U) branchTo(instruction[2]);
            if (facts_.valueOf(instruction[1]) != 1U) branchTo(instruction[3]);
            break;
        case OpSwitch: runSwitch(instruction); break;
        case OpPhi: runPhi(instruction); break;
        case OpLoad: copy(instruction[3], instruction[2]); break;
        case OpStore:
            if (parsed_.localWrites.contains(instruction[1]) && parsed_.localWrites.at(instruction[1]) == 1)
                copy(instruction[2], instruction[1]);
            break;
        default:
            if (has(operationOf(instruction), clusterBits)) noteCluster(facts_.valueOf(instruction[6]).value_or(0));
            else if (instruction.isWithin(OpVectorShuffle, OpNot)) facts_.fold(instruction);
        }
    }

    void runSwitch(Instruction instruction) {
        const Fact& selector = facts_[instruction[1]];
        const Value value = selector.numbers[0].value;
        const std::size_t literalWords = selector.bits == 64 || wideValues_.contains(instruction[1]) ? 2 : 1;
        bool mayDefault = true;
        for (std::size_t at = 3; at < instruction.size(); at += literalWords + 1) {
            const std::uint64_t literal = instruction[at] | std::uint64_t{instruction[at + 1]} << 32U;
            if (value && (literal & (UINT64_MAX >> (64 - selector.bits))) != *value) continue;
            branchTo(instruction[at + literalWords]);
            mayDefault = !value;
        }
        if (mayDefault) branchTo(instruction[2]);
    }

    /// Gives an OpPhi a known value if all the values that can arrive at it are known and equal.
    void runPhi(Instruction phi) {
        Id known = 0;
        for (std::size_t at = 3; at < phi.size(); at += 2) {
            const Id parent = phi[at + 1];
            if (parent != block_ && wasLive_.contains(parent) && !edges_.contains({block_, parent})) continue;
            const bool agrees = known == 0 || facts_.valueOf(known) == facts_.valueOf(phi[at]);
            if (!agrees || !facts_.valueOf(phi[at]) || facts_[phi[at]].lanes != 1) return;
            known = phi[at];
        }
        copy(known, phi[2]);
    }

    void copy(Id from, Id to) {
        if (facts_.valueOf(from)) facts_.edit(to) = facts_[from];
    }

    void noteCluster(std::uint64_t size) {
        const bool isValid = largest_ != 0 && std::has_single_bit(size) && size <= UINT32_MAX;
        largest_ = isValid ? (std::max)(largest_, static_cast<std::uint32_t>(size)) : 0;
    }

    const ParsedModule& parsed_;
    Facts facts_;
    bool allIsLive_;
    std::set<std::pair<Id, Id>> edges_; // The branches that can be taken, as (to, from).
    std::map<Id, bool> wasLive_;        // Whether each block that has been visited can run.
    std::set<Id> wideValues_;           // 64-bit values; a switch on one has two-word literals.
    Id block_ = 0;
    bool isLive_ = true;
    bool isOutOfOrder_ = false;
    std::uint32_t largest_ = 1;
};

} // namespace vksg::detail
