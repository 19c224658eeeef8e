#include "module.hpp"

#include <fmt/core.h>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <algorithm>

namespace vksg::sim {
namespace {

/// Names and lines of source are cut to this many bytes, so that messages stay small.
constexpr std::size_t longestText = 300;
constexpr std::size_t maxSourceBytes = std::size_t{1} << 24;

std::string textOf(std::span<const std::uint32_t> words, std::size_t longest) {
    const std::string_view bytes{reinterpret_cast<const char*>(words.data()), std::min(words.size_bytes(), longest)};
    return std::string{bytes.substr(0, bytes.find('\0'))};
}

/// Replaces each opcode that SPIRV-Tools may not know by an older one with the same kinds of operands.
std::vector<std::uint32_t> withOlderOpcodes(std::vector<std::uint32_t> words) {
    for (std::size_t i = 5; i < words.size(); i += words[i] >> spv::WordCountShift) {
        const std::uint32_t length = words[i] & ~spv::OpCodeMask;
        if (newer::isMultiplyAdd(words[i] & spv::OpCodeMask)) words[i] = length | spv::OpSelect;
        if (newer::isQuadVote(words[i] & spv::OpCodeMask)) words[i] = length | spv::OpCopyObject;
    }
    return words;
}

std::vector<Instruction> parse(const std::vector<std::uint32_t>& words) {
    struct Parser {
        std::span<const std::uint32_t> rest;
        std::vector<Instruction> instructions;
    } parser{std::span{words}.subspan(5), {}};
    const auto add = [](void* data, const spv_parsed_instruction_t* parsed) {
        auto& [rest, instructions] = *static_cast<Parser*>(data);
        const std::size_t skipped = 1U + (parsed->type_id != 0 ? 1U : 0U) + (parsed->result_id != 0 ? 1U : 0U);
        instructions.push_back({rest.front() & spv::OpCodeMask, parsed->type_id, parsed->result_id,
                                rest.first(parsed->num_words).subspan(skipped),
                                static_cast<std::uint32_t>(instructions.size())});
        rest = rest.subspan(parsed->num_words);
        return SPV_SUCCESS;
    };
    const spvtools::Context context{SPV_ENV_VULKAN_1_3};
    const std::vector<std::uint32_t> older = withOlderOpcodes(words);
    if (spvBinaryParse(context.CContext(), &parser, older.data(), older.size(), nullptr, add, nullptr) != SPV_SUCCESS)
        refuseInvalid("its debug information is damaged");
    return std::move(parser.instructions);
}

} // namespace

std::uint32_t Instruction::operator[](std::size_t operand) const {
    if (operand >= operands.size()) refuseInvalid(opcodeName() + " has too few operands");
    return operands[operand];
}

std::span<const std::uint32_t> Instruction::from(std::size_t operand) const {
    return operands.subspan(std::min(operand, operands.size()));
}

std::string Instruction::text(std::size_t operand) const { return textOf(from(operand), longestText); }

std::string Instruction::opcodeName() const { return std::string{"Op"} + spvOpcodeString(opcode); }

Module::Module(std::span<const std::uint32_t> spirv) : source_(validated(spirv)), instructions_(parse(source_.words)) {
    for (Instruction& instruction : instructions_) {
        if (instruction.result != 0) definitions_.emplace(instruction.result, instruction.index);
        annotate(instruction);
        followSource(instruction);
        instruction.function = position_.function;
        instruction.file = position_.file;
        instruction.line = position_.line;
    }
    // In SPIR-V 1.0, glslang puts its options before the embedded source text. Remove them to keep line numbers right.
    for (auto& [file, lines] : lines_) {
        const auto reset = std::ranges::find(lines, "#line 1");
        if (reset != lines.end() && lines.front().starts_with("// OpModuleProcessed"))
            lines.erase(lines.begin(), reset + 1);
    }
}

void Module::annotate(const Instruction& in) {
    const auto decorate = [&](Target target, std::size_t first) {
        decorations_[target][in[first]] = in.operands.size() > first + 1 ? in[first + 1] : 0;
    };
    switch (in.opcode) {
    case spv::OpName: names_[{in[0], whole}] = in.text(1); break;
    case spv::OpMemberName: names_[{in[0], in[1]}] = in.text(2); break;
    case spv::OpDecorate: decorate({in[0], whole}, 1); break;
    case spv::OpMemberDecorate: decorate({in[0], in[1]}, 2); break;
    case spv::OpGroupDecorate:
        for (const Id target : in.from(1)) decorations_[{target, whole}].merge(std::map{decorations_[{in[0], whole}]});
        break;
    case spv::OpGroupMemberDecorate:
        for (std::size_t i = 1; i < in.operands.size(); i += 2)
            decorations_[{in[i], in[i + 1]}].merge(std::map{decorations_[{in[0], whole}]});
        break;
    default: break;
    }
}

void Module::addText(const std::string& text) {
    textBytes_ += text.size();
    if (textBytes_ > maxSourceBytes) refuseTooLarge("The module has too many bytes of source text", maxSourceBytes);
    std::vector<std::string>& lines = lines_[textFile_];
    if (lines.empty()) lines.emplace_back();
    for (const char letter : text) {
        if (letter == '\n') lines.emplace_back();
        else if (letter != '\r' && lines.back().size() < longestText) lines.back() += letter;
    }
}

void Module::followSource(const Instruction& in) {
    const auto startText = [&](Id file) { lines_.erase(textFile_ = file); };
    const auto addString = [&](Id id) { addText(textOf(definition(id).operands, maxSourceBytes)); };
    if (in.opcode == spv::OpFunction) position_ = {.operands = {}, .function = in.result};
    if (in.opcode == spv::OpNoLine) position_.line = 0;
    if (in.opcode == spv::OpLine) {
        position_.file = in[0];
        position_.line = in[1];
    }
    if (in.opcode == spv::OpSource && in.operands.size() > 3) {
        startText(in[2]);
        addText(textOf(in.from(3), maxSourceBytes));
    }
    if (in.opcode == spv::OpSourceContinued) addText(textOf(in.operands, maxSourceBytes));
    if (in.opcode != spv::OpExtInst || !instructionSet(in).starts_with("NonSemantic.Shader.DebugInfo.")) return;
    if (in[1] == NonSemanticShaderDebugInfo100DebugSource && in.operands.size() > 3) {
        startText(in[2]);
        addString(in[3]);
    }
    if (in[1] == NonSemanticShaderDebugInfo100DebugSourceContinued) addString(in[2]);
    if (in[1] == NonSemanticShaderDebugInfo100DebugLine) {
        position_.file = definition(in[2])[2];
        position_.line = definition(in[3])[0];
    }
}

const Instruction& Module::definition(Id id) const {
    const auto found = definitions_.find(id);
    if (found == definitions_.end()) refuseInvalid("id " + std::to_string(id) + " is not defined");
    return instructions_[found->second];
}

std::string Module::name(Id id, std::uint32_t member) const {
    const auto found = names_.find({id, member});
    return found == names_.end() ? "" : found->second;
}

std::optional<std::uint32_t> Module::decoration(Id id, spv::Decoration which, std::uint32_t member) const {
    const auto target = decorations_.find({id, member});
    if (target == decorations_.end() || !target->second.contains(which)) return std::nullopt;
    return target->second.at(which);
}

std::string Module::instructionSet(const Instruction& instruction) const { return definition(instruction[0]).text(0); }

bool Module::isNonSemantic(const Instruction& instruction) const {
    return instruction.opcode == spv::OpLine || instruction.opcode == spv::OpNoLine ||
           instruction.opcode == spv::OpNop ||
           (instruction.opcode == spv::OpExtInst && instructionSet(instruction).starts_with("NonSemantic."));
}

Place Module::place(std::uint32_t instruction) const {
    const Instruction& in = instructions_.at(instruction);
    Place place;
    place.instruction = instruction;
    const std::string function = name(in.function);
    place.function = function.substr(0, function.find('(')); // glslang appends parameter types to the name.
    if (in.line == 0 || !definitions_.contains(in.file)) return place;
    place.file = definition(in.file).text(0);
    place.line = in.line;
    if (const auto lines = lines_.find(in.file); lines != lines_.end() && in.line <= lines->second.size()) {
        const std::string& text = lines->second[in.line - 1];
        place.source = text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
    }
    return place;
}

std::string Module::assembly(std::uint32_t instruction) const {
    std::call_once(disassembled_, [&] {
        const auto options =
            std::uint32_t{SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET} | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
        spvtools::SpirvTools{SPV_ENV_VULKAN_1_3}.Disassemble(withOlderOpcodes(source_.words), &disassembly_, options);
    });
    // Each line of the disassembly ends with its instruction's byte offset, so search for that offset.
    const Instruction& in = instructions_.at(instruction);
    const auto word = in.operands.data() - source_.words.data() - 1 - (in.type != 0 ? 1 : 0) - (in.result != 0 ? 1 : 0);
    const std::size_t end = disassembly_.rfind(fmt::format("; 0x{:08x}\n", 4 * word));
    if (end == std::string::npos) return in.opcodeName();
    const std::size_t start = disassembly_.rfind('\n', end) + 1;
    const std::string line = disassembly_.substr(start, std::min(end - start, longestText));
    return line.substr(0, line.find_last_not_of(' ') + 1);
}

} // namespace vksg::sim
