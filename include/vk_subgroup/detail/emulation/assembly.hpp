#pragma once

#include "hardware.hpp"

namespace vksg::detail::emulation {

/// Builds the final module from the rewritten functions and the original global instructions that still apply.
class Assembly {
public:
    Assembly(const Source& source, const Writer& out, const Target& target, Id entry, bool keepsMaximalReconvergence)
        : source_(source), out_(out), target_(target), entry_(entry), keepsMaximal_(keepsMaximalReconvergence) {
        forEachInstruction(out.functions, [this](Instruction each) {
            if (const Id result = resultOf(each); result < source_.bound) isWritten_[result] = 1;
            operations_ |= operationOf(each);
        });
        if (target.width > 1) operations_ |= VK_SUBGROUP_FEATURE_BASIC_BIT;
    }

    /// Whether `id` is a built-in input variable. The rewrite makes each a Private variable that the new entry point
    /// sets, so the shader's loads, pointers and calls need no change.
    [[nodiscard]] static bool isBuiltIn(const Source& source, Id id) {
        return source.pointsInto(id, spv::StorageClassInput) && source.facts[id].decorations.builtIn;
    }

    Code words() {
        const std::uint32_t least = target_.width > 1 ? spirvVersion(1, 3) : 0;
        Code code{spv::MagicNumber, (std::max)(source_.version, least), 0, out_.bound, 0};
        for (std::uint32_t bit = 0; bit < 8; ++bit) {
            if (has(operations_, 1U << bit)) append(code, spv::OpCapability, {spv::CapabilityGroupNonUniform + bit});
        }
        for (const Instruction each : source_.preamble) writePreamble(each, code);
        for (const Instruction each : source_.annotations) {
            if (isKept(each[1]) && !isOutdated(each)) append(code, each.all);
        }
        append(code, out_.annotations);
        for (const Instruction each : source_.declarations) {
            const bool isVariable = each.opcode() == spv::OpVariable;
            if (isVariable && !isKept(each[2])) continue;
            append(code, each.all);
            const std::size_t storage = isVariable ? 3 : 2;
            if ((isVariable || each.opcode() == spv::OpTypePointer) && each.size() > storage &&
                each[storage] == spv::StorageClassInput)
                code[code.size() - each.size() + storage] = spv::StorageClassPrivate;
        }
        append(code, out_.declarations);
        append(code, out_.functions);
        return code;
    }

private:
    /// Whether `id` exists in the rewritten module, which drops other entry points' inputs and unreachable code.
    [[nodiscard]] bool isKept(Id id) const {
        const Definition& definition = source_.ids[id];
        if (definition.function != 0 || definition.instruction.size() == 0) return isWritten_[id] != 0;
        if (source_.pointsInto(id, spv::StorageClassInput)) return interface_.contains(id);
        return definition.instruction.opcode() != spv::OpExtInst;
    }

    [[nodiscard]] bool isOutdated(Instruction annotation) const {
        if (annotation.opcode() == spv::OpMemberDecorate) return false;
        const std::uint32_t decoration = annotation[2];
        return isBuiltIn(source_, annotation[1]) || decoration == spv::DecorationUniform ||
               decoration == spv::DecorationUniformId ||
               (decoration == spv::DecorationBuiltIn && annotation[3] == spv::BuiltInWorkgroupSize);
    }

    /// Whether this OpCapability or OpExtension can be dropped, since it serves subgroup features that were replaced.
    [[nodiscard]] bool isReplaced(Instruction each) const {
        if (each.opcode() == spv::OpCapability) {
            return operationsOfCapability(each[1]) != 0 || each[1] == spv::CapabilitySubgroupBallotKHR ||
                   each[1] == spv::CapabilitySubgroupVoteKHR || each[1] == spv::CapabilityQuadControlKHR;
        }
        const std::string name = each.string(1);
        return name.find("_subgroup_") != std::string::npos || name == "SPV_KHR_shader_ballot" ||
               name == "SPV_KHR_quad_control" || (name == "SPV_KHR_maximal_reconvergence" && !keepsMaximal_);
    }

    void writePreamble(Instruction each, Code& code) const {
        const std::uint32_t opcode = each.opcode();
        if (opcode == spv::OpEntryPoint || opcode == spv::OpExecutionMode || opcode == spv::OpExecutionModeId) {
            if (each.all.data() == source_.entry.all.data()) writeEntryPoint(code);
            return;
        }
        if ((opcode == spv::OpCapability || opcode == spv::OpExtension) && isReplaced(each)) return;
        if (opcode == spv::OpName && !isKept(each[1])) return;
        if (opcode == spv::OpMemoryModel && out_.glslImport != 0)
            append(code, spv::OpExtInstImport, withString({out_.glslImport}, "GLSL.std.450"));
        append(code, each.all);
    }

    void writeEntryPoint(Code& code) const {
        Operands operands = withString({spv::ExecutionModelGLCompute, entry_}, source_.entry.string(3));
        if (source_.version >= spirvVersion(1, 4))
            operands.insert(operands.end(), interface_.begin(), interface_.end());
        operands.insert(operands.end(), out_.entryVariables.begin(), out_.entryVariables.end());
        append(code, spv::OpEntryPoint, operands);

        // The workgroup is flattened, because Vulkan guarantees full subgroups only if their size divides local_size_x.
        const auto [x, y, z] = target_.width == 1 ? target_.workgroup : Workgroup{target_.launched(), 1, 1};
        append(code, spv::OpExecutionMode, {entry_, spv::ExecutionModeLocalSize, x, y, z});
        for (const Instruction mode : source_.preamble) {
            if ((mode.opcode() != spv::OpExecutionMode && mode.opcode() != spv::OpExecutionModeId) ||
                mode[1] != source_.entry[2])
                continue;
            if (mode[2] == spv::ExecutionModeLocalSize || mode[2] == spv::ExecutionModeLocalSizeId ||
                mode[2] == spv::ExecutionModeSubgroupUniformControlFlowKHR ||
                (mode[2] == spv::ExecutionModeMaximallyReconvergesKHR && !keepsMaximal_)) {
                continue;
            }
            append(code, mode.all);
            code[code.size() - mode.size() + 1] = entry_;
        }
    }

    const Source& source_;
    const Writer& out_;
    const Target& target_;
    Id entry_;
    bool keepsMaximal_;
    std::set<Id> interface_{source_.entryVariables.begin(), source_.entryVariables.end()};
    ById<std::uint8_t> isWritten_{source_.bound};
    VkSubgroupFeatureFlags operations_ = 0;
};

} // namespace vksg::detail::emulation
