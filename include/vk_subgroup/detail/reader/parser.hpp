#pragma once

#include "facts.hpp"
#include "meanings.hpp"

#include <set>

namespace vksg::detail {

struct Function {
    Instructions code{}; // The function's instructions, with its OpFunction and without its OpFunctionEnd.
    VkSubgroupFeatureFlags operations = 0;
    EnumSet<Use> uses{}; // The special instructions and built-ins in this function, without its callees.
    std::vector<Id> callees{};
    std::vector<Id> sharedVariables{};
    Instructions modes{};
};

/// A parsed SPIR-V module, before specialization. Its instructions point into its own `words`, so it cannot be moved.
struct ParsedModule {
    ParsedModule() = default;
    ParsedModule(const ParsedModule&) = delete;
    ParsedModule& operator=(const ParsedModule&) = delete;

    std::vector<std::uint32_t> words;
    Shader common; // The SPIR-V version, features and operations that all entry points of the module need.
    std::vector<EntryPoint> entryPoints;
    Instructions entries;                    // The OpEntryPoint of each element of entryPoints.
    std::vector<SpecConstant> specConstants; // Several constants may share one SpecId.
    Instructions globals;                    // The instructions that are in no function.
    std::map<Id, Function> functions;

    Facts defaults;
    Instructions specializable;     // The types and constants that a specialization can change, in order.
    std::vector<Id> workgroupSizes; // The constants that are decorated as the WorkgroupSize built-in.
    std::vector<Id> matrixScopes;
    std::vector<Id> sizeVariables; // The variables that hold gl_SubgroupSize.
    std::map<Id, Id> sharedTypes;  // The type of each variable in shared memory.
    // For each uninitialized Private or Function variable: 0 if it is never written, 1 if by one OpStore, otherwise 2.
    std::map<Id, std::uint32_t> localWrites;
    bool hasMatrixLengths = false; // Whether a constant is a cooperative matrix's length, which only drivers know.
};

/// Calls `visit(function, callees)` once per function reached from `root`. `visit` appends the callees to visit next.
void followCalls(const ParsedModule& parsed, Id root, auto visit) {
    std::set<Id> seen;
    for (std::vector<Id> pending{root}; !pending.empty();) {
        const Id id = pending.back();
        pending.pop_back();
        if (seen.insert(id).second) visit(parsed.functions.at(id), pending);
    }
}

/// Fills a ParsedModule from SPIR-V. It is safe on any input, but rejects only what it cannot read and is no validator.
class Parser {
public:
    explicit Parser(ParsedModule& parsed) : parsed_(parsed), facts_(parsed.defaults) {}

    Violation read(Words words) {
        if (Violation violation = checkFraming(words)) return violation;
        parsed_.words.assign(words.begin(), words.end());
        parsed_.common.spirvVersion = words[1];
        parsed_.common.isComplete = true;
        const Words instructions = Words{parsed_.words}.subspan(headerWords);
        forEachInstruction(instructions, [this](Instruction each) {
            if (each.is(OpFunction)) function_ = &(parsed_.functions[each[2]] = {});
            if (function_ == nullptr) readDeclaration(each);
            else if (each.is(OpFunctionEnd)) function_ = nullptr;
            else readCode(each, *function_);
        });
        if (function_ != nullptr || parsed_.functions.empty())
            return truncated("The SPIR-V module ends before its functions do, after {found} words", words.size());
        for (const auto& [feature, capability, extension] : requirements) {
            if ((capability == 0 || capabilities_.contains(capability)) &&
                (extension.empty() || extensions_.contains(std::string{extension})))
                parsed_.common.features.set(feature);
        }
        if (has(parsed_.common.declaredOperations, clusterBits))
            forEachInstruction(instructions, [this](Instruction each) { countWrites(each); });
        return link();
    }

private:
    void readDeclaration(Instruction instruction) {
        parsed_.globals.push_back(instruction);
        if (definesType(instruction)) readType(instruction);
        if (definesConstant(instruction)) readConstant(instruction);
        switch (instruction.opcode()) {
        case OpCapability:
            parsed_.common.declaredOperations |= operationsOfCapability(instruction[1]);
            capabilities_.insert(instruction[1]);
            break;
        case OpExtension: extensions_.insert(instruction.string(1)); break;
        case OpDecorate: readDecoration(instruction); break;
        case OpMemberDecorate:
            if (instruction[3] == DecorationOffset) {
                auto& last = facts_.edit(instruction[1]).decorations.lastMember;
                last = (std::max)(last, std::optional{std::pair{instruction[4], instruction[2]}});
            }
            break;
        case OpGroupDecorate: readGroupDecoration(instruction); break;
        case OpTypeCooperativeMatrixKHR: parsed_.matrixScopes.push_back(instruction[3]); break;
        case OpVariable: readVariable(instruction, facts_[instruction[1]].definition[3]); break;
        case OpUntypedVariableKHR: readVariable(instruction, instruction[4]); break;
        default: break;
        }
    }

