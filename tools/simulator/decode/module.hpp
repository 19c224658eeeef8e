#pragma once

#include "../simulator.hpp"

#include <spirv/unified1/spirv.hpp>

#include <mutex>
#include <optional>
#include <unordered_map>

namespace vksg::sim {

using Id = std::uint32_t;

[[noreturn]] void refuseInvalid(const std::string& why);
[[noreturn]] void refuseUnsupported(const std::string& what);
[[noreturn]] void refuseTooLarge(const std::string& what, std::uint64_t limit);

/// Adds a name to a comma-separated list for a message, unless the list is already long.
inline void addToList(std::string& list, const std::string& name) {
    if (list.size() < 400) list += (list.empty() ? "" : ", ") + name;
}

/// Opcodes that the oldest supported SPIRV-Headers lack.
namespace newer {
inline constexpr std::uint32_t opFma = 4427;
inline constexpr std::uint32_t opExtInstWithForwardRefs = 4433;
inline constexpr std::uint32_t opConstantCompositeReplicate = 4461;
inline constexpr std::uint32_t opSpecConstantCompositeReplicate = 4462;
inline constexpr std::uint32_t opCompositeConstructReplicate = 4463;
inline constexpr std::uint32_t opQuadAll = 5110;
inline constexpr std::uint32_t opQuadAny = 5111;
inline constexpr std::uint32_t opFDot2MixAcc32 = 6916;
inline constexpr std::uint32_t opFDot2MixAcc16 = 6917;

/// Whether the opcode is a multiply-add or mixed dot product, which older versions of SPIRV-Tools do not know.
constexpr bool isMultiplyAdd(std::uint32_t opcode) {
    return opcode == opFma || opcode == opFDot2MixAcc32 || opcode == opFDot2MixAcc16;
}
constexpr bool isQuadVote(std::uint32_t opcode) { return opcode == opQuadAll || opcode == opQuadAny; }
} // namespace newer

struct Instruction {
    std::uint32_t opcode = 0;
    Id type = 0;
    Id result = 0;
    std::span<const std::uint32_t> operands; ///< The words after the opcode, the type and the result.
    std::uint32_t index = 0;
    Id function = 0;
    Id file = 0;
    std::uint32_t line = 0;

    /// Returns one operand word. Refuses the module as invalid if the instruction has no such operand.
    std::uint32_t operator[](std::size_t operand) const;
    [[nodiscard]] std::span<const std::uint32_t> from(std::size_t operand) const;
    [[nodiscard]] std::string text(std::size_t operand) const;
    [[nodiscard]] std::string opcodeName() const;
};

struct Validated {
    std::vector<std::uint32_t> words;   ///< The module, without the declarations that SPIRV-Tools may not know.
    std::set<Id> maximallyReconverging; ///< The entry points that ask for maximal reconvergence.
};

/// Validates a module with SPIRV-Tools, and throws Refusal if it is invalid or unsupported.
Validated validated(std::span<const std::uint32_t> spirv);

/// A valid module's instructions, with its names, decorations and source text indexed.
class Module {
public:
    static constexpr std::uint32_t whole = ~0U; ///< Pass this as `member` to ask about an id itself, not a member.

    explicit Module(std::span<const std::uint32_t> spirv);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    [[nodiscard]] const std::vector<Instruction>& instructions() const { return instructions_; }
    [[nodiscard]] const Instruction& definition(Id id) const;
    [[nodiscard]] std::string name(Id id, std::uint32_t member = whole) const;
    /// Returns the decoration's first operand, 0 if it has no operand, or nothing if `id` lacks the decoration.
    [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, spv::Decoration which,
                                                          std::uint32_t member = whole) const;
    [[nodiscard]] std::string instructionSet(const Instruction& instruction) const;
    [[nodiscard]] bool isNonSemantic(const Instruction& instruction) const;
    [[nodiscard]] Place place(std::uint32_t instruction) const;
    /// The text of an instruction, as spirv-dis shows it.
    [[nodiscard]] std::string assembly(std::uint32_t instruction) const;
    [[nodiscard]] bool reconvergesMaximally(Id entry) const { return source_.maximallyReconverging.contains(entry); }

private:
    using Target = std::pair<Id, std::uint32_t>;
    void annotate(const Instruction& instruction);
    void followSource(const Instruction& instruction);
    void addText(const std::string& text);

    Validated source_;
    std::vector<Instruction> instructions_;
    std::unordered_map<Id, std::uint32_t> definitions_;
    std::map<Target, std::string> names_;
    std::map<Target, std::map<std::uint32_t, std::uint32_t>> decorations_;
    std::unordered_map<Id, std::vector<std::string>> lines_; ///< The lines of each source file, by its OpString's id.
    Id textFile_ = 0;
    std::size_t textBytes_ = 0;
    Instruction position_;
    mutable std::once_flag disassembled_;
    mutable std::string disassembly_;
};

} // namespace vksg::sim
