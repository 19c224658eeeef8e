#include "image_operands.hpp"

#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <set>

namespace vksg::sim {
namespace {

constexpr std::size_t headerWords = 5;
constexpr std::size_t maxWords = std::size_t{1} << 22;

/// The SPIR-V capabilities that the simulator lacks. Most are numbers, since old SPIRV-Headers lack their names.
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

constexpr std::uint32_t maximallyReconverges = 6023;

/// Maps an extension's name to that of the older vendor extension with the same instructions.
const std::map<std::string, std::string> olderExtensionNames{
    {"SPV_EXT_shader_subgroup_partitioned", "SPV_NV_shader_subgroup_partitioned"},
    {"SPV_KHR_compute_shader_derivatives", "SPV_NV_compute_shader_derivatives"},
};

/// Whether a declaration can be dropped, because the simulator does not need it and an old SPIRV-Tools would refuse it.
bool isIgnorable(const Instruction& instruction) {
    constexpr std::uint32_t fastMathDefault = 6028;
    // These capabilities are quad control, float controls 2, FMA and mixed dot products.
    constexpr std::array capabilities{5087U, 6029U, 6030U, 6912U, 6913U};
    constexpr std::array modes{5088U, 5089U, maximallyReconverges}; // 5088 and 5089 are the modes of quad control.
    switch (instruction.opcode) {
    case spv::OpCapability: return std::ranges::count(capabilities, instruction[0]) != 0;
    case spv::OpExecutionMode: return std::ranges::count(modes, instruction[1]) != 0;
    case spv::OpExecutionModeId: return instruction[1] == fastMathDefault;
    case spv::OpDecorate: return instruction[1] == spv::DecorationFPFastMathMode;
    default: return false;
    }
}

/// The operands, with a source language or an extension name replaced by one that an old SPIRV-Tools knows.
std::vector<std::uint32_t> olderOperands(const Instruction& instruction) {
    std::vector<std::uint32_t> words(instruction.operands.begin(), instruction.operands.end());
    if (instruction.opcode == spv::OpSource && !words.empty()) words[0] = spv::SourceLanguageUnknown;
    if (instruction.opcode != spv::OpExtension || !olderExtensionNames.contains(instruction.text(0))) return words;
    const std::string& name = olderExtensionNames.at(instruction.text(0));
    words.assign(name.size() / 4 + 1, 0);
    for (std::size_t i = 0; i < name.size(); ++i) words[i / 4] |= static_cast<std::uint32_t>(name[i]) << 8 * (i % 4);
    return words;
}

/// Removes the first instruction from `words` and returns it, with its type and result ids left among the operands.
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

/// The positions of an instruction's memory semantics, among the words that follow its opcode.
std::vector<std::size_t> semanticsOf(std::uint32_t opcode) {
    if (opcode == spv::OpControlBarrier || opcode == spv::OpAtomicStore) return {2};
    if (opcode == spv::OpAtomicCompareExchange) return {4, 5};
    const bool isAtomic = (opcode >= spv::OpAtomicLoad && opcode <= spv::OpAtomicXor) ||
                          opcode == spv::OpAtomicFAddEXT || opcode == spv::OpAtomicFMinEXT ||
                          opcode == spv::OpAtomicFMaxEXT;
    return isAtomic ? std::vector<std::size_t>{4} : std::vector<std::size_t>{};
}

/// Removes the image operand Offset from instructions on which only VK_KHR_maintenance8 allows it, so that they
/// validate. Kernel::run() checks for that feature.
void dropTexelOffset(std::uint32_t opcode, std::vector<std::uint32_t>& operands) {
    opcode = withoutSparse(opcode);
    const bool isGather = opcode == spv::OpImageGather || opcode == spv::OpImageDrefGather;
    if (opcode < spv::OpImageSampleImplicitLod || opcode > spv::OpImageWrite || isGather) return;
    const bool comparesDepth = opcode < spv::OpImageFetch && (opcode - spv::OpImageSampleImplicitLod) % 4 >= 2;
    const std::size_t mask = (opcode == spv::OpImageWrite ? 3U : 4U) + (comparesDepth ? 1U : 0U);
    const OptionalOperands optional{std::span{operands}.subspan(std::min(mask, operands.size()))};
    if (!optional.has(spv::ImageOperandsOffsetMask)) return;
    const std::size_t offset = mask + optional.positionOf(spv::ImageOperandsOffsetMask);
    operands.erase(operands.begin() + static_cast<std::ptrdiff_t>(offset));
    operands[mask] ^= spv::ImageOperandsOffsetMask;
}

/// The copy of a module that SPIRV-Tools validates. It has no debug information, which changes faster than validators
/// do. Its memory semantics are all relaxed, since new validators refuse some that naga writes and drivers accept.
struct ValidatorsCopy {
    void add(Instruction in) {
        if (in.opcode == spv::OpExtInstImport && in.text(1).starts_with("NonSemantic.")) nonSemanticSets.insert(in[0]);
        if (in.opcode == spv::OpMemoryBarrier || (in.opcode == spv::OpExtInst && nonSemanticSets.contains(in[2])))
            return;
        std::vector<std::uint32_t> operands(in.operands.begin(), in.operands.end());
        if (newer::isMultiplyAdd(in.opcode) || newer::isQuadVote(in.opcode)) {
            operands = {in[0], in[1], in.operands.back()};
            in.opcode = spv::OpCopyObject;
        }
        dropTexelOffset(in.opcode, operands);
        for (const std::size_t i : semanticsOf(in.opcode))
            if (i < operands.size()) operands[i] = relaxed;
        append(words, {.opcode = in.opcode, .operands = operands});
        if (in.opcode != spv::OpTypeInt || in[1] != 32 || relaxed != 0) return;
        relaxed = words[boundWord]++;
        append(words, {.opcode = spv::OpConstant, .operands = std::array{in[0], relaxed, 0U}});
    }

