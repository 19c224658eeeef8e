#pragma once

#include "divergence.hpp"
#include "subgroup.hpp"

namespace vksg::detail::emulation {

/// Rewrites the shader one instruction at a time. It also decides which instructions are collective, which means that
/// all invocations of the workgroup must reach them together.
class Translator {
public:
    Translator(const Source& source, const Dependence& varying, const Target& target)
        : out(source), hardware(out, target), scratch(source, out, target), source_(source), varying_(varying),
          target_(target) {
        bool wantsMaximal = false;
        bool wantsUniform = false;
        for (const Instruction mode : source.preamble) {
            if (mode.opcode() != spv::OpExecutionMode || mode[1] != source.entry[2]) continue;
            wantsMaximal |= mode[2] == spv::ExecutionModeMaximallyReconvergesKHR;
            wantsUniform |= mode[2] == spv::ExecutionModeSubgroupUniformControlFlowKHR;
        }
        // Maximal reconvergence in hardware also holds for an emulated subgroup that is part of a hardware subgroup. In
        // all other cases, the reconvergence that the shader asks for is provided by running it in lockstep.
        keepsMaximalReconvergence = wantsMaximal && target.hasMaximalReconvergence && !joins();
        reconverges_ = (wantsMaximal || wantsUniform) && !keepsMaximalReconvergence;
        // Invocations added as padding must reach the shader's barriers, unless the workgroup is one hardware subgroup.
        barriersAreCollective_ = joins() || reconverges_ || (isPadded() && target.launched() > target.width);
        for (const Id function : source.calleesFirst) {
            forEachInstruction(source.functions.at(function), [&](Instruction each) {
                if (isCollective(each)) collectiveFunctions_.insert(function);
            });
        }
    }

    [[nodiscard]] bool isPadded() const { return target_.launched() != target_.invocations(); }
    [[nodiscard]] bool isCollective(Id function) const { return collectiveFunctions_.contains(function); }

    [[nodiscard]] bool isCollective(Instruction each) const {
        if (each.opcode() == spv::OpFunctionCall) return isCollective(each[3]);
        if (source_.isWorkgroupBarrier(each)) return barriersAreCollective_;
        if (isSubgroupBarrier(each)) return joins();
        return spanOf(each) > (reconverges_ ? 1 : target_.width);
    }

    /// Whether `each` is a subgroup operation wider than a hardware subgroup, and so goes through shared memory.
    [[nodiscard]] bool usesScratch(Instruction each) const { return spanOf(each) > target_.width; }

    /// The Private variable that tells a function called by the whole workgroup whether this invocation is active.
    Expr callerIsActive() {
        if (!callerIsActive_) callerIsActive_ = out.variable(spv::StorageClassPrivate, out.boolType());
        return *callerIsActive_;
    }

    /// Emits the translation of `original`, an instruction in block `label`. `current` is a copy with renamed operands.
    /// If `isActive` is given, all invocations execute the code, but only those in which it is true take part.
    void write(Instruction original, Instruction current, Id label, std::optional<Expr> isActive = {}) {
        if (original.opcode() == spv::OpLine || original.opcode() == spv::OpNoLine) line = original;
        if (original.opcode() == spv::OpFunctionCall && isCollective(original))
            out.store(callerIsActive(), isActive.value_or(out.truth(true)));
        if (const auto operation = operationIn(source_, original, target_.size)) {
            writeOperation(*operation, original, current, isActive || varying_.isRunByAll(label), isActive);
        } else if (joins() && isSubgroupBarrier(original)) {
            // Even a subgroup memory barrier becomes a control barrier, as shaders often assume lockstep lanes.
            const Expr workgroup = out.word(spv::ScopeWorkgroup);
            const Id memory = original[original.size() - 2];
            out.emit(spv::OpControlBarrier,
                     {workgroup, isSubgroup(memory) ? workgroup.id : memory, original[original.size() - 1]});
        } else {
            copyWithScopes(original, current);
        }
    }

