#pragma once

#include "../reader/live_code.hpp"
#include "grammar.hpp"

namespace vksg::detail::emulation {

using Code = std::vector<std::uint32_t>;

/// A table with one T for each SPIR-V id. An id beyond the module's bound maps to id 0, which nothing defines.
template <class T>
class ById {
public:
    explicit ById(std::size_t bound) : items_(bound + 1) {}
    T& operator[](Id id) { return items_[id < items_.size() ? id : 0]; }
    const T& operator[](Id id) const { return items_[id < items_.size() ? id : 0]; }

private:
    std::vector<T> items_;
};

/// What the original SPIR-V module says about one id: its defining instruction, its type and its decorations.
struct Definition {
    Instruction instruction{};
    Id type = 0;
    Id variable = 0;         ///< If the id is a pointer, this is the variable or parameter that it points into.
    Id function = 0;         ///< The function that defines the id, or 0 if the id is global.
    std::uint32_t block = 0; ///< If the id is a label, this is its block's index plus 1, or 0 if that is unreachable.
    bool isVolatile = false; ///< The id or one of its members is decorated Volatile or Coherent.
    bool isNonUniform = false;
};

/// The entry point that is to be rewritten: the module's global instructions, and the functions that the entry point
/// can call. Non-semantic debug information is reduced to OpLine, since it would describe code that is gone.
class Source {
public:
    /// The most by which a module's id bound may exceed its word count. This limits the tables indexed by id.
    static constexpr std::uint32_t spareIds = 65536;

    /// `constants` holds the module's types, decorations and constant values, after specialization.
    Source(const Outline& outline, Instruction entryPoint, const Facts& constants)
        : facts(constants), entry(entryPoint), version(outline.words[1]),
          bound(outline.words[3] <= outline.words.size() + spareIds ? outline.words[3] : 0), ids(bound) {
        if (bound == 0) refuse({}, "a module with 65,536 more ids than words", "Run spirv-opt --compact-ids on it");
        bool isInFunction = false;
        forEachInstruction(Words{outline.words}.subspan(headerWords), [&](Instruction instruction) {
            isInFunction = isInFunction || instruction.opcode() == spv::OpFunction;
            if (!isInFunction) declare(instruction);
            isInFunction = isInFunction && instruction.opcode() != spv::OpFunctionEnd;
        });
        ById<std::size_t> calls{bound};
        followCalls(outline, entry[2], [&](const Function& function, std::vector<Id>& callees) {
            const Id id = Instruction{function.code}[2];
            functions[id] = withoutDebugInformation(function.code);
            forEachInstruction(functions[id], [&](Instruction instruction) { define(instruction, id); });
            callees.insert(callees.end(), function.callees.begin(), function.callees.end());
            for (const Id callee : function.callees) ++calls[callee];
        });
        if (calls[entry[2]] == 0) calleesFirst.push_back(entry[2]);
        for (std::size_t done = 0; done < calleesFirst.size(); ++done) {
            for (const Id callee : outline.functions.at(calleesFirst[done]).callees) {
                if (--calls[callee] == 0) calleesFirst.push_back(callee);
            }
        }
        std::ranges::reverse(calleesFirst);
        if (calleesFirst.size() != functions.size()) refuse({}, "an OpFunctionCall that is recursive");
    }
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;

    template <class Visit>
    void forEachCode(Visit visit) const {
        for (const auto& [id, code] : functions) forEachInstruction(code, visit);
    }

    /// Calls `visit` with the word index of each operand of `instruction` that is a value, label or function id.
    template <class Visit> // NOLINTNEXTLINE(misc-no-recursion): LiveValues::current() limits the depth.
    void forEachOperand(Instruction instruction, Visit visit) const {
        const Syntax* syntax = syntaxOf(instruction.opcode());
        if (syntax == nullptr) return;
        const std::size_t caseWords = instruction.opcode() == spv::OpSwitch ? wordsOfCase(instruction) : 0;
        for (std::size_t at = syntax->hasResult ? 3 : 1; at < instruction.size(); at += at < 2 ? 1 : caseWords + 1) {
            if (syntax->literalsBegin == 0 || at < syntax->literalsBegin || at >= syntax->literalsEnd) visit(at);
        }
    }

    [[nodiscard]] std::size_t wordsOfCase(Instruction branch) const { return typeOf(branch[1])[2] > 32 ? 2 : 1; }
    [[nodiscard]] Instruction typeOf(Id value) const { return ids[ids[value].type].instruction; }
    [[nodiscard]] bool isConstant(Id id) const { return definesConstant(ids[id].instruction.opcode()); }
    [[nodiscard]] bool pointsInto(Id value, std::uint32_t storageClass) const {
        return typeOf(value).opcode() == spv::OpTypePointer && typeOf(value)[2] == storageClass;
    }
    [[nodiscard]] bool isWorkgroupBarrier(Instruction instruction) const {
        return instruction.opcode() == spv::OpControlBarrier && facts.valueOf(instruction[1]) == spv::ScopeWorkgroup;
    }

