#pragma once

#include "../../core/result.hpp"
#include "assembly.hpp"
#include "hazards.hpp"
#include "lockstep.hpp"
#include "waits.hpp"

namespace vksg::detail::emulation {

inline void writeFunction(Source& source, const Blocks& blocks, const Dependence& varying, Translator& translator,
                          LiveValues& values) {
    const Id function = Instruction{blocks.header}[2];
    if (translator.isCollective(function)) {
        Lockstep lockstep{source, translator, values, function, blocks};
        Regions regions = varying.regionsOf(function);
        std::erase_if(regions,
                      [&](const auto& region) { return !lockstep.isNeededIn(region.first, region.second, varying); });
        if (!regions.empty()) {
            lockstep.write(regions, varying.isTainted(blocks[0].label));
            return;
        }
    }
    const Words code = source.functions.at(function);
    const Words body = code.subspan(static_cast<std::size_t>(blocks[0].body.data() - code.data()));
    Id label = blocks[0].label;
    translator.out.function(blocks.header, label, [&] {
        forEachInstruction(body, [&](Instruction each) {
            if (each.opcode() == spv::OpLabel) label = each[1];
            translator.write(each, each, label);
        });
    });
}

/// Emits a new entry point that sets the emulated built-in variables and calls the original one. Returns its id.
inline Id writeEntryPoint(const Source& source, const Target& target, Translator& translator) {
    Writer& out = translator.out;
    const Id voidType = out.type(spv::OpTypeVoid);
    const Id entry = out.fresh();
    Code header;
    append(header, spv::OpFunction, {voidType, entry, 0, out.type(spv::OpTypeFunction, {voidType})});
    out.function(header, out.fresh(), [&] {
        Subgroup subgroup{
            out, translator.hardware, {translator.hardware, translator.scratch, target, true, {}}, target};
        for (const Id id : source.entryVariables) {
            const auto which = source.facts[id].decorations.builtIn;
            if (which && source.pointsInto(id, spv::StorageClassInput))
                out.emit(spv::OpStore, {id, subgroup.builtIn(*which, source.typeOf(id)[3])});
        }
        const Expr position = translator.hardware.position();
        translator.scratch.finish(position);

        const Expr isOwn = translator.isPadded() ? position < target.invocations() : out.truth(true);
        const bool allCall = translator.isCollective(source.entry[2]);
        if (allCall) out.store(translator.callerIsActive(), isOwn);
        const Id after = translator.isPadded() && !allCall ? out.beginIf(isOwn) : 0;
        out.value(spv::OpFunctionCall, voidType, {source.entry[2]});
        if (after != 0) out.fallInto(after);
        out.emit(spv::OpReturn);
    });
    return entry;
}

/// Returns a module with only this compute entry point, whose subgroups behave as if they had `target.size` lanes.
/// `constants` holds the specialized constant values, and the result must be run with the same specialization.
inline Result<Code> rewrite(const Outline& outline, Instruction entryPoint, const Facts& constants,
                            const Target& target) {
    Source source{outline, entryPoint, constants};
    refuseUnknownInstructions(source);
    Flow flow;
    for (const Id function : source.calleesFirst) flow.try_emplace(function, source, function);
    if (source.refusal) return *source.refusal;

    const bool isOneSubgroup = target.invocations() <= target.size;
    Dependence varying{source, flow, target.size, isOneSubgroup};
    taintInvocations(source, target.size, varying);
    // With `target.width` 1, the hardware's subgroup size is unknown, and so may exceed the emulated size.
    if (!isOneSubgroup && (target.width > target.size || target.width == 1)) refuseVaryingDescriptors(source, varying);
    if (!isOneSubgroup) Waits{source, flow}.refuse(target.size);
    if (source.refusal) return *source.refusal;
    taintChangingMemory(source, varying);

    Translator translator{source, varying, target};
    // Invocations added to fill the last hardware subgroup skip the shader's code. That counts as divergence if the
    // code needs the whole workgroup, or if they share an emulated subgroup with the shader's own invocations.
    if (translator.isPadded() && (translator.isCollective(entryPoint[2]) || target.invocations() % target.size != 0))
        varying.taint(flow.at(entryPoint[2])[0].label);
    LiveValues values{source, translator.out};
    for (const Id function : source.calleesFirst) writeFunction(source, flow.at(function), varying, translator, values);
    const Id entry = writeEntryPoint(source, target, translator);
    if (source.refusal) return *source.refusal;
    return Assembly{source, translator.out, target, entry, translator.keepsMaximalReconvergence}.words();
}

} // namespace vksg::detail::emulation