    static constexpr std::size_t boundWord = 3;
    std::vector<std::uint32_t> words;
    std::set<Id> nonSemanticSets{};
    Id relaxed = 0; ///< The id of an added constant 0, which stands for relaxed memory semantics.
};

void checkHeader(std::span<const std::uint32_t> spirv) {
    if (spirv.size() < headerWords || spirv[0] != spv::MagicNumber) refuseInvalid("it does not begin as SPIR-V does");
    if (spirv.size() > maxWords) refuseTooLarge("The module has too many bytes", 4 * maxWords);
    if (spirv[1] > 0x10600) refuseUnsupported("a version of SPIR-V after 1.6");
}

/// Runs spirv-val. If it fails, throws a Refusal that blames `unsupported`, if given: a capability that was removed.
void runValidator(const std::vector<std::uint32_t>& words, const std::string& extensions, const char* unsupported) {
    spvtools::SpirvTools tools{SPV_ENV_VULKAN_1_3};
    std::string problem;
    bool hasUnknownExtension = false;
    tools.SetMessageConsumer([&](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
        if (level <= SPV_MSG_ERROR && problem.empty()) problem = text;
        hasUnknownExtension |= std::string_view{text}.starts_with("Found unrecognized extension");
    });
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    options.SetWorkgroupScalarBlockLayout(true);
    options.SetAllowLocalSizeId(true);
    options.SetFriendlyNames(false);
    if (tools.Validate(words.data(), words.size(), options)) return;
    if (unsupported != nullptr) refuseUnsupported(unsupported);
    problem = problem.substr(0, std::min<std::size_t>(problem.find('\n'), 400));
    if (problem.ends_with('.')) problem.pop_back();
    // The parser of SPIRV-Tools gives these messages for an opcode or an enumerant that is newer than it.
    const bool unknownNumber = problem.starts_with("Invalid opcode") ||
                               (problem.starts_with("Invalid ") && problem.find(" operand: ") != std::string::npos);
    const bool lacksExtension = hasUnknownExtension && problem.find("extension") != std::string::npos;
    if (!(unknownNumber || lacksExtension) || extensions.empty()) refuseInvalid(problem);
    throw Refusal{Refusal::Cause::eUnsupported,
                  std::string{"The simulator was built with SPIRV-Tools "} + spvSoftwareVersionString() +
                      ", which is too old for this module (" + problem + "). The module uses " + extensions +
                      ". Install a newer SPIRV-Tools, such as the Vulkan SDK's, and build vk-subgroup again with "
                      "CMAKE_PREFIX_PATH set to its folder."};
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

Validated validated(std::span<const std::uint32_t> spirv) {
    checkHeader(spirv);
    Validated result{{spirv.begin(), spirv.begin() + headerWords}, {}};
    ValidatorsCopy shown{result.words};
    std::string extensions;
    const char* unsupported = nullptr;
    for (auto rest = spirv.subspan(headerWords); !rest.empty();) {
        Instruction in = take(rest);
        if (in.opcode == spv::OpExecutionMode && in[1] == maximallyReconverges)
            result.maximallyReconverging.insert(in[0]);
        // An unsupported capability is removed, so a module that declares it and never uses it still runs.
        const bool isUnsupported = in.opcode == spv::OpCapability && unsupportedCapabilities.contains(in[0]);
        if (isUnsupported && unsupported == nullptr) unsupported = unsupportedCapabilities.at(in[0]);
        if (isUnsupported || isIgnorable(in)) continue;
        if (in.opcode == newer::opExtInstWithForwardRefs) in.opcode = spv::OpExtInst;
        if (in.opcode == spv::OpExtension) addToList(extensions, in.text(0).substr(0, 100));
        const std::vector<std::uint32_t> operands = olderOperands(in);
        in.operands = operands;
        append(result.words, in);
        shown.add(in);
    }
    runValidator(shown.words, extensions, unsupported);
    return result;
}

} // namespace vksg::sim
