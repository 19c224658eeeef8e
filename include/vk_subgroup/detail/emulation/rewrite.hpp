#pragma once

#include "../../spirv.hpp"
#include "assembly.hpp"
#include "hazards.hpp"
#include "lockstep.hpp"

namespace vksg::detail::emulation {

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
        // With `target.width` 1, the hardware's subgroup size is unknown, and so may exceed the emulated size.
        if (target.width > target.size || target.width == 1) refuseVaryingDescriptors(source, varying);
        SpinWaits{source, flow}.refuse(target);
    }
    if (source.refusal) return *source.refusal;
    taintChangingMemory(source, varying);

    Writer out{source};
    Translator translator{{source, target, out}, varying};
    // Invocations added to fill the last hardware subgroup skip the shader's code. That counts as divergence if the
    // code needs the whole workgroup, or if they share an emulated subgroup with the shader's own invocations.
    if (target.isPadded() && (translator.isCollective(entryPoint[2]) || target.invocations() % target.size != 0))
        varying.taint(flow.at(entryPoint[2])[0].label);
    LiveValues values{translator};
    for (const Id function : source.calleesFirst) Lockstep{translator, values, function, flow.at(function)}.write();
    const Id entry = writeEntryPoint(source, target, translator);
    if (source.refusal) return *source.refusal;
    return Module::read(Assembly{translator, entry}.words());
}

} // namespace vksg::detail::emulation
