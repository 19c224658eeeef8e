#pragma once

#include "hazards.hpp"
#include "lockstep.hpp"

namespace vksg::detail::emulation {

/// Builds the final module from the rewritten functions and the original global instructions that still apply.
class Assembly : Context {
public:
    Assembly(const Context& context, Id entry) : Context(context), entry_(entry) {
        forEachInstruction(out.functions, [this](Instruction each) {
            if (const Id result = resultOf(each); result < source.bound) isWritten_[result] = 1;
            operations_ |= operationOf(each);
        });
    }

    Code words() {
        const std::uint32_t least = target.width > 1 ? spirvVersion(1, 3) : 0;
        Code code{MagicNumber, (std::max)(source.version, least), 0, out.bound, 0};
        for (std::uint32_t bit = 0; bit < 8; ++bit) {
            if (has(operations_, 1U << bit)) append(code, OpCapability, {CapabilityGroupNonUniform + bit});
        }
        for (const Instruction each : source.preamble) writePreamble(each, code);
        for (const Instruction each : source.annotations) {
            if (isKept(each[1]) && !isOutdated(each)) append(code, each.all);
        }
        append(code, out.annotations);
        for (const Instruction each : source.declarations) {
            if (each.is(OpVariable) && !isKept(each[2])) continue;
            append(code, each.all);
            const std::size_t storage = each.is(OpVariable) ? 3 : 2;
            if (each.is(OpVariable, OpTypePointer) && each[storage] == StorageClassInput)
                code[code.size() - each.size() + storage] = StorageClassPrivate;
        }
        append(code, out.declarations);
        append(code, out.functions);
        return code;
    }

private:
    /// Whether `id` exists in the rewritten module, which drops other entry points' inputs and unreachable code.
    [[nodiscard]] bool isKept(Id id) const {
        const Definition& definition = source.ids[id];
        if (definition.function != 0 || definition.instruction.size() == 0) return isWritten_[id] != 0;
        if (source.isInput(id)) return interface_.contains(id);
        return !definition.instruction.is(OpExtInst);
    }

    [[nodiscard]] bool isOutdated(Instruction annotation) const {
        if (annotation.is(OpMemberDecorate)) return false;
        return source.isBuiltIn(annotation[1]) || isOneOf(annotation[2], DecorationUniform, DecorationUniformId) ||
               (annotation[2] == DecorationBuiltIn && annotation[3] == BuiltInWorkgroupSize);
    }

    /// Whether this OpCapability or OpExtension can be dropped, since it serves subgroup features that were replaced.
    [[nodiscard]] bool isReplaced(Instruction each) const {
        if (each.is(OpCapability)) {
            return operationsOfCapability(each[1]) != 0 ||
                   isOneOf(each[1], CapabilitySubgroupBallotKHR, CapabilitySubgroupVoteKHR, CapabilityQuadControlKHR);
        }
        const std::string name = each.string(1);
        if (name == "SPV_KHR_maximal_reconvergence") return !target.keepsMaximalReconvergence();
        return name.find("_subgroup_") != std::string::npos || name == "SPV_KHR_shader_ballot" ||
               name == "SPV_KHR_quad_control";
    }

    void writePreamble(Instruction each, Code& code) const {
        if (each.all.data() == source.entry.all.data()) writeEntryPoint(code);
        if (each.is(OpEntryPoint, OpExecutionMode, OpExecutionModeId)) return;
        if ((each.is(OpCapability, OpExtension) && isReplaced(each)) || (each.is(OpName) && !isKept(each[1]))) return;
        if (each.is(OpMemoryModel) && out.glslImport != 0)
            append(code, OpExtInstImport, withString({out.glslImport}, "GLSL.std.450"));
        append(code, each.all);
    }

