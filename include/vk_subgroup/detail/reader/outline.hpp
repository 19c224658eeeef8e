#pragma once

#include "facts.hpp"
#include "meanings.hpp"

#include <set>
#include <vector>

namespace vksg::detail {

struct Function {
    Words code{};
    VkSubgroupFeatureFlags operations = 0;
    EnumSet<Use> uses{}; // What this function's own code uses, without its callees.
    std::vector<Id> callees{};
    std::vector<Id> sharedVariables{};
    std::vector<Instruction> modes{};
};

/// What the reader knows of a module before specialization. It points into its own `words`, so it cannot be moved.
struct Outline {
    Outline() = default;
    Outline(const Outline&) = delete;
    Outline& operator=(const Outline&) = delete;

    std::vector<std::uint32_t> words;
    Shader common; // The SPIR-V version, features and operations that all entry points of the module need.
    std::vector<EntryPoint> entryPoints;
    std::vector<Instruction> entries;        // The OpEntryPoint of each element of entryPoints.
    std::vector<SpecConstant> specConstants; // Several constants may share one SpecId.
    std::map<Id, Function> functions;

    Facts defaults;
    std::vector<Instruction> specializable; // The types and constants that a specialization can change, in order.
    std::vector<Id> builtInWorkgroups;
    std::vector<Id> matrixScopes;
    std::vector<Id> sizeVariables; // The variables that hold gl_SubgroupSize.
    std::map<Id, Id> sharedTypes;  // The type of each variable in shared memory.
    // For each Private or Function variable with no initializer: 0 if only loaded, 1 if stored once too, otherwise 2.
    std::map<Id, std::uint32_t> localWrites;
    bool hasMatrixLengths = false; // Whether a constant is a cooperative matrix's length, which only drivers know.
};

/// Fills an Outline from SPIR-V. It is safe on any input, but rejects only what it cannot read and is no validator.
class Reader {
public:
    explicit Reader(Outline& outline) : outline_(outline), facts_(outline.defaults) {}

    Violation read(Words words) {
        if (Violation violation = checkFraming(words)) return violation;
        outline_.words.assign(words.begin(), words.end());
        outline_.common.spirvVersion = words[1];
        outline_.common.isComplete = true;
        const Words instructions = Words{outline_.words}.subspan(headerWords);
        forEachInstruction(instructions, [this](Instruction instruction) {
            if (instruction.opcode() == spv::OpFunction)
                function_ = &(outline_.functions[instruction[2]] = {.code = instruction.all});
            else if (function_ != nullptr) readCode(instruction, *function_);
            else readDeclaration(instruction);
        });
        if (function_ != nullptr || outline_.functions.empty())
            return truncated("The SPIR-V module ends before its functions do, after {found} words", words.size());
        for (const auto& [feature, capability, extension] : requirements) {
            const bool hasExtension =
                extension.empty() || std::count(extensions_.begin(), extensions_.end(), extension) != 0;
            if ((capability == 0 || capabilities_.contains(capability)) && hasExtension)
                outline_.common.features.set(feature);
        }
        if (hasClusters_) forEachInstruction(instructions, [this](Instruction each) { countWrites(each); });
        return link();
    }

private:
    void readDeclaration(Instruction instruction) {
        const std::uint32_t opcode = instruction.opcode();
        if (definesType(opcode)) readType(instruction);
        if (definesConstant(opcode)) readConstant(instruction);
        switch (opcode) {
        case spv::OpCapability:
            outline_.common.declaredOperations |= operationsOfCapability(instruction[1]);
            capabilities_.insert(instruction[1]);
            break;
        case spv::OpExtension: extensions_.push_back(instruction.string(1)); break;
        case spv::OpEntryPoint: deferred_.push_back(instruction); break;
        case spv::OpExecutionMode:
        case spv::OpExecutionModeId:
            if (instruction[2] == spv::ExecutionModeLocalSizeId) outline_.common.features.set(Feature::eMaintenance4);
            deferred_.push_back(instruction);
            break;
        case spv::OpDecorate: readDecoration(instruction); break;
        case spv::OpMemberDecorate:
            if (instruction[3] == spv::DecorationOffset) {
                auto& last = facts_.edit(instruction[1]).decorations.lastMember;
                last = (std::max)(last, std::optional{std::pair{instruction[4], instruction[2]}});
            }
            break;
        case spv::OpGroupDecorate: readGroupDecoration(instruction); break;
        case spv::OpTypeCooperativeMatrixKHR: outline_.matrixScopes.push_back(instruction[3]); break;
        case spv::OpVariable: readVariable(instruction, facts_[instruction[1]].definition[3]); break;
        case spv::OpUntypedVariableKHR: readVariable(instruction, instruction[4]); break;
        default: break;
        }
    }