    void readDecoration(Instruction decoration) {
        const auto target = [&]() -> Decorations& { return facts_.edit(decoration[1]).decorations; };
        if (decoration[2] == DecorationSpecId) target().specId = decoration[3];
        if (decoration[2] == DecorationBuiltIn) target().builtIn = decoration[3];
        if (decoration[2] == DecorationArrayStride) target().arrayStride = decoration[3];
        if (decoration[2] == DecorationBlock) target().isBlock = true;
    }

    void readGroupDecoration(Instruction decoration) {
        const Decorations group = facts_[decoration[1]].decorations;
        for (const Id id : decoration.words(2)) {
            if (group.specId) facts_.edit(id).decorations.specId = group.specId;
            if (group.builtIn) facts_.edit(id).decorations.builtIn = group.builtIn;
        }
    }

    void readType(Instruction type) {
        facts_.defineType(type);
        hasExtendedTypes_ = hasExtendedTypes_ || isExtended(type[1]);
        if (type.is(OpTypeArray, OpTypeStruct, OpTypeVectorIdEXT)) parsed_.specializable.push_back(type);
    }

    void readConstant(Instruction constant) {
        facts_.defineConstant(constant);
        const Fact& fact = facts_[constant[2]];
        if (constant.opcode() >= OpSpecConstantTrue) parsed_.specializable.push_back(constant);
        if (fact.decorations.builtIn == BuiltInWorkgroupSize) parsed_.workgroupSizes.push_back(constant[2]);
        if (constant.is(OpSpecConstantOp) &&
            isOneOf(constant[3], OpCooperativeMatrixLengthKHR, OpCooperativeMatrixLengthNV))
            parsed_.hasMatrixLengths = true;
        if (const auto specId = fact.decorations.specId) {
            using enum SpecConstant::Kind;
            const SpecConstant::Kind numberKind = fact.isFloat ? eFloat : eInteger;
            parsed_.specConstants.push_back(
                {*specId, static_cast<std::uint32_t>(fact.bytes), fact.bits == 1 ? eBool : numberKind, fact.isSigned});
        }
    }

    void readVariable(Instruction variable, Id type) {
        const std::uint32_t builtIn = facts_[variable[2]].decorations.builtIn.value_or(0);
        if (variable[3] == StorageClassWorkgroup) parsed_.sharedTypes[variable[2]] = type;
        if (builtIn == BuiltInSubgroupSize) parsed_.sizeVariables.push_back(variable[2]);
    }

    void readCode(Instruction each, Function& function) {
        function.code.push_back(each);
        if (each.is(OpFunctionCall)) function.callees.push_back(each[3]);
        if (each.is(OpReadClockKHR) && facts_.valueOf(each[3]) == ScopeSubgroup)
            parsed_.common.features.set(eShaderSubgroupClock);
        if (each.is(OpControlBarrierArriveINTEL, OpControlBarrierWaitINTEL)) parsed_.common.uses.set(eSplitBarrier);
        if (repacksInvocations(each)) function.uses.set(eRayRepack);
        for (const Id scope : scopesOf(each)) {
            if (facts_.valueOf(scope) == ScopeSubgroup) function.operations |= VK_SUBGROUP_FEATURE_BASIC_BIT;
        }
        for (const Id variable : pointersOf(each)) {
            if (parsed_.sharedTypes.contains(variable)) function.sharedVariables.push_back(variable);
            function.uses = function.uses | usesOfBuiltIn(facts_[variable].decorations.builtIn.value_or(0));
        }
        // In a function, an instruction whose first operand is a type has its result id as the second operand.
        if (hasExtendedTypes_ && isExtended(each[1]) && definesType(facts_[each[1]].definition))
            extendedValues_.insert(each[2]);
        if (operationOf(each) != 0) readGroupOperation(each, function);
    }

