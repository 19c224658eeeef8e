#pragma once

#include "../core/error.hpp"
#include "../support/small_vector.hpp"
#include "constant_compiler.hpp"
#include "definitions.hpp"
#include "enumerants.hpp"
#include "instruction.hpp"
#include "meanings.hpp"
#include "summary.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

namespace vksg::detail {

/// Fills a ModuleSummary in one walk over words whose header has been checked. It is no validator: it rejects what
/// it cannot make sense of, and is safe on anything.
class Reader {
public:
    Reader(Words words, ModuleSummary& summary)
        : words_(words), summary_(summary), definitions_(words), constants_(definitions_, summary.nodes) {}

    Verdict read() {
        summary_.version = words_[1];
        std::size_t offset = headerWords;
        const auto declaration = [this](Instruction instruction, std::uint32_t at) {
            readDeclaration(instruction, at);
            return instruction.opcode() != spv::OpFunction;
        };
        if (auto obstacle = walk(words_, offset, declaration)) return obstacle;

        const std::size_t firstFunction = offset;
        const auto code = [this](Instruction instruction, std::uint32_t at) {
            if (mayMatter(instruction.opcode())) [[unlikely]]
                readCode(instruction, at);
            return true;
        };
        if (auto obstacle = walk(words_, offset, code)) return obstacle;
        if (inFunction_ || summary_.functions.empty()) {
            return truncated("The SPIR-V module ends before its functions do, after {found} words", words_.size());
        }
        if (hasGroupOperands_ && hasExtendedTypes_) readGroupOperands(firstFunction);
        return link();
    }

private:
    /// Tests for the common kinds first, and leaves the rest to a function that need not be inlined.
    void readDeclaration(Instruction instruction, std::uint32_t offset) {
        const std::uint32_t opcode = instruction.opcode();
        if (opcode == spv::OpDecorate) readDecoration(instruction);
        else if (definesConstant(opcode)) readConstant(instruction, offset);
        else if (opcode >= spv::OpTypeBool && opcode <= spv::OpTypeVector) readNumberType(instruction, offset);
        else if ((opcode >= spv::OpExtension && opcode <= spv::OpCapability) || opcode >= spv::OpGroupDecorate)
            readRareDeclaration(instruction, offset);
    }

    void readRareDeclaration(Instruction instruction, std::uint32_t offset) {
        switch (instruction.opcode()) {
        case spv::OpCapability:
            summary_.declaredOperations |= operationsOfCapability(instruction[1]);
            need(featuresOfCapability(instruction[1]));
            break;
        case spv::OpExtension: need(featuresOfExtension(instruction.string(1))); break;
        case spv::OpEntryPoint:
        case spv::OpExecutionMode:
        case spv::OpExecutionModeId: deferred_.append(offset); break;
        case spv::OpGroupDecorate: readGroupDecoration(instruction); break;
        case spv::OpTypeCooperativeMatrixKHR:
            summary_.matrixScopes.append(constants_.compile(instruction[3]).at(0));
            break;
        default: break;
        }
    }

    void readNumberType(Instruction type, std::uint32_t offset) {
        definitions_[type[1]].offset = offset;
        if (type.opcode() != spv::OpTypeVector && isExtendedType(type[1])) hasExtendedTypes_ = true;
    }

    void readDecoration(Instruction decoration) {
        if (decoration[2] == spv::DecorationSpecId) {
            Definition& target = definitions_[decoration[1]];
            target.hasSpecId = true;
            target.specId = decoration[3];
        } else if (decoration[2] == spv::DecorationBuiltIn && decoration[3] == spv::BuiltInWorkgroupSize) {
            definitions_[decoration[1]].isWorkgroupSize = true;
        }
    }

    void readGroupDecoration(Instruction decoration) {
        const Definition group = definitions_.find(decoration[1]);
        for (std::uint32_t word = 2; word < decoration.size() && (group.hasSpecId || group.isWorkgroupSize); ++word) {
            Definition& target = definitions_[decoration[word]];
            target.isWorkgroupSize = target.isWorkgroupSize || group.isWorkgroupSize;
            target.hasSpecId = target.hasSpecId || group.hasSpecId;
            if (group.hasSpecId) target.specId = group.specId;
        }
    }