    /// Records the first reason to refuse the shader: "Emulation cannot take `what`", at the source line of `where`.
    void refuse(Instruction where, const std::string& what, const char* fix = "") {
        if (refusal) return;
        std::string place = resultOf(where) != 0 ? " (%" + std::to_string(resultOf(where)) + ')' : "";
        std::uint32_t line = 0;
        forEachCode([&](Instruction each) {
            if (each.opcode() == spv::OpLine) line = each[2];
            if (each.opcode() == spv::OpNoLine || each.opcode() == spv::OpFunction) line = 0;
            if (each.all.data() == where.all.data() && line != 0) place = " (line " + std::to_string(line) + ')';
        });
        refusal = {.code = ErrorCode::eCannotEmulate, .wording = {"Emulation cannot take {quote}", fix, what + place}};
    }

    void damaged(Id id) {
        if (!refusal) refusal = malformed("The module's code is damaged at %{found}", id);
    }

    const Facts& facts;
    Instruction entry;
    Words entryVariables = entry.words(4 + entry.string(3).size() / 4);
    std::uint32_t version;
    std::uint32_t bound;
    ById<Definition> ids;
    std::vector<Instruction> preamble; ///< The module's instructions from the capabilities up to the debug names.
    std::vector<Instruction> annotations;
    std::vector<Instruction> declarations;
    std::map<Id, Code> functions; ///< The code of each function by its id, without the final OpFunctionEnd.
    std::vector<Id> calleesFirst; ///< The function ids, ordered so that each callee comes before its callers.
    Violation refusal;

private:
    void declare(Instruction instruction) {
        const std::uint32_t opcode = instruction.opcode();
        if (opcode == spv::OpExtInst || opcode == spv::OpExtInstWithForwardRefsKHR) {
            ids[instruction[2]].instruction = instruction;
        } else if ((opcode >= spv::OpSourceContinued && opcode <= spv::OpCapability && opcode != spv::OpLine) ||
                   opcode == spv::OpModuleProcessed || opcode == spv::OpExecutionModeId) {
            if (opcode == spv::OpExtInstImport || opcode == spv::OpString) define(instruction, instruction[1], 0, 0);
            preamble.push_back(instruction);
        } else if (opcode == spv::OpDecorate || opcode == spv::OpMemberDecorate || opcode == spv::OpDecorateId ||
                   opcode == spv::OpDecorateString || opcode == spv::OpMemberDecorateString) {
            const std::uint32_t decoration = instruction[opcode == spv::OpMemberDecorate ? 3 : 2];
            Definition& target = ids[instruction[1]];
            target.isVolatile |= decoration == spv::DecorationVolatile || decoration == spv::DecorationCoherent;
            target.isNonUniform |= decoration == spv::DecorationNonUniform;
            annotations.push_back(instruction);
        } else if (opcode != spv::OpLine && opcode != spv::OpNoLine) {
            // Word 1 of a global value is its type, which is already defined. Word 1 of a type is its own, new id.
            const bool isValue = ids[instruction[1]].instruction.size() != 0;
            if (opcode != spv::OpTypeForwardPointer)
                define(instruction, instruction[isValue ? 2 : 1], isValue ? instruction[1] : 0, 0);
            declarations.push_back(instruction);
        }
    }

    void define(Instruction instruction, Id function) {
        const Syntax* syntax = syntaxOf(instruction.opcode());
        if (instruction.opcode() == spv::OpLabel) define(instruction, instruction[1], 0, function);
        else if (syntax != nullptr && syntax->hasResult) define(instruction, instruction[2], instruction[1], function);
    }

    void define(Instruction instruction, Id id, Id type, Id function) {
        if (id == 0 || id >= bound || ids[id].instruction.size() != 0) damaged(id);
        if (refusal) return;
        const std::uint32_t opcode = instruction.opcode();
        const bool followsPointer = isAccessChain(opcode) || opcode == spv::OpCopyObject;
        Definition& definition = ids[id];
        definition.instruction = instruction;
        definition.type = type;
        definition.variable = followsPointer ? ids[instruction[3]].variable : id;
        definition.function = function;
    }

    [[nodiscard]] Code withoutDebugInformation(Words function) const {
        constexpr std::uint32_t debugLine = 103; // The number of DebugLine in NonSemantic.Shader.DebugInfo.100.
        Code code;
        forEachInstruction(function, [&](Instruction each) {
            const bool isExtended =
                each.opcode() == spv::OpExtInst || each.opcode() == spv::OpExtInstWithForwardRefsKHR;
            const std::string set = isExtended ? ids[each[3]].instruction.string(2) : "";
            if (set.find("DebugInfo") == std::string::npos) {
                code.insert(code.end(), each.all.begin(), each.all.end());
            } else if (set.starts_with("NonSemantic") && each[4] == debugLine) {
                const Id file = ids[each[5]].instruction[5];
                code.insert(code.end(), {4U << 16U | spv::OpLine, file, ids[each[6]].instruction[3], 0});
            }
        });
        return code;
    }
};

} // namespace vksg::detail::emulation
