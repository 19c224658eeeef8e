#include "module.hpp"

#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <set>

namespace vksg::sim {
namespace {

constexpr std::size_t headerWords = 5;
constexpr std::size_t maxWords = std::size_t{1} << 22;

/// By number, since SPIRV-Headers and SPIRV-Tools may be too old to name them.
const std::map<std::uint32_t, const char*> unsupportedCapabilities{
    {spv::CapabilityKernel, "OpenCL kernels"},
    {spv::CapabilityCooperativeMatrixNV, "cooperative matrices"},
    {6022, "cooperative matrices"},
    {5394, "cooperative vectors"},
    {spv::CapabilityRayQueryKHR, "ray queries"},
    {4174, "tensors"},
    {4212, "8-bit floats"},
    {4228, "6-bit floats"},
    {4229, "4-bit floats"},
    {4230, "8-bit floats"},
    {4231, "microscaled integers"},
    {4473, "untyped pointers"},
    {5116, "bfloat16"},
    {5128, "descriptor heaps"},
    {5425, "long vectors"},
};

/// The simulator always reconverges, never takes the liberties of fast math, and knows its own multiply-adds.
bool meansNothing(const Instruction& instruction) {
    constexpr std::uint32_t maximallyReconverges = 6023;
    constexpr std::uint32_t fastMathDefault = 6028;
    constexpr std::uint32_t floatControls2 = 6029;
    constexpr std::array multiplyAdds{6030U, 6912U, 6913U};
    switch (instruction.opcode) {
    case spv::OpCapability:
        return instruction[0] == floatControls2 || std::ranges::count(multiplyAdds, instruction[0]) != 0;
    case spv::OpExecutionMode: return instruction[1] == maximallyReconverges;
    case spv::OpExecutionModeId: return instruction[1] == fastMathDefault;
    case spv::OpDecorate: return instruction[1] == spv::DecorationFPFastMathMode;
    default: return false;
    }
}

/// Splits off the first instruction, whose type and result count as operands.
Instruction take(std::span<const std::uint32_t>& words) {
    const std::size_t length = words.front() >> spv::WordCountShift;
    if (length == 0 || length > words.size()) refuseInvalid("it is cut short or damaged");
    const Instruction instruction{.opcode = words.front() & spv::OpCodeMask, .operands = words.subspan(1, length - 1)};
    words = words.subspan(length);
    return instruction;
}

void append(std::vector<std::uint32_t>& words, const Instruction& instruction) {
    words.push_back(static_cast<std::uint32_t>(instruction.operands.size() + 1) << spv::WordCountShift |
                    instruction.opcode);
    words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
}

void checkHeader(std::span<const std::uint32_t> spirv) {
    if (spirv.size() < headerWords || spirv[0] != spv::MagicNumber) refuseInvalid("it does not begin as SPIR-V does");
    if (spirv.size() > maxWords) refuseTooLarge("The module has too many bytes", 4 * maxWords);
    if (spirv[1] > 0x10600) refuseUnsupported("a version of SPIR-V after 1.6");
}

void runValidator(const std::vector<std::uint32_t>& words, const std::string& extensions) {
    spvtools::SpirvTools tools{SPV_ENV_VULKAN_1_3};
    std::string problem;
    tools.SetMessageConsumer([&](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
        if (level <= SPV_MSG_ERROR && problem.empty()) problem = text;
    });
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    options.SetWorkgroupScalarBlockLayout(true);
    options.SetAllowLocalSizeId(true);
    options.SetFriendlyNames(false);
    if (tools.Validate(words.data(), words.size(), options)) return;
    problem = problem.substr(0, std::min<std::size_t>(problem.find('\n'), 400));
    if (problem.ends_with('.')) problem.pop_back();
    // These come from the parser, for a number that its grammar lacks.
    const bool unknownNumber = problem.starts_with("Invalid opcode") ||
                               (problem.starts_with("Invalid ") && problem.find(" operand: ") != std::string::npos);
    if (!unknownNumber || extensions.empty()) refuseInvalid(problem);
    throw Refusal{Refusal::Cause::eUnsupported,
                  std::string{"The simulator was built with SPIRV-Tools "} + spvSoftwareVersionString() +
                      ", which is too old for this module (" + problem + "). The module uses " + extensions +
                      ". Build vk-subgroup with a newer SPIRV-Tools."};
}

} // namespace

void refuseInvalid(const std::string& why) {
    throw Refusal{Refusal::Cause::eInvalid, "The module is not valid SPIR-V for Vulkan: " + why + "."};
}

void refuseUnsupported(const std::string& what) {
    throw Refusal{Refusal::Cause::eUnsupported, "The shader uses " + what + ", which the simulator does not run."};
}

void refuseTooLarge(const std::string& what, std::uint64_t limit) {
    throw Refusal{Refusal::Cause::eTooLarge, what + ": the simulator's limit is " + std::to_string(limit) + "."};
}

std::vector<std::uint32_t> validated(std::span<const std::uint32_t> spirv) {
    checkHeader(spirv);
    std::vector<std::uint32_t> kept(spirv.begin(), spirv.begin() + headerWords);
    // Debug information changes faster than validators do, so the validator does not see it.
    std::vector<std::uint32_t> semantic = kept;
    std::set<Id> nonSemanticSets;
    std::string extensions;
    for (auto rest = spirv.subspan(headerWords); !rest.empty();) {
        Instruction instruction = take(rest);
        if (meansNothing(instruction)) continue;
        if (instruction.opcode == newer::opExtInstWithForwardRefs) instruction.opcode = spv::OpExtInst;
        if (instruction.opcode == spv::OpCapability && unsupportedCapabilities.contains(instruction[0]))
            refuseUnsupported(unsupportedCapabilities.at(instruction[0]));
        if (instruction.opcode == spv::OpExtension && extensions.size() < 400)
            extensions += (extensions.empty() ? "" : ", ") + instruction.text(0).substr(0, 100);
        if (instruction.opcode == spv::OpExtInstImport && instruction.text(1).starts_with("NonSemantic."))
            nonSemanticSets.insert(instruction[0]);
        append(kept, instruction);
        if (newer::isMultiplyAdd(instruction.opcode))
            append(semantic, {.opcode = spv::OpCopyObject,
                              .operands = std::array{instruction[0], instruction[1], instruction[4]}});
        else if (instruction.opcode != spv::OpExtInst || !nonSemanticSets.contains(instruction[2]))
            append(semantic, instruction);
    }
    runValidator(semantic, extensions);
    return kept;
}

} // namespace vksg::sim