    void readConstant(Instruction constant, std::uint32_t offset) {
        Definition& definition = definitions_[constant[2]];
        definition.offset = offset;
        if (definition.hasSpecId || definition.isWorkgroupSize) readDecoratedConstant(constant, definition);
    }

    void readDecoratedConstant(Instruction constant, Definition definition) {
        if (definition.hasSpecId) {
            const NumberType type = definitions_.numberType(constant[1]);
            using enum SpecConstant::Kind;
            summary_.specConstants.append(
                type.bits == 1 ? SpecConstant{definition.specId, sizeof(VkBool32), eBool}
                               : SpecConstant{definition.specId, type.bits / 8, type.isFloat ? eFloat : eInteger});
        }
        if (definition.isWorkgroupSize) {
            const ConstantCompiler::Lanes size = constants_.compile(constant[2]);
            summary_.builtInSizes.append(WorkgroupNodes{size.at(0), size.at(1), size.at(2)});
        }
    }

    /// Most of a module is code, and this is all that most of its instructions cost.
    static bool mayMatter(std::uint32_t opcode) {
        return opcode >= spv::OpGroupNonUniformElect || opcode == spv::OpControlBarrier ||
               opcode - spv::OpFunction <= spv::OpFunctionCall - spv::OpFunction;
    }

    /// The walk starts at an OpFunction, so there always is a current one.
    void readCode(Instruction instruction, std::uint32_t offset) {
        const auto callCount = static_cast<std::uint32_t>(summary_.callees.size());
        const auto clusterCount = static_cast<std::uint32_t>(summary_.clusters.size());
        if (instruction.opcode() == spv::OpFunction) {
            FunctionSummary& function = summary_.functions.append();
            function.callees = {callCount, callCount};
            function.clusters = {clusterCount, clusterCount};
            Definition& definition = definitions_[instruction[2]];
            definition.offset = offset;
            definition.slot = static_cast<std::uint32_t>(summary_.functions.size());
            inFunction_ = true;
            return;
        }
        FunctionSummary& function = summary_.functions.back();
        switch (instruction.opcode()) {
        case spv::OpFunctionEnd:
            function.callees.last = callCount;
            function.clusters.last = clusterCount;
            inFunction_ = false;
            break;
        case spv::OpFunctionCall: summary_.callees.append(instruction[3]); break;
        case spv::OpControlBarrier:
            if (isSubgroupScope(instruction[1])) function.operations |= VK_SUBGROUP_FEATURE_BASIC_BIT;
            break;
        case spv::OpReadClockKHR:
            if (isSubgroupScope(instruction[3])) need({Feature::eShaderSubgroupClock});
            break;
        default:
            if (const VkSubgroupFeatureFlags operation = operationOf(instruction); operation != 0) {
                function.operations |= operation;
                readGroupOperation(instruction, operation);
            } else if (repacksInvocations(instruction.opcode())) {
                function.uses.set(Use::eRayRepack);
            }
        }
    }

    void readGroupOperation(Instruction instruction, VkSubgroupFeatureFlags operation) {
        summary_.declaredOperations |= operation;
        if (has(operation, VK_SUBGROUP_FEATURE_CLUSTERED_BIT | rotateClusteredBit)) {
            summary_.clusters.append(constants_.compile(instruction[6]).at(0));
        }
        if (hasExtendedTypes_) noteGroupType(instruction[1]);

        switch (instruction.opcode()) {
        case spv::OpGroupNonUniformBroadcast:
            if (!constants_.isConstant(instruction[5])) summary_.uses.set(Use::eDynamicBroadcast);
            break;
        case spv::OpGroupNonUniformQuadBroadcast:
            if (!constants_.isConstant(instruction[5])) summary_.uses.set(Use::eDynamicQuadBroadcast);
            break;
        case spv::OpGroupNonUniformAllEqual: noteOperand(instruction[4]); break;
        case spv::OpGroupNonUniformPartitionNV: noteOperand(instruction[3]); break;
        default: break;
        }
    }