    void readDecoration(Instruction decoration) {
        const auto target = [&]() -> Decorations& { return facts_.edit(decoration[1]).decorations; };
        if (decoration[2] == spv::DecorationSpecId) target().specId = decoration[3];
        if (decoration[2] == spv::DecorationBuiltIn) target().builtIn = decoration[3];
        if (decoration[2] == spv::DecorationArrayStride) target().arrayStride = decoration[3];
        if (decoration[2] == spv::DecorationBlock) target().isBlock = true;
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
        if (type.opcode() == spv::OpTypeArray || type.opcode() == spv::OpTypeStruct ||
            type.opcode() == spv::OpTypeVectorIdEXT)
            outline_.specializable.push_back(type);
    }

    void readConstant(Instruction constant) {
        facts_.defineConstant(constant);
        const Fact& fact = facts_[constant[2]];
        if (constant.opcode() >= spv::OpSpecConstantTrue) outline_.specializable.push_back(constant);
        if (fact.decorations.builtIn == spv::BuiltInWorkgroupSize) outline_.builtInWorkgroups.push_back(constant[2]);
        if (constant.opcode() == spv::OpSpecConstantOp &&
            (constant[3] == spv::OpCooperativeMatrixLengthKHR || constant[3] == spv::OpCooperativeMatrixLengthNV)) {
            outline_.hasMatrixLengths = true;
        }
        if (const auto specId = fact.decorations.specId) {
            using enum SpecConstant::Kind;
            const SpecConstant::Kind numberKind = fact.isFloat ? eFloat : eInteger;
            outline_.specConstants.push_back(
                {*specId, static_cast<std::uint32_t>(fact.bytes), fact.bits == 1 ? eBool : numberKind, fact.isSigned});
        }
    }

    void readVariable(Instruction variable, Id type) {
        const std::uint32_t builtIn = facts_[variable[2]].decorations.builtIn.value_or(0);
        if (variable[3] == spv::StorageClassWorkgroup) outline_.sharedTypes[variable[2]] = type;
        if (builtIn == spv::BuiltInSubgroupSize) outline_.sizeVariables.push_back(variable[2]);
    }

    void readCode(Instruction instruction, Function& function) {
        const std::uint32_t opcode = instruction.opcode();
        if (opcode == spv::OpFunctionEnd) {
            function.code = Words{function.code.data(), instruction.all.data()};
            function_ = nullptr;
        }
        if (opcode == spv::OpFunctionCall) function.callees.push_back(instruction[3]);
        if (opcode == spv::OpReadClockKHR && facts_.valueOf(instruction[3]) == spv::ScopeSubgroup)
            outline_.common.features.set(Feature::eShaderSubgroupClock);
        if (isSplitBarrier(opcode)) outline_.common.uses.set(Use::eSplitBarrier);
        if (repacksInvocations(opcode)) function.uses.set(Use::eRayRepack);
        for (const Id scope : scopesOf(instruction)) {
            if (facts_.valueOf(scope) == spv::ScopeSubgroup) function.operations |= VK_SUBGROUP_FEATURE_BASIC_BIT;
        }
        for (const Id variable : pointersOf(instruction)) {
            if (outline_.sharedTypes.contains(variable)) function.sharedVariables.push_back(variable);
            function.uses = function.uses | usesOfBuiltIn(facts_[variable].decorations.builtIn.value_or(0));
        }
        // In a function, an instruction whose first operand is a type has its result id as the second operand.
        if (hasExtendedTypes_ && isExtended(instruction[1]) && definesType(facts_[instruction[1]].definition.opcode()))
            extendedValues_.insert(instruction[2]);
        if (operationOf(instruction) != 0) readGroupOperation(instruction, function);
    }

