#pragma once

#include "subgroup.hpp"
#include "taint.hpp"

namespace vksg::detail::emulation {

/// Rewrites the shader one instruction at a time. It also decides which instructions are collective, which means that
/// all invocations of the workgroup must reach them together.
class Translator : public Context {
public:
    Translator(const Context& context, const TaintAnalysis& analysis) : Context(context), varying(analysis) {
        for (const Id function : source.calleesFirst) {
            for (const Instruction each : source.functions.at(function)) {
                if (isCollective(each)) collectiveFunctions_.insert(function);
            }
        }
    }

    [[nodiscard]] bool isCollective(Id function) const { return collectiveFunctions_.contains(function); }

    [[nodiscard]] bool isCollective(Instruction each) const {
        if (each.is(OpFunctionCall)) return isCollective(each[3]);
        if (source.isWorkgroupBarrier(each)) return barriersNeedAll_;
        if (isSubgroupBarrier(each)) return target.joins();
        return spanOf(each) > (reconverges_ ? 1 : target.width);
    }

    /// Whether `each` is a subgroup operation wider than a hardware subgroup, and so goes through shared memory.
    [[nodiscard]] bool usesScratch(Instruction each) const { return spanOf(each) > target.width; }

    /// The Private variable that tells a function called by the whole workgroup whether this invocation is active.
    Expr callerIsActive() {
        if (!callerIsActive_) callerIsActive_ = out.variable(StorageClassPrivate, out.boolType());
        return *callerIsActive_;
    }

    /// Emits the translation of `original`, an instruction in block `label`. `current` is a copy with renamed operands.
    /// If `isActive` is given, all invocations execute the code, but only those in which it is true take part.
    void write(Instruction original, Instruction current, Id label, std::optional<Expr> isActive = {}) {
        if (original.is(OpLine, OpNoLine)) line = original;
        if (original.is(OpFunctionCall) && isCollective(original))
            out.emit(OpStore, {callerIsActive(), isActive.value_or(out.boolean(true))});
        if (const auto operation = operationIn(source.facts, original, target.size)) {
            writeOperation(*operation, original, current, isActive || varying.isRunByAll(label), isActive);
        } else if (target.joins() && isSubgroupBarrier(original)) {
            // Even a subgroup memory barrier becomes a control barrier, as shaders often assume lockstep lanes.
            const Expr workgroup = out.word(ScopeWorkgroup);
            const Instruction tail{original.words(original.size() - 2)}; // The memory scope and the semantics.
            out.emit(OpControlBarrier, {workgroup, isSubgroup(tail[0]) ? workgroup.id : tail[0], tail[1]});
        } else {
            copyWithScopes(original, current);
        }
    }

    const TaintAnalysis& varying; ///< Tells which values and branches may differ between invocations.
    Hardware hardware{*this};
    Scratch scratch{*this};
    Instruction line; ///< The last OpLine or OpNoLine that was written.

private:
    [[nodiscard]] std::uint32_t spanOf(Instruction each) const {
        const auto operation = operationIn(source.facts, each, target.size);
        return operation && !operation->readsBallot() ? operation->span : 0;
    }
    [[nodiscard]] bool isSubgroup(Id scope) const { return source.facts.valueOf(scope) == ScopeSubgroup; }
    [[nodiscard]] bool isSubgroupBarrier(Instruction each) const {
        return each.is(OpControlBarrier, OpMemoryBarrier) && isSubgroup(each[1]);
    }

    /// The scope operands of an atomic or barrier, or of a memory or image access that is made available or visible.
    static Words memoryScopesOf(Instruction each) {
        std::uint32_t flags = 0;
        if (each.is(OpLoad, OpStore)) flags = each[each.is(OpLoad) ? 4 : 3] & 0x18U;
        if (each.is(OpImageRead, OpImageSparseRead, OpImageWrite)) flags = each[each.is(OpImageWrite) ? 4 : 5] & 0x300U;
        return flags != 0 ? each.words(each.size() - 1) : scopesOf(each);
    }

    /// Copies an instruction. Subgroup memory scopes become Workgroup if an emulated subgroup spans several real ones.
    /// If the workgroup is padded to just one hardware subgroup, a workgroup barrier may become a subgroup barrier.
    void copyWithScopes(Instruction original, Instruction current) {
        const std::size_t start = out.code.size();
        append(out.code, current.all);
        if (target.isPadded() && !barriersNeedAll_ && source.isWorkgroupBarrier(original))
            out.code[start + 1] = out.word(ScopeSubgroup).id;
        for (const Id& scope : target.joins() ? memoryScopesOf(original) : Words{}) {
            const auto at = static_cast<std::size_t>(&scope - original.all.data());
            if (isSubgroup(scope)) out.code[start + at] = out.word(ScopeWorkgroup).id;
        }
    }

    void writeOperation(const Operation& operation, Instruction original, Instruction current, bool isConverged,
                        std::optional<Expr> isActive) {
        const auto argument = [&](Id id) -> Expr {
            if (id == 0) return out.word(0);
            // Search for the id from the end, because an earlier literal operand may happen to have the same number.
            std::size_t at = original.size() - 1;
            while (original[at] != id) --at;
            return {&out, current[at], source.ids[id].type};
        };
        const bool isUniform =
            source.isConstant(operation.index) || (isConverged && !isActive && !varying.isTainted(operation.index));
        Code key{operation.opcode,      operation.scan,     operation.span,
                 isConverged ? 1U : 0U, isActive ? 1U : 0U, isUniform ? 1U : 0U};
        append(key, line.all); // Each source line gets its own helper function, so error reports name the right line.
        const std::vector<Expr> arguments{argument(operation.value), argument(operation.index),
                                          isActive.value_or(out.boolean(true))};
        const Expr result = out.call(key, original[1], arguments, [&](const std::vector<Expr>& parameters) {
            append(out.code, line.all);
            Subgroup subgroup{hardware, scratch, isConverged, isActive ? std::optional{parameters[2]} : std::nullopt};
            return subgroup.compute(operation, original[1], parameters[0], toWords(parameters[1])[0], isUniform);
        });
        out.emit(OpCopyObject, {original[1], original[2], result});
    }

    // Whether the shader asks for reconvergence that the hardware does not give, so the rewrite must force lockstep.
    bool reconverges_ = target.shader.uses.containsAny({eMaximalReconvergence, eUniformControlFlow}) &&
                        !target.keepsMaximalReconvergence();
    // Whether every launched invocation, even one that emulation masks off or adds as padding, must run each barrier.
    bool barriersNeedAll_ = target.joins() || reconverges_ || (target.isPadded() && target.launched() > target.width);
    std::set<Id> collectiveFunctions_;
    std::optional<Expr> callerIsActive_;
};

} // namespace vksg::detail::emulation
