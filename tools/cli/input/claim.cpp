#include "cli/input/claim.hpp"

#include "devices/device.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstddef>

namespace tools {
namespace {

VkShaderStageFlags parseStage(const std::string& text) {
    for (const auto& [stage, name] : namedBits(vksg::stageName))
        if (name == text) return stage;
    throw BadInput{"--stage " + text,
                   "The stages are " + join(namesOf(vksg::stageName, VK_SHADER_STAGE_ALL), " and ") + "."};
}

vksg::SizeSet parseRange(const std::string& option, std::string_view text) {
    const std::size_t gap = std::min(text.find(".."), text.find('-'));
    const vksg::SubgroupSize smallest = parseSize(option, text.substr(0, gap));
    if (gap == std::string_view::npos) return {smallest};
    const vksg::SubgroupSize largest = parseSize(option, text.substr(gap + (text[gap] == '-' ? 1 : 2)));
    if (smallest > largest) throw BadInput{option, "The smaller size comes first."};
    return vksg::SizeSet::between(smallest, largest);
}

void addConstant(Claim& claim, const std::string& text) {
    const std::string option = "--spec " + text;
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw BadInput{option, "The form is ID=VALUE."};
    const std::uint32_t id = parseNumber(option, text.substr(0, equals));
    if (std::ranges::count(claim.sizeConstants, id) != 0) throw BadInput{option, "--size-constant sets that constant."};
    if (!claim.constants.emplace(id, trim(std::string_view{text}.substr(equals + 1))).second)
        throw BadInput{option, "That id is given twice."};
}

} // namespace

std::vector<Option> claimOptions(ClaimOptions& options) {
    return {
        {"--size", "SIZES", "The subgroup sizes that the shader is right at: 32, 16..64 or 32,128", &options.size},
        {"--any", "", "It is right at every size", &options.any},
        {"--full", "", "It needs every lane to be active", &options.full},
        {"--size-constant", "ID", "This specialization constant gets the size; repeatable", &options.sizeConstants},
        {"--spec", "ID=VALUE", "Set a specialization constant; repeatable", &options.constants, Option::Form::ePairs},
        {"--ignore-absent", "", "Skip constants that the shader lacks, as after an optimizer", &options.ignoreAbsent},
        {"--entry", "NAME", "The entry point, if there are several", &options.entry, Option::Form::eText},
    };
}

std::vector<Option> pipelineOptions(ClaimOptions& options) {
    return {
        {"--stage", "NAME", "The entry point's stage, such as compute, if several share its name", &options.stage,
         Option::Form::eText},
        {"--prefer", "N", "Try this size first; repeat it for an order", &options.prefer},
        {"--clamp", "N", "Take the legal size nearest to N", &options.clamp},
        {"--guarded-clusters", "", "No cluster larger than the subgroup ever runs", &options.guardedClusters},
        {"--emulate", "", "Rewrite a compute shader for a device that lacks its sizes", &options.emulate},
    };
}

std::uint32_t parseNumber(const std::string& option, std::string_view text) {
    if (const auto number = parseInteger<std::uint32_t>(trim(text))) return *number;
    throw BadInput{option, '"' + std::string{text} + "\" is not a whole number from 0 to 4294967295."};
}

vksg::SubgroupSize parseSize(const std::string& option, std::string_view text) {
    if (const auto size = vksg::SubgroupSize::from(parseInteger<std::uint32_t>(trim(text)).value_or(0))) return *size;
    throw BadInput{option, "A subgroup size is a power of two from 1 to 128."};
}

vksg::SizeSet parseSizes(const std::string& option, std::string_view text) {
    vksg::SizeSet sizes;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t comma = std::min(text.find(',', start), text.size());
        sizes = sizes | parseRange(option, text.substr(start, comma - start));
        start = comma + 1;
    }
    return sizes;
}

Claim parseClaim(const ClaimOptions& options) {
    Claim claim;
    if (options.size && options.any) throw BadInput{"--size", "Give either that or --any, not both."};
    if (options.size) claim.sizes = parseSizes("--size " + *options.size, *options.size);
    if (options.any) claim.sizes = vksg::SizeSet::all();
    claim.full = options.full;
    for (const std::string& id : options.sizeConstants)
        claim.sizeConstants.push_back(parseNumber("--size-constant", id));
    for (const std::string& text : options.constants) addConstant(claim, text);
    claim.ignoreAbsent = options.ignoreAbsent;
    claim.entry = options.entry.value_or("");
    if (options.stage) claim.stages = parseStage(*options.stage);
    if (options.clamp) claim.request.clampSize(parseNumber("--clamp", *options.clamp));
    for (const std::string& size : options.prefer) claim.request.preferSize(parseSize("--prefer " + size, size));
    if (options.guardedClusters) claim.request.guardedClusters();
    claim.emulate = options.emulate;
    return claim;
}

} // namespace tools