    void readGroupOperation(Instruction instruction, Function& function) {
        const std::uint32_t opcode = instruction.opcode();
        Shader& common = outline_.common;
        function.operations |= operationOf(instruction);
        common.declaredOperations |= operationOf(instruction);
        hasClusters_ = hasClusters_ || hasClusterSize(instruction);

        // An operation's result type tells if it needs extended types; for AllEqual and Partition, its operand's does.
        Id value = instruction[2];
        if (opcode == spv::OpGroupNonUniformAllEqual) value = instruction[4];
        if (opcode == spv::OpGroupNonUniformPartitionNV) value = instruction[3];
        if (extendedValues_.contains(value) || (hasExtendedTypes_ && isExtended(value)))
            common.features.set(Feature::eShaderSubgroupExtendedTypes);

        const bool isQuad = opcode == spv::OpGroupNonUniformQuadBroadcast;
        if ((isQuad || opcode == spv::OpGroupNonUniformBroadcast) &&
            !definesConstant(facts_[instruction[5]].definition.opcode())) {
            common.uses.set(isQuad ? Use::eDynamicQuadBroadcast : Use::eDynamicBroadcast);
        }
    }

    [[nodiscard]] bool isExtended(Id typeOrConstant) const {
        const Fact& fact = facts_[typeOrConstant];
        return fact.bits == 8 || fact.bits == 16 || (fact.bits == 64 && !fact.isFloat);
    }

    void countWrites(Instruction instruction) {
        const bool isPrivate =
            instruction[3] == spv::StorageClassPrivate || instruction[3] == spv::StorageClassFunction;
        const bool hasInitializer = instruction.size() > 4;
        if (instruction.opcode() == spv::OpVariable && isPrivate && !hasInitializer)
            outline_.localWrites[instruction[2]] = 0;
        for (const Id variable : instruction.opcode() == spv::OpLoad ? Words{} : pointersOf(instruction)) {
            const bool isStored = instruction.opcode() == spv::OpStore && instruction[1] == variable;
            if (const auto found = outline_.localWrites.find(variable); found != outline_.localWrites.end())
                found->second = isStored && found->second == 0 ? 1 : 2;
        }
    }

    /// Resolves forward references to functions: calls, entry points and execution modes.
    Violation link() {
        const auto undefined = [](Id id) { return truncated("The SPIR-V module lacks its function %{found}", id); };
        for (const auto& [id, function] : outline_.functions) {
            for (const Id callee : function.callees) {
                if (!outline_.functions.contains(callee)) return undefined(callee);
            }
        }
        for (const Instruction instruction : deferred_) {
            const bool isEntryPoint = instruction.opcode() == spv::OpEntryPoint;
            const Id id = instruction[isEntryPoint ? 2 : 1];
            if (!outline_.functions.contains(id)) return undefined(id);
            if (!isEntryPoint) outline_.functions[id].modes.push_back(instruction);
            else if (Violation violation = readEntryPoint(instruction)) return violation;
        }
        return {};
    }

    Violation readEntryPoint(Instruction entry) {
        std::string name = entry.string(3);
        if (3 + name.size() / 4 >= entry.size())
            return malformed("The name of entry point %{found} has no end", entry[2]);
        if (const VkShaderStageFlags stage = stageOfModel(entry[1]); stage != 0) {
            outline_.entryPoints.push_back({std::move(name), static_cast<VkShaderStageFlagBits>(stage)});
            outline_.entries.push_back(entry);
        }
        return {};
    }

    Outline& outline_;
    Facts& facts_;
    Function* function_ = nullptr;
    std::vector<Instruction> deferred_; // Entry points and execution modes, which link() reads last.
    std::set<std::uint32_t> capabilities_;
    std::vector<std::string> extensions_;
    std::set<Id> extendedValues_;
    bool hasExtendedTypes_ = false;
    bool hasClusters_ = false;
};

} // namespace vksg::detail