    void writeEntryPoint(Code& code) const {
        Operands operands = withString({ExecutionModelGLCompute, entry_}, source.entry.string(3));
        if (source.version >= spirvVersion(1, 4)) operands = concat(operands, interface_);
        append(code, OpEntryPoint, concat(operands, out.entryVariables));

        // The workgroup is flattened, because Vulkan guarantees full subgroups only if their size divides local_size_x.
        const auto [x, y, z] = target.width == 1 ? target.workgroup : Workgroup{target.launched(), 1, 1};
        append(code, OpExecutionMode, {entry_, ExecutionModeLocalSize, x, y, z});
        for (const Instruction mode : source.modes) {
            if (isOneOf(mode[2], ExecutionModeLocalSize, ExecutionModeLocalSizeId)) continue;
            if (mode[2] == ExecutionModeSubgroupUniformControlFlowKHR) continue;
            if (mode[2] == ExecutionModeMaximallyReconvergesKHR && !target.keepsMaximalReconvergence()) continue;
            append(code, mode.opcode(), concat({entry_}, mode.words(2)));
        }
    }

    Id entry_;
    std::set<Id> interface_{source.entryVariables.begin(), source.entryVariables.end()};
    ById<std::uint8_t> isWritten_{source.bound};
    VkSubgroupFeatureFlags operations_ = target.width > 1 ? VkFlags{VK_SUBGROUP_FEATURE_BASIC_BIT} : 0;
};

/// Emits a new entry point that sets the emulated built-in variables and calls the original one. Returns its id.
inline Id writeEntryPoint(const Source& source, const Target& target, Translator& translator) {
    Writer& out = translator.out;
    const Id voidType = out.type(OpTypeVoid);
    const Id entry = out.newId();
    Code header;
    append(header, OpFunction, {voidType, entry, 0, out.type(OpTypeFunction, {voidType})});
    out.function(header, out.newId(), [&] {
        Subgroup subgroup{translator.hardware, translator.scratch, true, {}};
        for (const Id id : source.entryVariables) {
            const std::uint32_t which = source.facts[id].decorations.builtIn.value_or(0);
            if (source.isBuiltIn(id)) out.emit(OpStore, {id, subgroup.builtIn(which, source.typeOf(id)[3])});
        }
        const Expr localIndex = translator.hardware.localIndex();
        translator.scratch.finish(localIndex);

        const Expr isOwn = target.isPadded() ? localIndex < target.invocations() : out.boolean(true);
        const bool allCall = translator.isCollective(source.entry[2]);
        if (allCall) out.store(translator.callerIsActive(), isOwn);
        const auto guard = target.isPadded() && !allCall ? std::optional{isOwn} : std::nullopt;
        out.when(guard, [&] { out.value(OpFunctionCall, voidType, {source.entry[2]}); });
        out.emit(OpReturn);
    });
    return entry;
}

/// Returns a module with only this compute entry point, whose subgroups behave as if they had `target.size` lanes.
/// `constants` holds the specialized constant values, and the result must be run with the same specialization.
inline Result<Module> rewrite(const ParsedModule& parsed, Instruction entryPoint, const Facts& constants,
                              const Target& target) {
    Source source{parsed, entryPoint, constants};
    refuseUnknownInstructions(source);
    ControlFlow flow;
    for (const Id function : source.calleesFirst) flow.try_emplace(function, source, function);
    if (source.refusal) return *source.refusal;

    TaintAnalysis varying{source, target, flow};
    taintInvocations(source, target.size, varying);
    if (!target.isOneSubgroup()) {
        // Several emulated subgroups may share a hardware subgroup that is larger, or of unknown size (width 1).
        if (target.width > target.size || target.width == 1) refuseVaryingDescriptors(source, varying);
        SpinWaits{source, flow}.refuse(target);
    }
    if (source.refusal) return *source.refusal;
    taintChangingMemory(source, varying);

    Writer out{source};
    Translator translator{{source, target, out}, varying};
    // Invocations added to fill the last hardware subgroup skip the shader's code. Treat the entry point as divergent
    // if it needs all invocations together, or if added and original invocations share an emulated subgroup.
    if (target.isPadded() && (translator.isCollective(entryPoint[2]) || target.invocations() % target.size != 0))
        varying.taint(flow.at(entryPoint[2])[0].label);
    LiveValues values{translator};
    for (const Id function : source.calleesFirst) Lockstep{translator, values, function, flow.at(function)}.write();
    const Id entry = writeEntryPoint(source, target, translator);
    if (source.refusal) return *source.refusal;
    return Module::read(Assembly{translator, entry}.words());
}

} // namespace vksg::detail::emulation
