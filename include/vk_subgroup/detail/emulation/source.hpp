#pragma once

#include "../../spirv.hpp"
#include "grammar.hpp"

#include <list>

namespace vksg::detail::emulation {

using Code = std::vector<std::uint32_t>;

inline void append(Code& code, Words words) { code.insert(code.end(), words.begin(), words.end()); }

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

/// The parameters of a rewrite: the subgroup size to emulate, and the hardware that will run the result.
struct Target {
    const EnabledCapabilities& caps;
    const Shader& shader;    ///< The original shader, after specialization.
    std::uint32_t size = 1;  ///< The number of lanes in an emulated subgroup.
    std::uint32_t width = 1; ///< The hardware's subgroup size, or 1 to use no hardware subgroup operations.
    Workgroup workgroup = shader.workgroup;
    /// Whether to build reductions and scans from shuffles if all lanes are active.
    bool prefersShuffles = habitsOf(caps.supported).contains(Habit::eReducesBadly);
    std::uint64_t memoryLimit = sharedMemoryLimit(caps.supported, computeLimitRule);

    /// Whether the rewritten shader may use the hardware's subgroup operations of this VkSubgroupFeatureFlagBits.
    [[nodiscard]] bool supports(VkFlags bit) const { return width > 1 && has(caps.supported.supportedOperations, bit); }
    [[nodiscard]] std::uint32_t invocations() const { return workgroup[0] * workgroup[1] * workgroup[2]; }
    /// The number of invocations launched per workgroup: the shader's own, padded to fill the last hardware subgroup.
    [[nodiscard]] std::uint32_t launched() const { return static_cast<std::uint32_t>(roundUp(invocations(), width)); }
    [[nodiscard]] bool isPadded() const { return launched() != invocations(); }
    [[nodiscard]] bool isOneSubgroup() const { return invocations() <= size; }
    [[nodiscard]] bool joins() const { return size > width || width == 1; }
    /// Whether the rewritten shader leaves maximal reconvergence to the hardware, whose guarantee also holds for an
    /// emulated subgroup that is part of a hardware subgroup.
    [[nodiscard]] bool keepsMaximalReconvergence() const {
        return !joins() && shader.uses.contains(eMaximalReconvergence) &&
               caps.usable().contains(eShaderMaximalReconvergence);
    }
};

/// What the original SPIR-V module says about one id: its defining instruction, its type and its function.
struct Definition {
    Instruction instruction{};
    Id type = 0;
    Id variable = 0;         ///< If the id is a pointer, this is the variable or parameter that it points into.
    Id function = 0;         ///< The function that defines the id, or 0 if the id is global.
    std::uint32_t block = 0; ///< For a label: its block's index in the function plus 1, or 0 if it is unreachable.
};

/// The entry point that is to be rewritten: the module's global instructions, and the functions that the entry point
/// can call. Non-semantic debug information is reduced to OpLine, since it would describe code that is gone.
class Source {
public:
    /// The most by which a module's id bound may exceed its word count. This limits the tables indexed by id.
    static constexpr std::uint32_t maxUnusedIds = 65536;

    /// Collects the code that `entryPoint` reaches. `constants` has the module's specialized types and constant values.
    Source(const ParsedModule& parsed, Instruction entryPoint, const Facts& constants)
        : facts(constants), entry(entryPoint), modes(parsed.functions.at(entry[2]).modes), version(parsed.words[1]),
          bound(parsed.words[3] <= parsed.words.size() + maxUnusedIds ? parsed.words[3] : 0), ids(bound) {
        if (bound == 0) refuse({}, "a module with 65,536 more ids than words", "Run spirv-opt --compact-ids on it");
        for (const Instruction each : parsed.globals) declare(each);
        ById<std::size_t> calls{bound};
        followCalls(parsed, entry[2], [&](const Function& function, std::vector<Id>& callees) {
            for (const Instruction each : function.code) addCode(each, function.code[0][2]);
            callees.insert(callees.end(), function.callees.begin(), function.callees.end());
            for (const Id callee : function.callees) ++calls[callee];
        });
        if (calls[entry[2]] == 0) calleesFirst.push_back(entry[2]);
        for (std::size_t done = 0; done < calleesFirst.size(); ++done) {
            for (const Id callee : parsed.functions.at(calleesFirst[done]).callees) {
                if (--calls[callee] == 0) calleesFirst.push_back(callee);
            }
        }
        std::ranges::reverse(calleesFirst);
        if (calleesFirst.size() != functions.size()) refuse({}, "an OpFunctionCall that is recursive");
    }
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;

    void forEachCode(auto visit) const {
        for (const auto& [id, code] : functions) std::ranges::for_each(code, visit);
    }

    /// Calls `visit` with the word index of each operand of `instruction` that is a value, label or function id.
    // NOLINTNEXTLINE(misc-no-recursion): LiveValues::current() limits the depth.
    void forEachOperand(Instruction instruction, auto visit) const {
        const Syntax* syntax = syntaxOf(instruction.opcode());
        if (syntax == nullptr) return;
        const std::size_t caseWords = instruction.is(OpSwitch) ? wordsOfCase(instruction) : 0;
        for (std::size_t at = syntax->hasResult ? 3 : 1; at < instruction.size(); at += at < 2 ? 1 : caseWords + 1) {
            if (syntax->literalsBegin == 0 || at < syntax->literalsBegin || at >= syntax->literalsEnd) visit(at);
        }
    }