    Writer out;
    Hardware hardware;
    Scratch scratch;
    Instruction line; ///< The last OpLine or OpNoLine that was written.
    bool keepsMaximalReconvergence = false;

private:
    [[nodiscard]] bool joins() const { return target_.size > target_.width || target_.width == 1; }
    [[nodiscard]] std::uint32_t spanOf(Instruction each) const {
        const auto operation = operationIn(source_, each, target_.size);
        return operation && !operation->readsBallot() ? operation->span : 0;
    }
    [[nodiscard]] bool isSubgroup(Id scope) const { return source_.facts.valueOf(scope) == spv::ScopeSubgroup; }
    [[nodiscard]] bool isSubgroupBarrier(Instruction each) const {
        return (each.opcode() == spv::OpControlBarrier || each.opcode() == spv::OpMemoryBarrier) && isSubgroup(each[1]);
    }

    /// The scope operands of an atomic or barrier, or of a memory or image access that is made available or visible.
    static Words memoryScopesOf(Instruction each) {
        const std::uint32_t opcode = each.opcode();
        std::uint32_t flags = 0;
        if (opcode == spv::OpLoad || opcode == spv::OpStore) flags = each[opcode == spv::OpLoad ? 4 : 3] & 0x18U;
        if (opcode == spv::OpImageRead || opcode == spv::OpImageSparseRead) flags = each[5] & 0x300U;
        if (opcode == spv::OpImageWrite) flags = each[4] & 0x300U;
        return flags != 0 ? each.words(each.size() - 1) : scopesOf(each);
    }

    /// Copies an instruction, widening Subgroup memory scopes to Workgroup if subgroups are joined in shared memory. In
    /// a workgroup that is padded to one hardware subgroup, a workgroup barrier may become a subgroup barrier.
    void copyWithScopes(Instruction original, Instruction current) {
        const std::size_t start = out.code.size();
        append(out.code, current.all);
        if (isPadded() && !barriersAreCollective_ && source_.isWorkgroupBarrier(original))
            out.code[start + 1] = out.word(spv::ScopeSubgroup).id;
        for (const Id& scope : joins() ? memoryScopesOf(original) : Words{}) {
            const auto at = static_cast<std::size_t>(&scope - original.all.data());
            if (isSubgroup(scope)) out.code[start + at] = out.word(spv::ScopeWorkgroup).id;
        }
    }

    void writeOperation(const Operation& operation, Instruction original, Instruction current, bool isConverged,
                        std::optional<Expr> isActive) {
        const auto argument = [&](Id id) -> Expr {
            const Words operands = original.words(3);
            // Search for the id from the end, because an earlier literal operand may happen to have the same number.
            const auto last = std::ranges::find(operands.rbegin(), operands.rend(), id);
            return id == 0 ? out.word(0)
                           : Expr{&out, current[static_cast<std::size_t>(operands.rend() - last) + 2],
                                  source_.ids[id].type};
        };
        const bool isUniform =
            source_.isConstant(operation.index) || (isConverged && !isActive && !varying_.isTainted(operation.index));
        Code key{operation.opcode,      operation.scan,     operation.span,
                 isConverged ? 1U : 0U, isActive ? 1U : 0U, isUniform ? 1U : 0U};
        append(key, line.all); // Each source line gets its own helper function, so error reports name the right line.
        const std::vector<Expr> arguments{argument(operation.value), argument(operation.index),
                                          isActive.value_or(out.truth(true))};
        const Expr result = out.call(key, original[1], arguments, [&](const std::vector<Expr>& parameters) {
            append(out.code, line.all);
            const Lanes lanes{hardware, scratch, target_, isConverged,
                              isActive ? std::optional{parameters[2]} : std::nullopt};
            return Subgroup{out, hardware, lanes, target_}.compute(operation, original[1], parameters[0],
                                                                   toWords(parameters[1])[0], isUniform);
        });
        out.emit(spv::OpCopyObject, {original[1], original[2], result});
    }

    const Source& source_;
    const Dependence& varying_;
    const Target& target_;
    bool reconverges_ = false;
    bool barriersAreCollective_ = false;
    std::set<Id> collectiveFunctions_;
    std::optional<Expr> callerIsActive_;
};

} // namespace vksg::detail::emulation