    void readGroupOperation(Instruction instruction, Function& function) {
        Shader& common = parsed_.common;
        function.operations |= operationOf(instruction);
        common.declaredOperations |= operationOf(instruction);

        // shaderSubgroupExtendedTypes depends on the result's type, or for AllEqual and Partition on the operand's.
        Id value = instruction[2];
        if (instruction.is(OpGroupNonUniformAllEqual)) value = instruction[4];
        if (instruction.is(OpGroupNonUniformPartitionNV)) value = instruction[3];
        if (extendedValues_.contains(value) || (hasExtendedTypes_ && isExtended(value)))
            common.features.set(eShaderSubgroupExtendedTypes);

        if (definesConstant(facts_[instruction[5]].definition)) return;
        if (instruction.is(OpGroupNonUniformBroadcast)) common.uses.set(eDynamicBroadcast);
        if (instruction.is(OpGroupNonUniformQuadBroadcast)) common.uses.set(eDynamicQuadBroadcast);
    }

    [[nodiscard]] bool isExtended(Id typeOrConstant) const {
        const Fact& fact = facts_[typeOrConstant];
        return fact.bits == 8 || fact.bits == 16 || (fact.bits == 64 && !fact.isFloat);
    }

    void countWrites(Instruction instruction) {
        const bool isPrivate = isOneOf(instruction[3], StorageClassPrivate, StorageClassFunction);
        const bool hasInitializer = instruction.size() > 4;
        if (instruction.is(OpVariable) && isPrivate && !hasInitializer) parsed_.localWrites[instruction[2]] = 0;
        for (const Id variable : instruction.is(OpLoad) ? Words{} : pointersOf(instruction)) {
            const bool isStored = instruction.is(OpStore) && instruction[1] == variable;
            if (const auto found = parsed_.localWrites.find(variable); found != parsed_.localWrites.end())
                found->second = isStored && found->second == 0 ? 1 : 2;
        }
    }

    /// Resolves forward references to functions: calls, entry points and execution modes.
    Violation link() {
        const auto undefined = [](Id id) { return truncated("The SPIR-V module lacks its function %{found}", id); };
        for (const auto& [id, function] : parsed_.functions) {
            for (const Id callee : function.callees) {
                if (!parsed_.functions.contains(callee)) return undefined(callee);
            }
        }
        for (const Instruction each : parsed_.globals) {
            const bool isMode = each.is(OpExecutionMode, OpExecutionModeId);
            if (!isMode && !each.is(OpEntryPoint)) continue;
            const Id id = each[isMode ? 1 : 2];
            if (!parsed_.functions.contains(id)) return undefined(id);
            if (isMode && each[2] == ExecutionModeLocalSizeId) parsed_.common.features.set(eMaintenance4);
            if (isMode) parsed_.functions[id].modes.push_back(each);
            else if (Violation violation = readEntryPoint(each)) return violation;
        }
        return {};
    }

    Violation readEntryPoint(Instruction entry) {
        std::string name = entry.string(3);
        if (3 + name.size() / 4 >= entry.size())
            return malformed("The name of entry point %{found} has no end", entry[2]);
        if (const VkShaderStageFlags stage = stageOfModel(entry[1]); stage != 0) {
            parsed_.entryPoints.push_back({std::move(name), static_cast<VkShaderStageFlagBits>(stage)});
            parsed_.entries.push_back(entry);
        }
        return {};
    }

    ParsedModule& parsed_;
    Facts& facts_;
    Function* function_ = nullptr;
    std::set<std::uint32_t> capabilities_;
    std::set<std::string> extensions_;
    std::set<Id> extendedValues_;
    bool hasExtendedTypes_ = false;
};

} // namespace vksg::detail