    [[nodiscard]] std::size_t wordsOfCase(Instruction branch) const { return typeOf(branch[1])[2] > 32 ? 2 : 1; }
    [[nodiscard]] Instruction typeOf(Id value) const { return ids[ids[value].type].instruction; }
    [[nodiscard]] bool isConstant(Id id) const { return definesConstant(ids[id].instruction); }
    [[nodiscard]] bool hasDecoration(Id id, auto... any) const { return (decorations_.contains({id, any}) || ...); }
    [[nodiscard]] bool pointsInto(Id value, std::uint32_t storageClass) const {
        return typeOf(value).is(OpTypePointer) && typeOf(value)[2] == storageClass;
    }
    [[nodiscard]] bool isInput(Id value) const { return pointsInto(value, StorageClassInput); }
    [[nodiscard]] bool isWorkgroupBarrier(Instruction instruction) const {
        return instruction.is(OpControlBarrier) && facts.valueOf(instruction[1]) == ScopeWorkgroup;
    }
    /// Whether `id` is a built-in input variable. The rewrite makes each a Private variable that the new entry point
    /// sets, so the shader's loads, pointers and calls need no change.
    [[nodiscard]] bool isBuiltIn(Id id) const { return isInput(id) && facts[id].decorations.builtIn; }

    /// Records that the shader cannot be emulated because instruction `where` uses `what`. Only the first call counts.
    void refuse(Instruction where, const std::string& what, const char* fix = "") {
        if (refusal) return;
        std::string place = resultOf(where) != 0 ? " (%" + std::to_string(resultOf(where)) + ')' : "";
        std::uint32_t line = 0;
        forEachCode([&](Instruction each) {
            if (each.is(OpLine)) line = each[2];
            if (each.is(OpNoLine, OpFunction)) line = 0;
            if (each.all.data() == where.all.data() && line != 0) place = " (line " + std::to_string(line) + ')';
        });
        refusal = errorOf({eCannotEmulate}, "Emulation cannot take {quote}", fix, what + place);
    }

    void reportMalformed(Id id) {
        if (!refusal) refusal = malformed("The module's code is damaged at %{found}", id);
    }

    const Facts& facts;
    Instruction entry;
    const Instructions& modes;
    Words entryVariables = entry.words(4 + entry.string(3).size() / 4);
    std::uint32_t version;
    std::uint32_t bound;
    ById<Definition> ids;
    bool hasVulkanModel = false; ///< Whether the module uses the Vulkan memory model.
    Instructions preamble;       ///< The module's instructions from the capabilities up to the debug names.
    Instructions annotations;
    Instructions declarations;
    std::map<Id, Instructions> functions; ///< The code of each function by its id, without the final OpFunctionEnd.
    std::vector<Id> calleesFirst;         ///< The function ids, ordered so that each callee comes before its callers.
    Violation refusal;

private:
    void declare(Instruction each) {
        if (each.is(OpLine, OpNoLine)) return;
        if (each.is(OpExtInst, OpExtInstWithForwardRefsKHR)) {
            ids[each[2]].instruction = each;
        } else if (each.isWithin(OpSourceContinued, OpCapability) || each.is(OpModuleProcessed, OpExecutionModeId)) {
            if (each.is(OpExtInstImport, OpString)) define(each, each[1]);
            if (each.is(OpMemoryModel)) hasVulkanModel = each[2] == MemoryModelVulkan;
            preamble.push_back(each);
        } else if (each.is(OpDecorate, OpMemberDecorate, OpDecorateId, OpDecorateString, OpMemberDecorateString)) {
            decorations_.emplace(each[1], each[each.is(OpMemberDecorate) ? 3 : 2]);
            annotations.push_back(each);
        } else {
            // Word 1 of a global value is its type, which is already defined. Word 1 of a type is its own, new id.
            const bool isValue = ids[each[1]].instruction.size() != 0;
            if (!each.is(OpTypeForwardPointer)) define(each, each[isValue ? 2 : 1], isValue ? each[1] : 0);
            declarations.push_back(each);
        }
    }

    void addCode(Instruction each, Id function) {
        constexpr std::uint32_t debugLine = 103; // The number of DebugLine in NonSemantic.Shader.DebugInfo.100.
        const auto set = each.is(OpExtInst, OpExtInstWithForwardRefsKHR) ? ids[each[3]].instruction.string(2) : "";
        if (set.find("DebugInfo") != std::string::npos) {
            if (!set.starts_with("NonSemantic") || each[4] != debugLine) return;
            const Id file = ids[each[5]].instruction[5];
            each = {lines_.emplace_back(Code{4U << 16U | OpLine, file, ids[each[6]].instruction[3], 0})};
        }
        functions[function].push_back(each);
        const Syntax* syntax = syntaxOf(each.opcode());
        if (each.is(OpLabel)) define(each, each[1], 0, function);
        else if (syntax != nullptr && syntax->hasResult) define(each, each[2], each[1], function);
    }

    void define(Instruction each, Id id, Id type = 0, Id function = 0) {
        if (id == 0 || id >= bound || ids[id].instruction.size() != 0) reportMalformed(id);
        const Id variable = isAccessChain(each) || each.is(OpCopyObject) ? ids[each[3]].variable : id;
        if (!refusal) ids[id] = {each, type, variable, function};
    }

    std::set<std::pair<Id, std::uint32_t>> decorations_; // Pairs of an id and a decoration on it or on its members.
    std::list<Code> lines_;                              // The words of the OpLine instructions that replace DebugLine.
};

} // namespace vksg::detail::emulation