    /// For the operations whose result type says nothing of the value that they work on.
    void noteOperand(std::uint32_t id) {
        if (constants_.isConstant(id)) {
            noteGroupType(definitions_.instruction(id)[1]);
        } else if (hasExtendedTypes_) {
            definitions_[id].isGroupOperand = hasGroupOperands_ = true;
        }
    }

    /// Within a function, an instruction whose first operand is a type defines its second.
    void readGroupOperands(std::size_t offset) {
        walk(words_, offset, [this](Instruction instruction, std::uint32_t /*at*/) {
            if (definitions_.find(instruction[2]).isGroupOperand) noteGroupType(instruction[1]);
            return true;
        });
    }

    void noteGroupType(std::uint32_t type) {
        if (isExtendedType(type)) need({Feature::eShaderSubgroupExtendedTypes});
    }

    [[nodiscard]] bool isExtendedType(std::uint32_t id) const {
        const NumberType type = definitions_.numberType(id);
        return type.bits == 8 || type.bits == 16 || (type.bits == 64 && !type.isFloat);
    }

    [[nodiscard]] bool isSubgroupScope(std::uint32_t id) const {
        return definitions_.instruction(id)[3] == spv::ScopeSubgroup;
    }

    void need(FeatureSet features) { summary_.features = summary_.features | features; }

    /// Resolves what names a function before it is defined: calls, entry points and their modes.
    Verdict link() {
        for (std::uint32_t& callee : summary_.callees) {
            if (auto obstacle = toFunctionIndex(callee)) return obstacle;
        }
        for (const std::uint32_t offset : deferred_) {
            const Instruction instruction{&words_[offset]};
            const bool isEntryPoint = instruction.opcode() == spv::OpEntryPoint;
            std::uint32_t function = instruction[isEntryPoint ? 2 : 1];
            if (auto obstacle = toFunctionIndex(function)) return obstacle;
            if (!isEntryPoint) readMode(instruction, summary_.functions[function]);
            else if (auto obstacle = readEntryPoint(instruction, function, offset)) return obstacle;
        }
        return {};
    }

    Verdict toFunctionIndex(std::uint32_t& id) const {
        if (definitions_.instruction(id).opcode() != spv::OpFunction) {
            return truncated("The SPIR-V module ends without defining its function %{found}", id);
        }
        id = definitions_.find(id).slot - 1;
        return {};
    }

    Verdict readEntryPoint(Instruction entry, std::uint32_t function, std::uint32_t offset) {
        std::string name = entry.string(3);
        if (3 + name.size() / 4 >= entry.size())
            return malformed("The name of the entry point at word {found} has no end", offset);
        if (const VkShaderStageFlags stage = stageOfModel(entry[1]); stage != 0) {
            summary_.entryPoints.push_back({std::move(name), static_cast<VkShaderStageFlagBits>(stage)});
            summary_.entries.append(
                EntrySummary{function, entry[1] == spv::ExecutionModelTaskNV || entry[1] == spv::ExecutionModelMeshNV});
        }
        return {};
    }

    void readMode(Instruction mode, FunctionSummary& function) {
        function.modeUses = function.modeUses | usesOfMode(mode[2]);
        if (mode[2] == spv::ExecutionModeLocalSize) {
            function.localSize = {mode[3], mode[4], mode[5]};
        } else if (mode[2] == spv::ExecutionModeLocalSizeId) {
            function.localSizeId = {constants_.compile(mode[3]).at(0), constants_.compile(mode[4]).at(0),
                                    constants_.compile(mode[5]).at(0)};
            need({Feature::eMaintenance4});
        }
    }

    Words words_;
    ModuleSummary& summary_;
    Definitions definitions_;
    ConstantCompiler constants_;
    Indices deferred_; // Offsets of entry points and execution modes.
    bool inFunction_ = false;
    bool hasExtendedTypes_ = false;
    bool hasGroupOperands_ = false;
};

} // namespace vksg::detail
